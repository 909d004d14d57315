/* A comparison in words: the verdict's sentence, the threshold, the series and the reference. Each
 * figure is that of the entry which its sentence names. */
#include "base/number.h"
#include "check/compare/compare-private.h"

#include <glib/gi18n.h>

const char *structure_kind_name(StructureKind kind)
{
    static const char *const names[] = {
        [STRUCTURE_NAN] = "nan",         [STRUCTURE_INFINITE] = "infinite",
        [STRUCTURE_ZEROS] = "zeros",     [STRUCTURE_TRANSPOSED] = "transposed",
        [STRUCTURE_SHIFTED] = "shifted", [STRUCTURE_REORDERED] = "reordered",
        [STRUCTURE_SCALED] = "scaled",   [STRUCTURE_OFFSET] = "offset",
        [STRUCTURE_TAIL] = "tail",       [STRUCTURE_STRIPE] = "stripe",
        [STRUCTURE_SEAMS] = "seams",     [STRUCTURE_TRIANGLE] = "triangle",
        [STRUCTURE_BORDER] = "border",   [STRUCTURE_BLOCK] = "block",
    };
    return names[kind];
}

const char *series_course_name(SeriesCourse course)
{
    static const char *const names[] = {
        [SERIES_NONE] = NULL,         [SERIES_SMALL] = "small", [SERIES_GROWS] = "grows",
        [SERIES_AT_ONCE] = "at-once", [SERIES_JUMPS] = "jumps", [SERIES_LEVEL] = "level",
    };
    return names[course];
}

static char *describe_threshold(const Comparison *comparison)
{
    const Quantity *quantity = comparison->worst.quantity;
    gsize index = comparison->worst.index;
    if (column_at(quantity->owner, index)->nature == COLUMN_WHOLE &&
        !comparison->options.has_tolerance)
        return g_strdup(_("Threshold: none, since whole numbers are compared exactly."));
    /* A ULP is the same size all the way from one power of two to the next. */
    double least_ulps = quantity->tolerance / epsilon_of(quantity->judged);
    GString *text = g_string_new(NULL);
    g_string_append_printf(
        text,
        comparison->options.has_tolerance
            ? _("Threshold: a gap passes up to %s of the entry’s size (%s to %s %s ULP).")
            : _("Threshold: a gap passes as rounding up to %s of the entry’s size (%s to %s %s "
                "ULP)."),
        NUMBER_DIGITS(3, quantity->tolerance), ULPS_TEXT(least_ulps), ULPS_TEXT(2 * least_ulps),
        float_type_name(quantity->judged));
    if (comparison->entries > 1)
        g_string_append_printf(
            text, " %s",
            comparison->options.has_tolerance
                ? _("An entry that is smaller than most is allowed as much as they are.")
                : _("A small entry may be what is left when large numbers cancel, and is then "
                    "allowed as large a gap as they are."));
    double unit = fmax(compare_unit(quantity->owner, SHEET_FIRST, index),
                       compare_unit(quantity->owner, SHEET_SECOND, index));
    if (unit > 0) {
        g_autofree char *place = paired_place(quantity_sheet(quantity), index);
        g_string_append_c(text, ' ');
        g_string_append_printf(
            text,
            _("Printing rounds too, and that is allowed for: at %s the last digit is worth %s."),
            place, NUMBER_DIGITS(1, unit));
    }
    return g_string_free(text, FALSE);
}

/* NULL for a log, whose places are its lines and its own labels. */
static char *describe_counting(CompareEntry worst)
{
    const PairedSheet *sheet = quantity_sheet(worst.quantity);
    if (sheet->places || sheet->column_names || sheet->rows * sheet->columns == 1)
        return NULL;
    g_autofree char *place = paired_place(sheet, worst.index);
    g_autofree char *index = sheet->columns == 1
                                 ? g_strdup_printf("[%zu]", worst.index)
                                 : g_strdup_printf("[%zu][%zu]", worst.index / sheet->columns,
                                                   worst.index % sheet->columns);
    /* Translators: a place such as "row 1, column 33", and an index such as "[0][32]". */
    return g_strdup_printf(_("Places count from 1, so %s is %s in code."), place, index);
}

/* "9 of 27 differ, the worst by 3 float ULP at row 2, column 2" */
static char *describe_differences(const Comparison *comparison)
{
    g_autofree char *differing = text_count(comparison->differing),
                    *count = text_count(comparison->entries),
                    *amount = compare_entry_amount(comparison->worst),
                    *place = paired_place(quantity_sheet(comparison->worst.quantity),
                                          comparison->worst.index);
    if (!amount)
        /* Translators: two counts, then a place such as "row 2, column 3". */
        return g_strdup_printf(
            ngettext("%s of %s differs, at %s", "%s of %s differ, as at %s", comparison->differing),
            differing, count, place);
    /* Translators: two counts, an amount such as "3 float ULP", then a place. */
    return g_strdup_printf(ngettext("%s of %s differs, by %s at %s",
                                    "%s of %s differ, the worst by %s at %s",
                                    comparison->differing),
                           differing, count, amount, place);
}

static char *describe_identical(const Comparison *comparison)
{
    g_autofree char *count = text_count(comparison->entries);
    g_autofree char *all = g_strdup_printf(
        ngettext("Identical: the one entry", "Identical: all %s entries", comparison->entries),
        count);
    if (comparison->pairing.skips_title)
        return g_strdup_printf(_("%s, apart from a title or names that one side lacks"), all);
    if (comparison->pairing.skips_times)
        return g_strdup_printf(_("%s, apart from times and device names"), all);
    return g_steal_pointer(&all);
}

/* "row 7 of “x” (step 700)" */
static char *series_place(CompareEntry entry)
{
    const ComparedSheet *compared = entry.quantity->owner;
    const PairedSheet *sheet = compared->sheet;
    g_autofree char *place = paired_place(sheet, entry.index);
    gsize row = entry.index / sheet->columns;
    if (!compared->series.has_axis || sheet->places || !sheet->column_names ||
        paired_value(sheet, SHEET_FIRST, row * sheet->columns) == (double)(row + 1))
        return g_steal_pointer(&place);
    g_autofree char *step = paired_value_text(sheet, SHEET_FIRST, row * sheet->columns);
    return g_strdup_printf("%s (%s %s)", place, sheet->column_names[0], step);
}

/* "by 1 float ULP at row 2 of “x”". The first gap of a series is worth its ULP, however many. */
static char *describe_step(CompareEntry entry)
{
    g_autofree char *amount = compare_entry_amount(entry), *place = series_place(entry);
    /* Translators: an amount such as "3 float ULP", then a place. */
    return g_strdup_printf(_("by %s at %s"), amount ? amount : "?", place);
}

static char *describe_series(const CompareSeries *series)
{
    if (series->course == SERIES_NONE)
        return NULL;
    g_autofree char *first = describe_step(series->first), *peak = describe_step(series->peak);
    g_autofree char *leap = series->leap.quantity ? describe_step(series->leap) : NULL;
    gboolean leaps_first = series->leap.index == series->first.index;
    switch (series->course) {
    case SERIES_SMALL:
        /* Translators: here and below, each %s is like "by 3 float ULP at row 2". */
        return g_strdup_printf(_("They first differ %s, and the gap stays small."), first);
    case SERIES_GROWS:
        return g_strdup_printf(
            _("They first differ %s, and the gap grows by degrees until they differ %s."), first,
            peak);
    case SERIES_AT_ONCE:
        return g_strdup_printf(_("The gap is there at once: they already differ %s."), leap);
    case SERIES_JUMPS:
        return leaps_first
                   ? g_strdup_printf(_("The gap opens suddenly: they first differ %s."), first)
                   : g_strdup_printf(_("They first differ %s, and then suddenly %s."), first, leap);
    default:
        return g_strdup_printf(_("They first differ %s."), first);
    }
}

static char *describe_distance(const Quantity *quantity, int side)
{
    double ulps = quantity->distances[side] / epsilon_of(quantity->judged);
    if (ulps < 1e5 || quantity->judged < FLOAT_F32)
        return g_strdup_printf(_("%s %s ULP"), ULPS_TEXT(ulps), float_type_name(quantity->judged));
    return compare_part_text(quantity->distances[side]);
}

static char *describe_distances(const Quantity *quantity)
{
    if (quantity->is_reference_a_copy)
        return g_strdup(_("The reference is the same as one side to the last bit, so it cannot be "
                          "of higher precision, and was not used."));
    if (!quantity->has_distances)
        return NULL;
    g_autofree char *first = describe_distance(quantity, SHEET_FIRST),
                    *second = describe_distance(quantity, SHEET_SECOND);
    g_autofree char *text =
        g_strdup_printf(_("Measured against the reference, and allowing for printing, the first is "
                          "off by up to %s and the second by up to %s."),
                        first, second);
    return quantity->name ? g_strdup_printf(_("%s: %s"), quantity->name, text)
                          : g_steal_pointer(&text);
}

/* The remark that decides the verdict becomes its sentence, and is returned. */
static const char *sort_remarks(Comparison *comparison)
{
    const char *deciding = NULL;
    const GArray *remarks = comparison->pairing.remarks;
    for (guint i = 0; remarks && i < remarks->len; i++) {
        const PairingRemark *remark = &g_array_index(remarks, PairingRemark, i);
        if (!deciding && compare_remark_ground(remark->kind) == comparison->ground)
            deciding = remark->text;
        else
            g_ptr_array_add(comparison->remarks, g_strdup_printf(_("%s."), remark->text));
    }
    return deciding;
}

/* What the numbers come to, where something else has decided the verdict. */
static char *describe_numbers_aside(const Comparison *comparison)
{
    static const char *const sentences[] = {
        [VERDICT_ROUNDING] = N_("The numbers that both have are close enough to be rounding: %s."),
        [VERDICT_LOWER_PRECISION] =
            N_("The numbers that both have show lower precision on one side: %s."),
        [VERDICT_UNDECIDED] = N_("Of the numbers that both have, %s."),
        [VERDICT_WRONG] = N_("Of the numbers that both have, %s."),
    };
    g_autofree char *count = text_count(comparison->entries);
    if (!comparison->differing)
        return g_strdup_printf(ngettext("The one number that both have is the same.",
                                        "The %s numbers that both have are the same.",
                                        comparison->entries),
                               count);
    g_autofree char *differences = describe_differences(comparison);
    return g_strdup_printf(_(sentences[compare_ground_verdict(comparison->worst.quantity->ground)]),
                           differences);
}

void compare_describe(Comparison *comparison)
{
    static const char *const openings[] = {
        [VERDICT_ROUNDING] = N_("Small enough to be rounding: %s"),
        [VERDICT_LOWER_PRECISION] = N_("Lower precision on one side: %s"),
        [VERDICT_UNDECIDED] = N_("Undecided: %s"),
        [VERDICT_WRONG] = N_("Not rounding: %s"),
    };
    const char *remark = sort_remarks(comparison);
    if (remark) {
        comparison->sentence = g_strdup(remark);
        comparison->explanation = describe_numbers_aside(comparison);
    } else if (comparison->differing) {
        g_autofree char *differences = describe_differences(comparison);
        comparison->sentence = g_strdup_printf(_(openings[comparison->verdict]), differences);
        comparison->explanation = compare_explain(comparison);
    } else {
        comparison->sentence = describe_identical(comparison);
    }
    comparison->threshold = describe_threshold(comparison);
    comparison->counting = describe_counting(comparison->worst);
    comparison->series = describe_series(&comparison->worst.quantity->owner->series);
    comparison->distances = describe_distances(comparison->worst.quantity);
    compare_suggest_steps(comparison);
}
