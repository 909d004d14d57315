#include "cli/precision/columns.h"
#include "cli/precision/commands.h"
#include "cli/precision/expression-options.h"
#include "precision/expression/operation.h"

#include <glib/gi18n.h>

/* Three cells: value, bits and error. */
static char *cells_of(const NumberReading *reading, const char *missing)
{
    if (missing || reading->slot.undefined)
        return g_strconcat(missing ? missing : _("undefined"), "\t\t", NULL);
    g_autofree char *value = columns_mark(reading->text, reading->wrong_from, reading->wrong_to);
    return g_strdup_printf("%s\t%s\t%s", value, reading->bits,
                           type_is_whole(reading->type) ? "" : ULPS_TEXT(reading->error));
}

static void add_outcomes(Columns *table, const char *title, const EvalOutcome *cpu,
                         const EvalOutcome *gpu)
{
    g_autofree char *left = cpu ? cells_of(&cpu->reading, cpu->missing) : g_strdup("\t\t");
    g_autofree char *right = gpu ? cells_of(&gpu->reading, gpu->missing) : g_strdup("");
    gboolean compared = cpu && gpu && !cpu->missing && !gpu->missing;
    columns_add(table, "%s\t%s\t%s\t%s", title, left,
                !compared                                         ? ""
                : slot_same(cpu->reading.slot, gpu->reading.slot) ? "="
                                                                  : "≠",
                right);
}

static gboolean is_news(const EvalOutcome *other, const EvalOutcome *shown)
{
    return !other->missing &&
           (shown->missing || !slot_same(other->reading.slot, shown->reading.slot));
}

static void print_results(const EvalResult *report)
{
    EvalFocus focus = report->focus;
    Columns *table = columns_new();
    columns_add(table, "\tCPU (%s)\t%s\tULP\t\t%s (%s)\t%s\tULP", build_name(focus.cpu), _("bits"),
                report->device->kind == DEVICE_CPU ? "GPU" : device_side_name(report->device),
                build_name(focus.gpu), _("bits"));
    for (EvalRow row = 0; row < ROW_COUNT; row++) {
        const EvalOutcome *outcomes = report->outcomes[row];
        g_autofree char *title = row == ROW_C && !outcomes[BUILD_CPU].missing
                                     ? g_strdup_printf("%s (%s)", row_title(row),
                                                       type_name(outcomes[BUILD_CPU].reading.type))
                                     : g_strdup(row_title(row));
        add_outcomes(table, title, &outcomes[focus.cpu], &outcomes[focus.gpu]);
        for (EvalBuild build = 0; build < BUILD_COUNT; build++) {
            gboolean on_cpu = build < BUILD_GPU;
            g_autofree char *indented = g_strconcat("  ", build_title(build), NULL);
            if (is_news(&outcomes[build], &outcomes[on_cpu ? focus.cpu : focus.gpu]))
                add_outcomes(table, indented, on_cpu ? &outcomes[build] : NULL,
                             on_cpu ? NULL : &outcomes[build]);
        }
    }
    columns_print(table);
}

static void print_steps(const EvalResult *report)
{
    Columns *table = columns_new();
    columns_add(table, "%s (%s)\t%s\tCPU\t%s\tULP\tGPU\t%s\tULP", _("Step"),
                row_title(report->focus.row), _("Exact"), _("bits"), _("bits"));
    for (guint i = 0; i < report->steps->len; i++) {
        const EvalStep *step = &g_array_index(report->steps, EvalStep, i);
        g_autofree char *cpu = cells_of(&step->cpu, NULL);
        g_autofree char *gpu = cells_of(&step->gpu, step->has_gpu ? NULL : "–");
        columns_add(table, "%s\t%s\t%s\t%s\t%s", step->label, step->exact, cpu, gpu,
                    (int)i == report->first_part ? _("← the sides part here") : "");
    }
    columns_print(table);
}

static void print_remedies(const GArray *remedies)
{
    cli_print("\n%s\n", remedies->len ? _("Each of these was run, and made them match:")
                                      : _("No remedy that was tried made them match."));
    for (guint i = 0; i < remedies->len; i++) {
        const EvalRemedy *remedy = &g_array_index(remedies, EvalRemedy, i);
        cli_print("- %s\n", remedy->advice);
        if (remedy->expression)
            cli_print("    %s\n", remedy->expression);
        cli_print(_("  Both give %s (%s).\n"), remedy->result.text, remedy->result.bits);
    }
}

static void print_report(const EvalResult *report, gboolean with_steps)
{
    cli_print("%s.\n", report->sentence);
    for (guint i = 0; i < report->explanations->len; i++)
        cli_print("- %s\n", g_array_index(report->explanations, Explanation, i).text);
    if (report->caveat)
        cli_print("- %s\n", report->caveat);
    cli_print(_("\nExact value: %s\n"), report->exact);
    if (report->exact_note)
        cli_print("%s\n", report->exact_note);
    print_results(report);
    if (with_steps || report->remedies)
        print_steps(report);
    if (report->remedies)
        print_remedies(report->remedies);
}

static void json_results(JsonBuilder *json, const EvalResult *report)
{
    json_array(json, "results");
    for (EvalRow row = 0; row < ROW_COUNT; row++) {
        for (EvalBuild build = 0; build < BUILD_COUNT; build++) {
            const EvalOutcome *outcome = &report->outcomes[row][build];
            json_object(json, NULL);
            json_text(json, "type", row_name(row));
            json_text(json, "side", build < BUILD_GPU ? "cpu" : "gpu");
            json_text(json, "build", build_name(build));
            if (outcome->missing) {
                json_text(json, "unavailable", outcome->missing);
            } else {
                json_reading(json, &outcome->reading);
                json_flag(json, "modelled", outcome->modelled);
            }
            json_builder_end_object(json);
        }
    }
    json_builder_end_array(json);
}

static void json_steps(JsonBuilder *json, const EvalResult *report)
{
    json_array(json, "steps");
    for (guint i = 0; i < report->steps->len; i++) {
        const EvalStep *step = &g_array_index(report->steps, EvalStep, i);
        json_object(json, NULL);
        json_text(json, "text", step->label);
        json_text(json, "exact", exact_untranslated(step->exact));
        json_flag(json, "sides_part", (int)i == report->first_part);
        for (int side = 0; side <= step->has_gpu; side++) {
            json_object(json, side ? "gpu" : "cpu");
            json_reading(json, side ? &step->gpu : &step->cpu);
            json_builder_end_object(json);
        }
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
}

static void print_json(const EvalResult *report)
{
    g_autoptr(JsonBuilder) json = json_begin();
    json_text(json, "verdict", report->is_compared ? verdict_name(report->verdict) : NULL);
    json_text(json, "cause", eval_cause_name(report->cause));
    json_text(json, "summary", report->sentence);
    json_text(json, "caveat", report->caveat);
    json_device(json, report->device);
    json_focus(json, report->focus);
    json_text(json, "exact", exact_untranslated(report->exact));
    json_flag(json, "exact_settled", report->is_settled);
    json_array(json, "findings");
    for (guint i = 0; i < report->explanations->len; i++) {
        const Explanation *explanation = &g_array_index(report->explanations, Explanation, i);
        json_object(json, NULL);
        json_text(json, "cause", eval_cause_name(explanation->cause));
        json_text(json, "text", explanation->text);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    json_results(json, report);
    json_steps(json, report);
    json_array(json, "remedies");
    for (guint i = 0; report->remedies && i < report->remedies->len; i++) {
        const EvalRemedy *remedy = &g_array_index(report->remedies, EvalRemedy, i);
        json_object(json, NULL);
        json_text(json, "advice", remedy->advice);
        json_focus(json, remedy->focus);
        json_text(json, "expression", remedy->expression);
        json_text(json, "variables", remedy->variables);
        json_reading(json, &remedy->result);
        json_builder_end_object(json);
    }
    json_print(json_builder_end_array(json));
}

Status eval_command(const Command *command, char **arguments)
{
    g_auto(FocusOptions) options = {0};
    gboolean with_steps = FALSE;
    const GOptionEntry entries[] = {
        FOCUS_OPTION_ENTRIES(options,
                             N_("Explain this row: f16, bf16, tf32, f32, double-single, f64 or c")),
        {"steps", 0, 0, G_OPTION_ARG_NONE, &with_steps, N_("Show the error of each operation"),
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Expression) expression = NULL;
    g_autoptr(EvalResult) report = NULL;
    const Device *device;
    EvalFocus focus;
    if (!invocation_parse(&invocation, command, arguments, entries, 1, G_MAXUINT, &error) ||
        !focus_options_read(&options, &focus, &error) ||
        !(expression = expression_from_operands(&invocation, FALSE, &error)) ||
        !(device = cli_find_device(&invocation, &error)) ||
        !(report = eval_run(expression, focus, TRUE, device, invocation.progress, &error)))
        return cli_fail(error);
    if (invocation.json)
        print_json(report);
    else
        print_report(report, with_steps);
    return STATUS_DONE;
}
