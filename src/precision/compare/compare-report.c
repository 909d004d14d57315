/* The report of two outputs compared: the verdict, the worst entries and a histogram. */
#include "precision/compare/compare-report.h"

#include "device/device-report.h"
#include "precision/report-parts.h"

#include <glib/gi18n.h>

/* Characters, for a class that has every entry. */
#define BAR_LENGTH 40

static void add_entry(ReportPart *table, const Comparison *comparison, gsize index)
{
    const Pairing *pairing = &comparison->pairing;
    g_autofree char *place = pairing_place(pairing, index);
    const char *first = NUMBER_TEXT(pairing->tables[0]->format, pairing_value(pairing, 0, index));
    const char *second = NUMBER_TEXT(pairing->tables[1]->format, pairing_value(pairing, 1, index));
    int same = 0;
    while (first[same] && first[same] == second[same])
        same++;
    const ReportValue cells[] = {
        value_text(place),
        value_marked(value_text(first), same, (int)strlen(first)),
        value_marked(value_text(second), same, (int)strlen(second)),
        value_text(ULPS_TEXT(comparison_ulps_at(comparison, index))),
        value_text(NUMBER_DIGITS(2, table_at(comparison->differences, index))),
        value_text(comparison->is_beyond[index] ? _("beyond the threshold") : ""),
    };
    report_row(table, cells);
}

static void add_largest(ReportPart *parent, const Comparison *comparison)
{
    const ReportColumn columns[] = {
        {.title = _("Worst entries")}, {.title = _("first")},
        {.title = _("second")},        {.title = "ULP"},
        {.title = _("of the scale")},  {.title = ""},
    };
    ReportPart *table = report_table(parent, NULL, NULL, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < comparison->largest_count; i++)
        add_entry(table, comparison, comparison->largest[i]);
}

static void add_worst_data(ReportPart *parent, const Comparison *comparison)
{
    gsize index = comparison->worst, columns = comparison->differences->columns;
    g_autofree char *place = pairing_place(&comparison->pairing, index);
    ReportPart *worst = report_section(parent, "worst", NULL);
    report_data(worst, "place", value_text(place));
    report_data(worst, "row", value_count(index / columns + 1));
    report_data(worst, "column", value_count(index % columns + 1));
    report_data(worst, "first", value_number(pairing_value(&comparison->pairing, 0, index)));
    report_data(worst, "second", value_number(pairing_value(&comparison->pairing, 1, index)));
    report_data(worst, "ulp", value_number(comparison_ulps_at(comparison, index)));
    report_data(worst, "of_scale", value_number(table_at(comparison->differences, index)));
}

/* Programs get every class. People get those that have entries, and none if nothing differs. */
static void add_histogram(ReportPart *parent, const Comparison *comparison)
{
    static const ReportColumn keys[] = {{.key = "from_ulp"}, {.key = "entries"}};
    const ReportColumn titles[] = {{.title = "ULP"}, {.title = _("entries")}, {.title = ""}};
    ReportPart *data = report_table(parent, "histogram", NULL, keys, G_N_ELEMENTS(keys));
    ReportPart *table = report_table(parent, NULL, NULL, titles, G_N_ELEMENTS(titles));
    for (int bucket = 0; bucket < COMPARE_BUCKETS; bucket++) {
        gsize count = comparison->histogram[0][bucket] + comparison->histogram[1][bucket];
        g_autofree char *bar =
            g_strnfill(1 + count * (BAR_LENGTH - 1) / table_count(comparison->differences), '#');
        report_row(data,
                   (ReportValue[]){value_number(compare_bucket_start(bucket)), value_count(count)});
        if (count && comparison->differing)
            report_row(table, (ReportValue[]){value_text(compare_bucket_names[bucket]),
                                              value_count(count), value_text(bar)});
    }
}

static void add_structures(ReportPart *body, const Comparison *comparison)
{
    static const ReportColumn columns[] = {{.key = "kind"}, {.key = "text"}};
    ReportPart *data = report_table(body, "structure", NULL, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < comparison->structures->len; i++) {
        const CompareStructure *structure =
            &g_array_index(comparison->structures, CompareStructure, i);
        report_paragraph(body, NULL, structure->text);
        report_row(data, (ReportValue[]){value_text(structure_kind_name(structure->kind)),
                                         value_text(structure->text)});
    }
}

static void add_figures(ReportPart *body, const Comparison *comparison)
{
    gboolean is_narrower = comparison->has_narrower;
    const char *side = comparison->narrower_side == 0 ? "first" : "second";
    report_data(body, "type", value_text(float_traits(comparison->format)->name));
    report_data(body, "narrower_type",
                value_text(is_narrower ? float_traits(comparison->narrower)->name : NULL));
    report_data(body, "narrower_side",
                value_text(is_narrower && comparison->narrower_side >= 0 ? side : NULL));
    report_data(body, "tolerance", value_number(comparison->tolerance));
    report_data(body, "rows", value_count(comparison->differences->rows));
    report_data(body, "columns", value_count(comparison->differences->columns));
    report_data(body, "entries", value_count(table_count(comparison->differences)));
    report_data(body, "differing", value_count(comparison->differing));
    report_data(body, "beyond_threshold", value_count(comparison->beyond));
    if (comparison->least_ulps <= comparison->most_ulps) {
        report_data(body, "least_ulp", value_count(comparison->least_ulps));
        report_data(body, "most_ulp", value_count(comparison->most_ulps));
    }
    if (comparison->differing)
        add_worst_data(body, comparison);
}

const char *compared_type_title(ComparedType type)
{
    return type == COMPARED_DETECT ? _("Detect") : float_type_name((FloatFormat)type);
}

void compare_report_add_inputs(Report *report, const CompareInputs *inputs)
{
    ReportPart *section = precision_report_inputs(report);
    report_fact(section, NULL, _("Type"), value_text(compared_type_title(inputs->type.value)));
    report_fact(section, NULL, _("Tolerance"), value_text(inputs->tolerance));
    precision_report_numbers(section, _("First"), &inputs->first);
    precision_report_numbers(section, _("Second"), &inputs->second);
}

Report *compare_report_new(const CompareInputs *inputs, const Comparison *comparison)
{
    Report *report = precision_report_new(comparison->sentence);
    ReportPart *body = report_body(report);
    report_set_verdict(report, comparison->verdict);
    add_structures(body, comparison);
    report_paragraph(body, "explanation", comparison->explanation);
    report_paragraph(body, "threshold", comparison->threshold);
    /* The terminal has had these on stderr. */
    report_only_in(report_paragraphs(body, "notes", comparison->pairing.notes),
                   REPORT_MARKDOWN | REPORT_JSON);
    add_figures(body, comparison);
    compare_report_add_inputs(report, inputs);

    ReportPart *evidence = precision_report_evidence(report);
    add_largest(evidence, comparison);
    add_histogram(evidence, comparison);
    /* The outputs were made elsewhere, so no device of this computer had a part in them. */
    report_add_setup(report, NULL);
    return report;
}

char *compare_detail(const Comparison *comparison)
{
    GString *detail = g_string_new(NULL);
    for (guint i = 0; i < comparison->structures->len; i++)
        detail_append(detail, g_array_index(comparison->structures, CompareStructure, i).text);
    detail_append(detail, comparison->explanation);
    detail_append_all(detail, comparison->pairing.notes);
    return g_string_free(detail, FALSE);
}
