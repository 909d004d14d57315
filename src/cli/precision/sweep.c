#include "precision/sweep/sweep.h"

#include "base/number.h"
#include "cli/precision/columns.h"
#include "cli/precision/commands.h"
#include "cli/precision/expression-options.h"

#include <glib/gi18n.h>

static double first_lost(const SweepSide *side)
{
    for (int bin = 0; bin < SWEEP_BINS; bin++)
        if (!isnan(side->lost[bin]))
            return side->lost[bin];
    return NAN;
}

static void print_side(const SweepResult *report, const char *name, EvalBuild build,
                       const SweepSide *side)
{
    g_autofree char *time = text_duration(side->seconds);
    cli_print(side->seconds > 0 ? _("\n%s (%s), %s, in %s\n") : _("\n%s (%s), %s\n"), name,
              build_name(build), side->summary, time);
    if (!isnan(side->worst.error)) {
        g_autofree char *hexadecimal = sweep_exact_argument(side->worst.x);
        cli_print(_("  %s ULP at %s = %s (%s)\n  It gives %s (%s), and MPFR %s\n"),
                  NUMBER_DIGITS(6, side->worst.error), report->variable,
                  NUMBER_TEXT(report->range.format, side->worst.x), hexadecimal,
                  side->worst_reading.text, side->worst_reading.bits, side->worst_exact);
    }
    g_autofree char *lost = text_count(side->lost_count);
    if (side->lost_count)
        cli_print(
            ngettext("  %s result is infinite or NaN though the true value fits, as at %s = %s\n",
                     "  %s results are infinite or NaN though the true value fits, as at %s = %s\n",
                     side->lost_count),
            lost, report->variable, NUMBER_TEXT(report->range.format, first_lost(side)));
}

static void print_report(const SweepResult *report)
{
    const SweepRange *range = &report->range;
    cli_print("%s.\n", report->sentence);
    cli_print(_("%s runs from %s to %s (%s). %s\n"), report->variable,
              NUMBER_TEXT(range->format, range->from), NUMBER_TEXT(range->format, range->to),
              row_title(report->focus.row), report->comparison ? report->comparison : "");
    print_side(report, "CPU", report->focus.cpu, &report->sides[0]);
    if (report->device->kind != DEVICE_CPU)
        print_side(report, device_side_name(report->device), report->focus.gpu, &report->sides[1]);
}

static void json_side(JsonBuilder *json, const SweepSide *side)
{
    if (side->missing) {
        json_text(json, "unavailable", side->missing);
        return;
    }
    json_text(json, "coverage", side->summary);
    json_flag(json, "exhaustive", side->is_exhaustive);
    json_count(json, "tried", side->tried);
    json_count(json, "unsettled", side->unsettled);
    json_count(json, "not_finite", side->lost_count);
    if (side->lost_count)
        json_number(json, "not_finite_at", first_lost(side));
    json_number(json, "search_seconds", side->seconds);
    if (!isnan(side->worst.error)) {
        g_autofree char *hexadecimal = sweep_exact_argument(side->worst.x);
        json_object(json, "worst");
        json_number(json, "input", side->worst.x);
        json_text(json, "input_hex", hexadecimal);
        json_reading(json, &side->worst_reading);
        json_text(json, "exact", side->worst_exact);
        json_builder_end_object(json);
    }
    json_array(json, "points");
    for (int bin = 0; bin < SWEEP_BINS; bin++) {
        if (isnan(side->bins[bin].error))
            continue;
        json_object(json, NULL);
        json_number(json, "input", side->bins[bin].x);
        json_number(json, "error_ulp", side->bins[bin].error);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
}

static void print_json(const SweepResult *report)
{
    g_autoptr(JsonBuilder) json = json_begin();
    json_text(json, "summary", report->sentence);
    json_device(json, report->device);
    json_focus(json, report->focus);
    json_text(json, "variable", report->variable);
    json_number(json, "from", report->range.from);
    json_number(json, "to", report->range.to);
    json_count(json, "inputs", report->count);
    json_count(json, "compared", report->compared);
    json_count(json, "differing", report->differing);
    for (int side = 0; side < 2; side++) {
        json_object(json, side ? "gpu" : "cpu");
        json_side(json, &report->sides[side]);
        json_builder_end_object(json);
    }
    json_print(json);
}

Status sweep_command(const Command *command, char **arguments)
{
    g_auto(FocusOptions) options = {0};
    g_autofree char *from = NULL, *to = NULL;
    SweepRequest request = {0};
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_STRING, &from,
         N_("Start here, and not at the type’s least number"), "X"},
        {"to", 0, 0, G_OPTION_ARG_STRING, &to, N_("End here, and not at the type’s largest number"),
         "X"},
        FOCUS_OPTION_ENTRIES(options, N_("f16, bf16, tf32, f32, double-single, f64 or c")),
        {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &request.exhaustive,
         N_("Try every input on the CPU too, however long that takes"), NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Expression) expression = NULL;
    g_autoptr(SweepResult) report = NULL;
    const Device *device;
    if (!invocation_parse(&invocation, command, arguments, entries, 1, G_MAXUINT, &error) ||
        !focus_options_read(&options, &request.focus, &error) ||
        !sweep_parse_end(from, -INFINITY, &request.from, &error) ||
        !sweep_parse_end(to, INFINITY, &request.to, &error) ||
        !(request.expression = expression = expression_from_operands(&invocation, TRUE, &error)) ||
        !(device = cli_find_device(&invocation, &error)) ||
        !(report = sweep_run(&request, device, invocation.progress, &error)))
        return cli_fail(error);
    (invocation.json ? print_json : print_report)(report);
    return STATUS_DONE;
}
