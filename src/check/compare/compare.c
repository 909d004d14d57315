/* Measures each entry's difference against a threshold, and comes to a verdict. */
#include "base/host-memory.h"
#include "check/compare/compare-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* The usual threshold for results of 16 bits, which are as a rule summed in float and rounded once.
 */
#define NARROW_ULPS 4
/* The usual size comes from this many entries at most, and no outlier can raise it further than
 * this above their median. */
#define SIZE_SAMPLES 20000
#define MOST_ABOVE_MEDIAN 4
/* Between two looks at whether the user has cancelled. */
#define ENTRIES_PER_LOOK (1 << 18)
/* What reading two decimals as doubles can cost, as a part of the scale. */
#define READING_ERROR 0x1p-51

const char *const compare_bucket_names[] = {"0",    "1",    "2+",   "10+", "10²+", "10³+",
                                            "10⁴+", "10⁵+", "10⁶+", "NaN", NULL};

double compare_bucket_start(int bucket)
{
    static const double starts[COMPARE_BUCKETS] = {0, 1, 2, 10, 100, 1e3, 1e4, 1e5, 1e6, INFINITY};
    return starts[bucket];
}

static int bucket_of(guint64 ulps)
{
    int bucket = 0;
    while ((double)ulps >= compare_bucket_start(bucket + 1))
        bucket++;
    return bucket;
}

static void structure_clear(gpointer structure)
{
    g_free(((CompareStructure *)structure)->text);
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    pairing_clear(&comparison->pairing);
    table_unref(comparison->differences);
    g_free(comparison->is_beyond);
    g_free(comparison->typical);
    g_free(comparison->sentence);
    g_free(comparison->explanation);
    g_free(comparison->threshold);
    g_array_unref(comparison->structures);
    g_free(comparison);
}

static int compare_sizes(gconstpointer first, gconstpointer second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* The root mean square, with outliers held down. */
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
static void find_typical(Comparison *comparison)
{
    const Pairing *pairing = &comparison->pairing;
    gsize count = table_count(pairing->tables[0]);
    g_autoptr(GPtrArray) sizes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint kind = 0; kind < pairing->kind_count; kind++)
        g_ptr_array_add(sizes, g_array_new(FALSE, FALSE, sizeof(double)));
    /* An odd stride does not keep to one column of a matrix whose width is a power of two. */
    gsize stride = pairing->kinds ? 1 : count / SIZE_SAMPLES | 1;
    for (gsize i = 0; i < count; i += stride) {
        double size = fmin(fabs(pairing_value(pairing, 0, i)), fabs(pairing_value(pairing, 1, i)));
        if (size > 0 && isfinite(size))
            g_array_append_val(sizes->pdata[pairing_kind(pairing, i)], size);
    }
    comparison->typical = g_new(double, pairing->kind_count);
    for (guint kind = 0; kind < pairing->kind_count; kind++)
        comparison->typical[kind] = typical_of(sizes->pdata[kind]);
}

double compare_scale(const Comparison *comparison, gsize index, double first, double second)
{
    return fmax(fmax(fabs(first), fabs(second)),
                comparison->typical[pairing_kind(&comparison->pairing, index)]);
}

gboolean compare_agrees(const Comparison *comparison, gsize index, double first, double second)
{
    if (float_same(first, second) || !isfinite(first) || !isfinite(second))
        return float_same(first, second);
    double difference = fabs(first - second),
           scale = compare_scale(comparison, index, first, second);
    if (difference <= comparison->tolerance * scale)
        return TRUE;
    double doubt = pairing_doubt(&comparison->pairing, 0, index, first) +
                   pairing_doubt(&comparison->pairing, 1, index, second);
    return doubt > 0 && difference <= comparison->tolerance * scale + doubt + scale * READING_ERROR;
}

/* An entry beyond the threshold is worse than any within it. */
static gboolean is_worst_yet(const Comparison *comparison, gsize index)
{
    gsize worst = comparison->worst;
    if (comparison->differing == 0)
        return TRUE;
    if (comparison->is_beyond[index] != comparison->is_beyond[worst])
        return comparison->is_beyond[index];
    return table_at(comparison->differences, index) > table_at(comparison->differences, worst);
}

static void list_if_large(Comparison *comparison, gsize index, double part)
{
    gsize *list = comparison->largest;
    guint at = comparison->largest_count;
    while (at > 0 && part > table_at(comparison->differences, list[at - 1]))
        at--;
    if (part == 0 || at == COMPARE_MOST_LISTED)
        return;
    comparison->largest_count = MIN(comparison->largest_count + 1, COMPARE_MOST_LISTED);
    memmove(list + at + 1, list + at, (comparison->largest_count - 1 - at) * sizeof *list);
    list[at] = index;
}

static void measure_entry(Comparison *comparison, gsize index)
{
    double first = pairing_value(&comparison->pairing, 0, index);
    double second = pairing_value(&comparison->pairing, 1, index);
    if (float_same(first, second)) {
        comparison->histogram[FALSE][0]++;
        return;
    }
    gboolean is_beyond = !compare_agrees(comparison, index, first, second);
    double part = INFINITY;
    int bucket = COMPARE_BUCKETS - 1;
    if (isfinite(first) && isfinite(second)) {
        guint64 ulps = float_distance(comparison->format, first, second);
        /* Halved, so that the difference of two huge numbers cannot overflow. */
        part = fabs(first / 2 - second / 2) / compare_scale(comparison, index, first, second) * 2;
        bucket = bucket_of(ulps);
        comparison->least_ulps = MIN(comparison->least_ulps, ulps);
        comparison->most_ulps = MAX(comparison->most_ulps, ulps);
    }
    table_put(comparison->differences, index, part);
    comparison->is_beyond[index] = is_beyond;
    comparison->histogram[is_beyond][bucket]++;
    if (is_worst_yet(comparison, index))
        comparison->worst = index;
    list_if_large(comparison, index, part);
    comparison->differing++;
    comparison->beyond += is_beyond;
}

static void note_shared_nans(Pairing *pairing)
{
    gsize count = 0;
    for (gsize i = 0; i < table_count(pairing->tables[0]); i++)
        count += isnan(pairing_value(pairing, 0, i)) && isnan(pairing_value(pairing, 1, i));
    if (count)
        pairing_add_note(pairing,
                         ngettext("%zu entry is NaN on both sides, which counts as agreement.",
                                  "%zu entries are NaN on both sides, which counts as agreement.",
                                  count),
                         count);
}

static void judge(Comparison *comparison)
{
    if (comparison->beyond) {
        compare_find_structure(comparison);
        compare_find_narrower(comparison);
    }
    /* A format's errors follow the values and not their places, so a pattern rules one out. But a
     * side that is seen to be narrow may show a pattern by chance, or lose small values. */
    comparison->has_narrower &= comparison->structures->len == 0 || comparison->narrower_side >= 0;
    if (comparison->has_narrower)
        g_array_set_size(comparison->structures, 0);
    comparison->verdict = comparison->pairing.mismatch ? VERDICT_WRONG
                          : comparison->differing == 0 ? VERDICT_IDENTICAL
                          : comparison->beyond == 0    ? VERDICT_ROUNDING
                          : comparison->has_narrower   ? VERDICT_LOWER_PRECISION
                                                       : VERDICT_WRONG;
}

static double usual_tolerance(FloatFormat format)
{
    return float_ulp(format, 1) * (format >= FLOAT_F32 ? COMPARE_WIDE_ULPS : NARROW_ULPS);
}

Comparison *compare_pairing(Pairing *pairing, const CompareOptions *options, Progress *progress,
                            GError **error)
{
    g_autoptr(Comparison) comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .pairing = *pairing,
        .least_ulps = G_MAXUINT64,
        .narrower_side = -1,
        .structures = g_array_new(FALSE, FALSE, sizeof(CompareStructure)),
    };
    *pairing = (Pairing){0};
    g_array_set_clear_func(comparison->structures, structure_clear);
    const Table *shape = comparison->pairing.tables[0];
    gsize count = table_count(shape);
    if (!(comparison->differences = table_new(shape->rows, shape->columns, FLOAT_F64, error)) ||
        !(comparison->is_beyond = host_memory_alloc((double)count, _("The comparison"), error)))
        return NULL;

    comparison->format = options && options->has_format
                             ? options->format
                             : compare_guess_format(&comparison->pairing);
    comparison->tolerance = options && options->has_tolerance ? options->tolerance
                                                              : usual_tolerance(comparison->format);
    find_typical(comparison);
    for (gsize i = 0; i < count; i++) {
        if (i % ENTRIES_PER_LOOK == 0 && !progress_step(progress, (double)i / (double)count, error))
            return NULL;
        measure_entry(comparison, i);
    }
    note_shared_nans(&comparison->pairing);
    judge(comparison);
    compare_describe(comparison);
    return g_steal_pointer(&comparison);
}

Comparison *compare_arrays(const void *first, const void *second, FloatFormat format, gsize rows,
                           gsize columns, const CompareOptions *options, Progress *progress,
                           GError **error)
{
    g_return_val_if_fail(rows > 0 && columns > 0, NULL);
    CompareOptions chosen = options ? *options : (CompareOptions){0};
    if (!chosen.has_format) {
        chosen.has_format = TRUE;
        chosen.format = format;
    }
    g_auto(Pairing) pairing = {0};
    if (!pairing_init_from_arrays(&pairing, first, second, format, rows, columns, error))
        return NULL;
    return compare_pairing(&pairing, &chosen, progress, error);
}

double comparison_ulps_at(const Comparison *comparison, gsize index)
{
    double first = pairing_value(&comparison->pairing, 0, index);
    double second = pairing_value(&comparison->pairing, 1, index);
    return isfinite(first) && isfinite(second)
               ? (double)float_distance(comparison->format, first, second)
               : INFINITY;
}
