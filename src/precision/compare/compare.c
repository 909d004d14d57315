#include "base/errors.h"
#include "base/host-memory.h"
#include "base/number.h"
#include "precision/compare/evidence.h"
#include "precision/expression/operation.h"
#include "precision/expression/reading.h"

#include <glib/gi18n.h>
#include <math.h>

/* The usual threshold in ULP of the scale: what sums of some thousands of terms reach in another
 * order. Results of 16 bits are as a rule summed in float, and rounded once. */
#define WIDE_ULPS 256
#define NARROW_ULPS 4
/* The usual size comes from this many entries at most, and no outlier can raise it further than
 * this above their median. */
#define SIZE_SAMPLES 20000
#define MOST_ABOVE_MEDIAN 4
#define ENTRIES_PER_LOOK (1 << 18)
/* Rounding that is amplified can reach this part of the scale; past it, nothing is said of it. */
#define AMPLIFIED_PART 0.02

const char *const compare_bucket_names[] = {"0",    "1",    "2+",   "10+", "10²+", "10³+",
                                            "10⁴+", "10⁵+", "10⁶+", "NaN", NULL};

gboolean compare_parse_tolerance(const char *text, double *tolerance, GError **error)
{
    Span span = span_trim(span_of(text));
    gboolean is_percent = span.length && span.start[span.length - 1] == '%';
    g_autofree char *quoted = span_quote(span);
    span.length -= is_percent;
    if (!number_parse(span, TRUE, tolerance) || !(*tolerance >= 0) || isinf(*tolerance))
        return fail(
            error, LOCKSTEP_ERROR_INPUT,
            _("The tolerance %s is not a part of the data’s scale, such as 1e-4 or 0.01%%."),
            quoted);
    *tolerance /= is_percent ? 100 : 1;
    return TRUE;
}

static void structure_clear(gpointer structure)
{
    g_free(((Structure *)structure)->text);
}

void compare_report_free(CompareReport *report)
{
    if (!report)
        return;
    pairing_clear(&report->pairing);
    g_clear_pointer(&report->differences, table_unref);
    g_free(report->is_beyond);
    g_free(report->typical);
    g_free(report->sentence);
    g_free(report->explanation);
    g_free(report->threshold);
    g_array_unref(report->structures);
    g_ptr_array_unref(report->notes);
    g_free(report);
}

char *compare_place(const CompareReport *report, gsize index)
{
    gsize columns = report->pairing.tables[0]->columns;
    if (report->pairing.labels)
        return g_strdup(report->pairing.labels[index]);
    if (columns == 1 || report->pairing.tables[0]->rows == 1)
        return g_strdup_printf(_("entry %zu"), index + 1);
    return g_strdup_printf(_("row %zu, column %zu"), index / columns + 1, index % columns + 1);
}

static int compare_sizes(gconstpointer first, gconstpointer second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double typical_of(GArray *sizes)
{
    if (sizes->len == 0)
        return 0;
    g_array_sort(sizes, compare_sizes);
    double median = g_array_index(sizes, double, (sizes->len - 1) / 2), squares = 0;
    for (guint i = 0; i < sizes->len; i++)
        squares += pow(fmin(g_array_index(sizes, double, i) / median, MOST_ABOVE_MEDIAN), 2);
    return median * sqrt(squares / sizes->len);
}

/* The smaller side of each entry is taken, so that garbage on one side cannot hide itself. */
static void find_typical(CompareReport *report)
{
    const Pairing *pairing = &report->pairing;
    gsize count = table_count(pairing->tables[0]);
    g_autoptr(GPtrArray) sizes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint kind = 0; kind < pairing->kind_count; kind++)
        g_ptr_array_add(sizes, g_array_new(FALSE, FALSE, sizeof(double)));
    for (gsize i = 0; i < count; i += pairing->kinds ? 1 : count / SIZE_SAMPLES | 1) {
        double size =
            fmin(fabs(table_at(pairing->tables[0], i)), fabs(table_at(pairing->tables[1], i)));
        if (size > 0 && isfinite(size))
            g_array_append_val(sizes->pdata[pairing_kind(pairing, i)], size);
    }
    report->typical = g_new(double, pairing->kind_count);
    for (guint kind = 0; kind < pairing->kind_count; kind++)
        report->typical[kind] = typical_of(sizes->pdata[kind]);
}

double compare_scale(const CompareReport *report, gsize index, double first, double second)
{
    return fmax(fmax(fabs(first), fabs(second)),
                report->typical[pairing_kind(&report->pairing, index)]);
}

gboolean compare_agrees(const CompareReport *report, gsize index, double first, double second)
{
    if (float_same(first, second) || !isfinite(first) || !isfinite(second))
        return float_same(first, second);
    double difference = fabs(first - second), scale = compare_scale(report, index, first, second);
    if (difference <= report->tolerance * scale)
        return TRUE;
    /* The last term is what reading the decimals as doubles has cost. */
    double doubt = pairing_doubt(&report->pairing, 0, index, first) +
                   pairing_doubt(&report->pairing, 1, index, second);
    return doubt > 0 && difference <= report->tolerance * scale + doubt + scale * 0x1p-51;
}

static int bucket_of(guint64 ulps)
{
    int bucket = ulps < 2 ? (int)ulps : 2;
    for (; ulps >= 10 && bucket < COMPARE_BUCKETS - 2; ulps /= 10)
        bucket++;
    return bucket;
}

static void measure_entry(CompareReport *report, gsize i)
{
    double first = table_at(report->pairing.tables[0], i),
           second = table_at(report->pairing.tables[1], i);
    if (float_same(first, second)) {
        report->histogram[FALSE][0]++;
        return;
    }
    gboolean finite = isfinite(first) && isfinite(second),
             beyond = !compare_agrees(report, i, first, second);
    guint64 ulps = finite ? float_distance(report->format, first, second) : 0;
    double scale = compare_scale(report, i, first, second),
           part = finite ? fabs(first / 2 - second / 2) / scale * 2 : INFINITY;
    table_put(report->differences, i, part);
    report->is_beyond[i] = beyond;
    report->histogram[beyond][finite ? bucket_of(ulps) : COMPARE_BUCKETS - 1]++;
    if (report->differing == 0 || beyond > report->is_beyond[report->worst] ||
        (beyond == report->is_beyond[report->worst] &&
         part > table_at(report->differences, report->worst)))
        report->worst = i;
    report->differing++;
    report->beyond += beyond;
    report->least_ulps = finite ? MIN(report->least_ulps, ulps) : report->least_ulps;
    report->most_ulps = MAX(report->most_ulps, ulps);
}

static char *part_text(double part)
{
    return part >= 1e-4 ? g_strconcat(NUMBER_DIGITS(part < 1 ? 2 : 3, part * 100), "%", NULL)
                        : g_strdup(NUMBER_DIGITS(2, part));
}

static char *describe_threshold(const CompareReport *report)
{
    const Pairing *pairing = &report->pairing;
    guint kind = pairing_kind(pairing, report->worst);
    g_autofree char *first = printing_describe(&pairing->printings[0][kind]),
                    *second = printing_describe(&pairing->printings[1][kind]);
    g_autofree char *ulps = g_strdup(ULPS_TEXT(report->tolerance / float_ulp(report->format, 1)));
    GString *text = g_string_new(NULL);
    g_string_append_printf(text,
                           _("Threshold: %s of the scale (%s %s ULP), where the scale is an "
                             "entry’s size or the data’s usual %s, whichever is larger."),
                           NUMBER_DIGITS(3, report->tolerance), ulps,
                           type_name((ValueType)report->format),
                           NUMBER_DIGITS(3, report->typical[kind]));
    g_string_append(text, first || second ? " " : "");
    if (first && second && !g_str_equal(first, second))
        /* Translators: each %s is like "6 decimals". */
        g_string_append_printf(text, _("Printing to %s and to %s is allowed for."), first, second);
    else if (first || second)
        g_string_append_printf(text, _("Printing to %s is allowed for."), first ? first : second);
    return g_string_free(text, FALSE);
}

static char *describe_differences(const CompareReport *report)
{
    g_autofree char *differing = text_count(report->differing),
                    *count = text_count(table_count(report->differences));
    g_autofree char *least = text_count(report->least_ulps), *most = text_count(report->most_ulps);
    g_autofree char *place = compare_place(report, report->worst);
    const char *type = type_name((ValueType)report->format);
    if (report->least_ulps > report->most_ulps)
        /* Translators: two counts, any ULP with their type, then a place: "row 2, column 3". */
        return g_strdup_printf(ngettext("%s of %s differs, at %s",
                                        "%s of %s differ, the first at %s", report->differing),
                               differing, count, place);
    if (report->least_ulps == report->most_ulps)
        return g_strdup_printf(ngettext("%s of %s differs, by %s %s ULP, at %s",
                                        "%s of %s differ, by %s %s ULP, the worst at %s",
                                        report->differing),
                               differing, count, most, type, place);
    return g_strdup_printf(_("%s of %s differ, by %s to %s %s ULP, the worst at %s"), differing,
                           count, least, most, type, place);
}

static char *explain(const CompareReport *report)
{
    double part = table_at(report->differences, report->worst);
    g_autofree char *size = part_text(part);
    const char *narrower = type_name((ValueType)report->narrower),
               *type = type_name((ValueType)report->format);
    if (report->verdict == VERDICT_LOWER_PRECISION && report->narrower_side >= 0)
        return g_strdup_printf(_("Every value of %s fits %s, and the worst difference, %s of the "
                                 "data’s scale, is what that format would cause."),
                               report->narrower_side ? _("the second") : _("the first"), narrower,
                               size);
    if (report->verdict == VERDICT_LOWER_PRECISION)
        return g_strdup_printf(_("Nearly every entry differs, by up to %s of the data’s scale, as "
                                 "when one side rounds to %s on the way. "
                                 "The values do not show which side, and a small error throughout "
                                 "would look the same."),
                               size, report->narrower == FLOAT_F16 ? _("f16 or TF32") : narrower);
    if (report->beyond == 0 && part > report->tolerance)
        return g_strdup_printf(_("That is %s of the data’s scale, but the digits printed cannot "
                                 "show a smaller difference. Print more of them to be sure."),
                               size);
    if (report->beyond == 0)
        return g_strdup_printf(_("That is %s of the data’s scale, within the threshold. A bug as "
                                 "small as that would look the same."),
                               size);
    if (isinf(part))
        return g_strdup(
            _("Rounding does not make a NaN or an infinity on one side, short of overflow."));
    gboolean is_rest_same =
        report->differing == report->beyond && report->differing < table_count(report->differences);
    g_autofree char *rest = g_strconcat(is_rest_same ? _("The rest match in every digit.") : "",
                                        is_rest_same ? " " : "", NULL);
    return part > AMPLIFIED_PART || report->structures->len
               /* Translators: the first %s is another sentence, or nothing. */
               ? g_strdup_printf(_("%sThe worst is %s of the data’s scale."), rest, size)
               : g_strdup_printf(
                     _("%sThe worst is %s of the data’s scale, which %s rounding reaches only if "
                       "something amplifies it: "
                       "look for a flipped comparison, cancellation, a race or different input."),
                     rest, size, type);
}

static void judge(CompareReport *report)
{
    static const char *const openings[] = {
        [VERDICT_ROUNDING] = N_("The size of rounding: %s"),
        [VERDICT_LOWER_PRECISION] = N_("Fits a narrower format: %s"),
        [VERDICT_WRONG] = N_("Far beyond rounding: %s"),
    };
    if (report->beyond) {
        structure_find(report);
        format_find_narrower(report);
    }
    /* A format's errors follow the values and not their places, so a pattern rules one out. But a
     * side that is seen to be narrow may show a pattern by chance, or lose small values. */
    report->has_narrower &= report->structures->len == 0 || report->narrower_side >= 0;
    if (report->has_narrower)
        g_array_set_size(report->structures, 0);
    report->verdict = report->pairing.mismatch ? VERDICT_WRONG
                      : report->differing == 0 ? VERDICT_IDENTICAL
                      : report->beyond == 0    ? VERDICT_ROUNDING
                      : report->has_narrower   ? VERDICT_LOWER_PRECISION
                                               : VERDICT_WRONG;
    gsize count = table_count(report->differences);
    g_autofree char *all = text_count(count),
                    *differences = report->differing ? describe_differences(report) : NULL;
    if (report->pairing.mismatch) {
        report->sentence = g_strdup(report->pairing.mismatch);
        report->explanation = differences
                                  ? g_strdup_printf(_("Where they overlap, %s."), differences)
                                  : g_strdup(_("Where they overlap they are identical."));
    } else if (differences) {
        report->sentence = g_strdup_printf(_(openings[report->verdict]), differences);
        report->explanation = explain(report);
    } else {
        report->sentence = g_strdup_printf(
            ngettext("Identical: the one entry", "Identical: all %s entries", count), all);
    }
    report->threshold = describe_threshold(report);
}

static void note_shared_nans(CompareReport *report)
{
    gsize count = 0;
    for (gsize i = 0; i < table_count(report->differences); i++)
        count += isnan(table_at(report->pairing.tables[0], i)) &&
                 isnan(table_at(report->pairing.tables[1], i));
    if (count)
        g_ptr_array_add(
            report->notes,
            g_strdup_printf(
                ngettext("%zu entry is NaN on both sides, which counts as agreement.",
                         "%zu entries are NaN on both sides, which counts as agreement.", count),
                count));
}

CompareReport *compare_run(const CompareRequest *request, Progress *progress, GError **error)
{
    g_autoptr(CompareReport) report = g_new0(CompareReport, 1);
    report->notes = g_ptr_array_new_with_free_func(g_free);
    report->structures = g_array_new(FALSE, FALSE, sizeof(Structure));
    g_array_set_clear_func(report->structures, structure_clear);
    if (!pairing_read(&report->pairing, request, report->notes, progress, error))
        return NULL;
    const Table *shape = report->pairing.tables[0];
    gsize count = table_count(shape);
    if (!(report->differences = table_new(shape->rows, shape->columns, FLOAT_F64, error)) ||
        !(report->is_beyond = host_memory_alloc((double)count, _("The comparison"), error)))
        return NULL;

    progress_phase(progress, _("Comparing"), 0.8, 1);
    report->format = request->has_format ? request->format : format_guess(&report->pairing);
    report->tolerance = request->has_tolerance
                            ? request->tolerance
                            : float_ulp(report->format, 1) *
                                  (report->format >= FLOAT_F32 ? WIDE_ULPS : NARROW_ULPS);
    report->least_ulps = G_MAXUINT64;
    find_typical(report);
    for (gsize i = 0; i < count; i++) {
        if (i % ENTRIES_PER_LOOK == 0 && !progress_step(progress, (double)i / (double)count, error))
            return NULL;
        measure_entry(report, i);
    }
    note_shared_nans(report);
    judge(report);
    return g_steal_pointer(&report);
}
