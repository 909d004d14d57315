#include "precision/compare/compare.h"

#include "base/errors.h"
#include "base/file.h"
#include "base/number.h"
#include "base/table/table-file.h"
#include "cli/precision/columns.h"
#include "cli/precision/commands.h"

#include <glib/gi18n.h>

#define ENTRIES_LISTED 12
#define BAR_LENGTH 40

/* The entries that differ most, worst first. Returns how many. */
static guint find_worst(const CompareReport *report, gsize *worst)
{
    guint count = 0;
    for (gsize i = 0; i < table_count(report->differences); i++) {
        double part = table_at(report->differences, i);
        guint at = count;
        while (at > 0 && part > table_at(report->differences, worst[at - 1]))
            at--;
        if (part == 0 || at == ENTRIES_LISTED)
            continue;
        count = MIN(count + 1, ENTRIES_LISTED);
        memmove(worst + at + 1, worst + at, (count - 1 - at) * sizeof *worst);
        worst[at] = i;
    }
    return count;
}

static double value_at(const CompareReport *report, int side, gsize index)
{
    return table_at(report->pairing.tables[side], index);
}

static double ulps_at(const CompareReport *report, gsize index)
{
    double first = value_at(report, 0, index), second = value_at(report, 1, index);
    return isfinite(first) && isfinite(second)
               ? (double)float_distance(report->format, first, second)
               : INFINITY;
}

static void print_entries(const CompareReport *report)
{
    gsize worst[ENTRIES_LISTED];
    guint count = find_worst(report, worst);
    Columns *table = columns_new();
    columns_add(table, "%s\t%s\t%s\tULP\t%s", _("Worst entries"), _("first"), _("second"),
                _("of the scale"));
    for (guint i = 0; i < count; i++) {
        g_autofree char *place = compare_place(report, worst[i]);
        char texts[2][NUMBER_BUFFER_SIZE];
        for (int side = 0; side < 2; side++)
            number_format(texts[side], report->pairing.tables[side]->format,
                          value_at(report, side, worst[i]));
        int same = 0;
        while (texts[0][same] && texts[0][same] == texts[1][same])
            same++;
        g_autofree char *first = columns_mark(texts[0], same, (int)strlen(texts[0]));
        g_autofree char *second = columns_mark(texts[1], same, (int)strlen(texts[1]));
        columns_add(table, "%s\t%s\t%s\t%s\t%s\t%s", place, first, second,
                    ULPS_TEXT(ulps_at(report, worst[i])),
                    NUMBER_DIGITS(2, table_at(report->differences, worst[i])),
                    report->is_beyond[worst[i]] ? _("beyond the threshold") : "");
    }
    columns_print(table);
}

static void print_histogram(const CompareReport *report)
{
    Columns *table = columns_new();
    columns_add(table, "ULP\t%s", _("entries"));
    for (int bucket = 0; bucket < COMPARE_BUCKETS; bucket++) {
        gsize count = report->histogram[0][bucket] + report->histogram[1][bucket];
        g_autofree char *bar =
            g_strnfill(1 + count * (BAR_LENGTH - 1) / table_count(report->differences), '#');
        if (count)
            columns_add(table, "%s\t%zu\t%s", compare_bucket_names[bucket], count, bar);
    }
    columns_print(table);
}

static void print_report(const CompareReport *report)
{
    for (guint i = 0; i < report->notes->len; i++)
        cli_note("%s", (char *)report->notes->pdata[i]);
    cli_print("%s.\n", report->sentence);
    for (guint i = 0; i < report->structures->len; i++)
        cli_print("%s\n", g_array_index(report->structures, Structure, i).text);
    if (report->explanation)
        cli_print("%s\n", report->explanation);
    cli_print("%s\n", report->threshold);
    if (report->differing) {
        print_entries(report);
        print_histogram(report);
    }
}

static void json_worst(JsonBuilder *json, const CompareReport *report)
{
    gsize index = report->worst, columns = report->differences->columns;
    g_autofree char *place = compare_place(report, index);
    json_object(json, "worst");
    json_text(json, "place", place);
    json_count(json, "row", index / columns + 1);
    json_count(json, "column", index % columns + 1);
    json_number(json, "first", value_at(report, 0, index));
    json_number(json, "second", value_at(report, 1, index));
    json_number(json, "ulp", ulps_at(report, index));
    json_number(json, "of_scale", table_at(report->differences, index));
    json_builder_end_object(json);
}

static void print_json(const CompareReport *report)
{
    static const guint least_ulps[COMPARE_BUCKETS - 1] = {0,    1,     2,      10,     100,
                                                          1000, 10000, 100000, 1000000};
    g_autoptr(JsonBuilder) json = json_begin();
    json_text(json, "verdict", verdict_name(report->verdict));
    json_text(json, "summary", report->sentence);
    json_text(json, "explanation", report->explanation);
    json_texts(json, "notes", report->notes);
    json_text(json, "type", float_traits(report->format)->name);
    json_text(json, "narrower_type",
              report->has_narrower ? float_traits(report->narrower)->name : NULL);
    json_text(json, "narrower_side",
              !report->has_narrower || report->narrower_side < 0 ? NULL
              : report->narrower_side                            ? "second"
                                                                 : "first");
    json_number(json, "tolerance", report->tolerance);
    json_text(json, "threshold", report->threshold);
    json_count(json, "rows", report->differences->rows);
    json_count(json, "columns", report->differences->columns);
    json_count(json, "entries", table_count(report->differences));
    json_count(json, "differing", report->differing);
    json_count(json, "beyond_threshold", report->beyond);
    if (report->least_ulps <= report->most_ulps) {
        json_count(json, "least_ulp", report->least_ulps);
        json_count(json, "most_ulp", report->most_ulps);
    }
    if (report->differing)
        json_worst(json, report);
    json_array(json, "structure");
    for (guint i = 0; i < report->structures->len; i++) {
        json_object(json, NULL);
        json_text(json, "kind", g_array_index(report->structures, Structure, i).name);
        json_text(json, "text", g_array_index(report->structures, Structure, i).text);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    json_array(json, "histogram");
    for (int bucket = 0; bucket < COMPARE_BUCKETS; bucket++) {
        json_object(json, NULL);
        json_number(json, "from_ulp", bucket < COMPARE_BUCKETS - 1 ? least_ulps[bucket] : INFINITY);
        json_count(json, "entries", report->histogram[0][bucket] + report->histogram[1][bucket]);
        json_builder_end_object(json);
    }
    json_print(json_builder_end_array(json));
}

Status compare_command(const Command *command, char **arguments)
{
    g_autofree char *type = NULL, *tolerance = NULL;
    const GOptionEntry entries[] = {
        {"type", 0, 0, G_OPTION_ARG_STRING, &type,
         N_("What the programs compute in: f32, f64, f16 or bf16"), N_("TYPE")},
        {"tolerance", 0, 0, G_OPTION_ARG_STRING, &tolerance,
         N_("The part of the data’s scale that counts as rounding"), "X"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    CompareRequest request = {0};
    if (!invocation_parse(&invocation, command, arguments, entries, 2, 2, &error) ||
        (type && !(request.has_format = float_format_parse(type, &request.format, &error))) ||
        (tolerance &&
         !(request.has_tolerance = compare_parse_tolerance(tolerance, &request.tolerance, &error))))
        return cli_fail(error);

    char **paths = invocation.operands;
    g_autofree char *first_name = file_display_name(paths[0]),
                    *second_name = file_display_name(paths[1]);
    g_autoptr(GBytes) first = file_read(paths[0], TABLE_MAX_FILE_BYTES, NULL, &error);
    g_autoptr(GBytes) second =
        first ? file_read(paths[1], TABLE_MAX_FILE_BYTES, NULL, &error) : NULL;
    request.content[0] = first;
    request.content[1] = second;
    request.names[0] = first_name;
    request.names[1] = second_name;
    g_autoptr(CompareReport) report =
        second ? compare_run(&request, invocation.progress, &error) : NULL;
    if (!report)
        return cli_fail(error);
    (invocation.json ? print_json : print_report)(report);
    return cli_status_for(report->verdict);
}
