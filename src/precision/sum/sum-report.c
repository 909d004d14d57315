/* The report of a sum: every method's total, error and time, on both sides. */
#include "precision/sum/sum-report.h"

#include "device/device-report.h"
#include "precision/report-parts.h"

#include <glib/gi18n.h>

/* One side's four cells in a row. */
typedef struct {
    ReportValue total, bits;
    char error[NUMBER_BUFFER_SIZE];
    char *time;
} SideCells;

static SideCells cells_of(const SumOutcome *outcome)
{
    if (!outcome->runs)
        return (SideCells){.total = value_text("–")};
    const NumberReading *worst = sum_worst(outcome);
    SideCells cells = {
        .total = precision_report_digits(worst),
        .bits = value_text(worst->bits),
        .time = text_duration(outcome->median_seconds),
    };
    ulps_format(cells.error, worst->error);
    return cells;
}

static void add_table(ReportPart *parent, const SumResult *result)
{
    const char *gpu_title = precision_gpu_title(result->device);
    const ReportColumn columns[] = {
        {.title = ""},        {.title = "CPU"},     {.title = _("bits")},
        {.title = "ULP"},     {.title = _("time")}, {.title = gpu_title},
        {.title = _("bits")}, {.title = "ULP"},     {.title = _("time")},
    };
    ReportPart *table = report_table(parent, NULL, NULL, columns, G_N_ELEMENTS(columns));
    for (SumMethodId id = 0; id < SUM_METHOD_COUNT; id++) {
        SideCells cpu = cells_of(&result->cpu[id]), gpu = cells_of(&result->gpu[id]);
        report_row(table, (ReportValue[]){value_text(_(sum_methods[id].title)), cpu.total, cpu.bits,
                                          value_text(cpu.error), value_text(cpu.time), gpu.total,
                                          gpu.bits, value_text(gpu.error), value_text(gpu.time)});
        g_free(cpu.time);
        g_free(gpu.time);
    }
    const char *what_is_timed =
        _("Time of the sum alone: making and copying the numbers is not counted.");
    report_only_in(report_paragraph(parent, NULL, what_is_timed), REPORT_MARKDOWN);
}

static void add_outcome_data(ReportPart *list, SumMethodId id, const char *side,
                             const SumOutcome *outcome)
{
    if (!outcome->runs)
        return;
    ReportPart *item = report_section(list, NULL, NULL);
    report_data(item, "method", value_text(sum_methods[id].name));
    report_data(item, "side", value_text(side));
    precision_report_reading(item, sum_worst(outcome));
    report_data(item, "seconds", value_number(outcome->median_seconds));
    report_data(item, "runs", value_count(outcome->runs));
    report_data(item, "distinct", value_count(outcome->distinct));
    report_data(item, "least", value_number(outcome->least));
    report_data(item, "most", value_number(outcome->most));
}

/* The terminal has it in a line; a forum gets the count as a fact, as it does the inputs. */
static void add_exact(ReportPart *parent, const SumResult *result)
{
    g_autofree char *count = text_count(result->count);
    g_autofree char *line = g_strdup_printf(
        ngettext("Exact sum of %s float: %s", "Exact sum of %s floats: %s", result->count), count,
        result->exact);
    report_only_in(report_paragraph(parent, NULL, line), REPORT_TEXT);
    ReportPart *facts =
        report_only_in(report_section(parent, NULL, NULL), REPORT_MARKDOWN | REPORT_JSON);
    report_fact(facts, "count", _("Count"), value_worded(value_count(result->count), count));
    report_fact(facts, "exact", _("Exact value"), value_text(result->exact));
    report_data(facts, "rounded_inputs", value_count(result->rounded_count));
}

ReportPart *sum_report_add_inputs(Report *report, const SumInputs *inputs)
{
    ReportPart *section = precision_report_inputs(report);
    if (inputs->source.value == PATTERN_GIVEN) {
        precision_report_numbers(section, _("Numbers"), &inputs->numbers);
    } else {
        report_fact(section, NULL, _("Numbers"),
                    value_text(sum_pattern_title(inputs->source.value)));
        report_fact(section, NULL, _("How many"), value_text(inputs->count));
    }
    return section;
}

Report *sum_report_new(const SumInputs *inputs, const SumResult *result)
{
    Report *report = precision_report_new(result->sentence);
    ReportPart *body = report_body(report);
    if (result->device->kind == DEVICE_CPU)
        report_set_no_verdict(report);
    else
        report_set_verdict(report, result->verdict);
    report_paragraphs(body, "notes", result->notes);
    /* The terminal has had these on stderr. */
    report_only_in(report_paragraphs(body, "reading_notes", result->reading_notes),
                   REPORT_MARKDOWN | REPORT_JSON);
    report_add_device(body, result->device);
    ReportPart *given = sum_report_add_inputs(report, inputs);
    if (inputs->source.value != PATTERN_GIVEN && result->seed != SUM_USUAL_SEED)
        report_fact(given, NULL, _("Seed"), value_integer((gint64)result->seed));

    ReportPart *evidence = precision_report_evidence(report);
    add_exact(evidence, result);
    add_table(evidence, result);
    ReportPart *data = report_list(evidence, "results", NULL);
    for (SumMethodId id = 0; id < SUM_METHOD_COUNT; id++) {
        add_outcome_data(data, id, "cpu", &result->cpu[id]);
        add_outcome_data(data, id, "gpu", &result->gpu[id]);
    }
    report_add_setup(report, result->device);
    return report;
}

Tone sum_tone(const SumResult *result)
{
    /* A NaN counts as far out. */
    gboolean is_near = sum_worst(&result->cpu[SUM_SERIAL])->error < POOR_ULPS;
    return is_near || result->verdict == VERDICT_WRONG ? tone_of_verdict(result->verdict)
                                                       : TONE_CAUTION;
}

char *sum_detail(const SumResult *result)
{
    GString *detail = g_string_new(NULL);
    detail_append_all(detail, result->notes);
    detail_append_all(detail, result->reading_notes);
    return g_string_free(detail, FALSE);
}

static void describe_outcome(GString *text, const char *side, const SumOutcome *outcome)
{
    if (!outcome->runs)
        return;
    g_autofree char *time = text_duration(outcome->median_seconds);
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("%s: %s (%s) in %s"), side, sum_worst(outcome)->text,
                           sum_worst(outcome)->bits, time);
    if (outcome->distinct > 1)
        g_string_append_printf(text, _(", the worst of %u different totals"), outcome->distinct);
}

char *sum_describe_method(const SumResult *result, SumMethodId id)
{
    GString *text = g_string_append_c(g_string_new(_(sum_methods[id].description)), '.');
    describe_outcome(text, "CPU", &result->cpu[id]);
    describe_outcome(text, device_side_name(result->device), &result->gpu[id]);
    return g_string_free(text, FALSE);
}
