#include "precision/sum/sum.h"
#include "base/errors.h"
#include "base/file.h"
#include "base/table/table-file.h"
#include "base/text.h"
#include "cli/precision/columns.h"
#include "cli/precision/commands.h"

#include <glib/gi18n.h>

#define USUAL_COUNT "1000000"

static char *cells_of(const SumOutcome *outcome)
{
    if (!outcome->runs)
        return g_strdup("–\t\t\t");
    const NumberReading *reading = sum_worst(outcome);
    g_autofree char *value = columns_mark(reading->text, reading->wrong_from, reading->wrong_to);
    g_autofree char *time = text_duration(outcome->median_seconds);
    return g_strdup_printf("%s\t%s\t%s\t%s", value, reading->bits, ULPS_TEXT(reading->error), time);
}

static void print_report(const SumResult *report)
{
    cli_print("%s.\n", report->sentence);
    for (guint i = 0; i < report->notes->len; i++)
        cli_print("- %s\n", (char *)report->notes->pdata[i]);
    g_autofree char *count = text_count(report->count);
    cli_print(
        ngettext("\nExact sum of %s float: %s\n", "\nExact sum of %s floats: %s\n", report->count),
        count, report->exact);
    Columns *table = columns_new();
    columns_add(table, "\tCPU\t%s\tULP\t%s\t%s\t%s\tULP\t%s", _("bits"), _("time"),
                report->device->kind == DEVICE_CPU ? "GPU" : device_side_name(report->device),
                _("bits"), _("time"));
    for (SumMethodId id = 0; id < SUM_METHOD_COUNT; id++) {
        g_autofree char *cpu = cells_of(&report->cpu[id]), *gpu = cells_of(&report->gpu[id]);
        columns_add(table, "%s\t%s\t%s", _(sum_methods[id].title), cpu, gpu);
    }
    columns_print(table);
}

static void json_outcome(JsonBuilder *json, SumMethodId id, const char *side,
                         const SumOutcome *outcome)
{
    json_object(json, NULL);
    json_text(json, "method", sum_methods[id].name);
    json_text(json, "side", side);
    json_reading(json, sum_worst(outcome));
    json_number(json, "seconds", outcome->median_seconds);
    json_count(json, "runs", outcome->runs);
    json_count(json, "distinct", outcome->distinct);
    json_number(json, "least", outcome->least);
    json_number(json, "most", outcome->most);
    json_builder_end_object(json);
}

static void print_json(const SumResult *report)
{
    g_autoptr(JsonBuilder) json = json_begin();
    json_text(json, "verdict",
              report->device->kind == DEVICE_CPU ? NULL : verdict_name(report->verdict));
    json_text(json, "summary", report->sentence);
    json_texts(json, "notes", report->notes);
    json_device(json, report->device);
    json_count(json, "count", report->count);
    json_count(json, "rounded_inputs", report->rounded_count);
    json_text(json, "exact", report->exact);
    json_array(json, "results");
    for (SumMethodId id = 0; id < SUM_METHOD_COUNT; id++) {
        if (report->cpu[id].runs)
            json_outcome(json, id, "cpu", &report->cpu[id]);
        if (report->gpu[id].runs)
            json_outcome(json, id, "gpu", &report->gpu[id]);
    }
    json_print(json_builder_end_array(json));
}

static Table *read_numbers(const char *path, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) bytes = file_read(path, TABLE_MAX_FILE_BYTES, NULL, error);
    g_autofree char *name = file_display_name(path);
    Table *table = bytes ? sum_read(bytes, name, notes, progress, error) : NULL;
    for (guint i = 0; table && i < notes->len; i++)
        cli_note("%s", (char *)notes->pdata[i]);
    return table;
}

Status sum_command(const Command *command, char **arguments)
{
    g_autofree char *pattern = NULL, *count = NULL;
    gint64 seed = 1;
    const GOptionEntry entries[] = {
        {"generate", 0, 0, G_OPTION_ARG_STRING, &pattern,
         N_("Instead of a file: uniform, signed, ones, tenths, harmonic or cancelling"),
         N_("PATTERN")},
        {"count", 0, 0, G_OPTION_ARG_STRING, &count,
         N_("How many numbers to generate, such as 1e9 or 2^30"), "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, N_("Which random numbers to generate"), "N"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Table) table = NULL;
    if (!invocation_parse(&invocation, command, arguments, entries, 0, 1, &error))
        return cli_fail(error);
    SumRequest request = {{.seed = seed}};
    if (invocation.operand_count == (pattern || count ? 1 : 0)) {
        fail(&error, LOCKSTEP_ERROR_INPUT,
             _("Give either a file of numbers, or --generate and --count."));
    } else if (invocation.operand_count == 0) {
        if (sum_pattern_parse(pattern ? pattern : "uniform", &request.source.pattern, &error))
            sum_count_parse(count ? count : USUAL_COUNT, &request.source.count, &error);
    } else if ((table = read_numbers(invocation.operands[0], invocation.progress, &error))) {
        request.source = (SumSource){table, .count = table_count(table)};
    }
    const Device *device = error ? NULL : cli_find_device(&invocation, &error);
    g_autoptr(SumResult) report =
        device ? sum_run(&request, device, invocation.progress, &error) : NULL;
    if (!report)
        return cli_fail(error);
    (invocation.json ? print_json : print_report)(report);
    return cli_status_for(report->verdict);
}
