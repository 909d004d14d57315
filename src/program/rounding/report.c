/* Lays a study out as a part of the report. */
#include "program/rounding/rounding.h"

#include "check/finding.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_LINES_IN_WORDS 8

static ReportValue value_if_known(double number)
{
    return isnan(number) ? value_text(NULL) : value_number(number);
}

static void add_line_data(ReportPart *item, const RoundingLine *line)
{
    report_data(item, "file", value_text(line->file));
    report_data(item, "line", value_count(line->line));
    report_data(item, "share", value_number(line->share));
    report_data(item, "amplified", value_number(line->amplified));
    report_data(item, "gain", value_if_known(line->amplified > 0 ? line->gain : NAN));
    report_data(item, "operations", value_count(line->operations));
    report_data(item, "cancellations", value_count(line->cancellations));
    report_data(item, "absorbed", value_count(line->absorbed));
    report_data(item, "flips", value_count(line->flips));
    report_data(item, "order_spread", value_number(line->order_spread));
    report_data(item, "expression", value_text(line->expression));
    report_data(item, "variables", value_text(line->variables));
}

static void add_lines(ReportPart *part, const Rounding *rounding, gboolean names_files)
{
    ReportPart *data = report_only_in(report_list(part, "lines", NULL), REPORT_JSON);
    ReportPart *words = report_list(part, NULL, _("Where the GPU’s rounding error comes from"));
    for (guint i = 0; i < rounding->lines->len; i++) {
        const RoundingLine *line = rounding->lines->pdata[i];
        add_line_data(report_section(data, "line", NULL), line);
        if (i >= MOST_LINES_IN_WORDS && !*line->remarks)
            continue;
        g_autofree char *share = rounding_format_share(line->share);
        g_autofree char *text = g_strconcat(share, ". ", line->remarks, NULL);
        g_autofree char *located =
            finding_locate(names_files ? line->file : NULL, line->line, g_strchomp(text));
        report_paragraph(words, NULL, located);
    }
}

static void add_results(ReportPart *part, const Rounding *rounding)
{
    ReportPart *data = report_only_in(report_list(part, "results", NULL), REPORT_JSON);
    ReportPart *words = report_list(part, NULL, _("Rounding in what came back from the GPU"));
    for (guint i = 0; i < rounding->results->len; i++) {
        const RoundingResult *result = rounding->results->pdata[i];
        ReportPart *item = report_section(data, "result", NULL);
        report_data(item, "name", value_text(result->name));
        report_data(item, "file", value_text(result->file));
        report_data(item, "line", result->line ? value_count(result->line) : value_text(NULL));
        report_data(item, "entries", value_count(result->entries));
        report_data(item, "relative_error", value_number(result->relative_error));
        report_data(item, "largest_error", value_number(result->largest_error));
        report_paragraph(words, NULL, result->words);
    }
}

static void add_sides(ReportPart *part, const Rounding *rounding)
{
    const ReportColumn columns[] = {
        {.key = "name", .title = ""},
        {.key = "cpu", .title = rounding->side_names[0], .aligns_right = TRUE},
        {.key = "gpu", .title = rounding->side_names[1], .aligns_right = TRUE},
        {.key = "exact", .title = rounding->side_names[2], .aligns_right = TRUE},
    };
    report_paragraph(part, "sides", rounding->sides);
    ReportPart *table = report_table(part, "pairs", NULL, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < rounding->rows->len; i++) {
        const RoundingRow *row = rounding->rows->pdata[i];
        ReportValue cells[G_N_ELEMENTS(columns)] = {value_text(row->name)};
        for (gsize side = 0; side < G_N_ELEMENTS(row->values); side++)
            cells[1 + side] = isnan(row->values[side])
                                  ? value_text(NULL)
                                  : value_worded(value_number(row->values[side]), row->texts[side]);
        for (gsize side = 0; side < G_N_ELEMENTS(row->good_length); side++)
            if (cells[1 + side].text)
                cells[1 + side] = value_marked(cells[1 + side], (int)row->good_length[side],
                                               (int)strcspn(row->texts[side], "e"));
        report_row(table, cells);
    }
}

static void add_experiments(ReportPart *part, const Rounding *rounding)
{
    static const char *const names[] = {
        [EXPERIMENT_NO_FMA] = "no-fma",   [EXPERIMENT_NO_FAST_MATHS] = "no-fast-maths",
        [EXPERIMENT_DOUBLES] = "doubles", [EXPERIMENT_FLOATS] = "floats",
        [EXPERIMENT_EXACT] = "exact",     [EXPERIMENT_HOST_SUMS] = "host-sums"};
    static const char *const effects[] = {
        [EFFECT_REMOVES] = "removes",      [EFFECT_SHRINKS] = "shrinks",
        [EFFECT_PASSES] = "passes",        [EFFECT_UNCLEAR] = "unclear",
        [EFFECT_STAYS] = "stays",          [EFFECT_NOT_MADE] = "not-made",
        [EFFECT_NOT_NEEDED] = "not-needed"};
    ReportPart *data = report_only_in(report_list(part, "experiments", NULL), REPORT_JSON);
    ReportPart *words = report_list(part, NULL, _("Experiments"));
    for (guint i = 0; i < rounding->experiments->len; i++) {
        const RoundingExperiment *experiment = rounding->experiments->pdata[i];
        gboolean has_run =
            experiment->effect < EFFECT_NOT_MADE && experiment->kind != EXPERIMENT_EXACT;
        ReportPart *item = report_section(data, "experiment", NULL);
        report_data(item, "name", value_text(names[experiment->kind]));
        report_data(item, "effect", value_text(effects[experiment->effect]));
        report_data(item, "passes",
                    has_run ? value_flag(!experiment->has_failed) : value_text(NULL));
        report_data(item, "difference", value_if_known(experiment->difference));
        report_data(item, "sentence", value_text(experiment->words));
        report_paragraph(words, NULL, experiment->words);
    }
}

static void add_growth(ReportPart *part, const Rounding *rounding)
{
    static const ReportColumn columns[] = {
        {.key = "launch"}, {.key = "kernel"}, {.key = "relative_error"}};
    ReportPart *table = report_only_in(
        report_table(part, "growth", NULL, columns, G_N_ELEMENTS(columns)), REPORT_JSON);
    for (guint i = 0; i < rounding->growth->len; i++) {
        const RoundingPoint *point = &g_array_index(rounding->growth, RoundingPoint, i);
        report_row(table, (ReportValue[]){value_count(point->launch), value_text(point->kernel),
                                          value_number(point->error)});
    }
}

static void add_sentences(ReportPart *part, const char *key, const char *title,
                          const GPtrArray *sentences)
{
    ReportPart *list = report_list(part, key, title);
    for (guint i = 0; i < sentences->len; i++)
        report_paragraph(list, key, sentences->pdata[i]);
}

void rounding_report(ReportPart *body, const Rounding *rounding, gboolean names_files)
{
    if (!rounding)
        return;
    ReportPart *part = report_section(body, "rounding", NULL);
    add_results(part, rounding);
    add_lines(part, rounding, names_files);
    add_growth(part, rounding);
    add_sides(report_section(part, NULL, NULL), rounding);
    add_experiments(part, rounding);
    add_sentences(report_as_fix(report_section(part, NULL, NULL)), "advice",
                  _("To make the sides match"), rounding->advice);
    add_sentences(part, "notes", _("About the rounding"), rounding->notes);
}
