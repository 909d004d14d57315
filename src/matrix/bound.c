/* Surveys each row of A and column of B once, so that the allowance for any entry, in any model
 * of the arithmetic, takes only a few operations. */
#include "matrix/bound.h"

#include "base/parallel.h"

#include <math.h>

/* Rows or columns that a thread surveys at a time. */
#define LINES_PER_SHARE 64
/* The relative error allowed for an input that is cut into two f16 halves. */
#define MOST_LOST_BY_SPLITTING 0x1p-18

/* Room for the reference's own error, which is at most 2^-11 of any bound. */
#define REFERENCE_MARGIN (1 + 0x1p-9)

/* What matters about the finite, non-zero numbers in a row of A or a column of B. */
typedef struct {
    double smallest, largest;
    double quantum; /* the greatest power of two that divides them all */
    long double total;
} Line;

typedef struct {
    double precision_span; /* 2 to the power of the precision */
    double least, least_normal, largest;
} Range;

typedef struct {
    Range input, sum;
    gboolean narrows, flushes;
    long double relative, absolute;
} Arithmetic;

struct Bound {
    const Product *product;
    Line *rows, *columns;
    Arithmetic models[MODEL_COUNT];
};

FloatFormat model_format(ArithmeticModel model)
{
    static const FloatFormat formats[] = {[MODEL_F32] = FLOAT_F32,
                                          [MODEL_TF32] = FLOAT_TF32,
                                          [MODEL_F16] = FLOAT_F16,
                                          [MODEL_BF16] = FLOAT_BF16};
    return formats[model];
}

static double lowest_bit(double magnitude)
{
    guint64 bits, without;
    memcpy(&bits, &magnitude, sizeof bits);
    if ((bits & ((G_GUINT64_CONSTANT(1) << 52) - 1)) == 0)
        return magnitude;
    without = bits & (bits - 1);
    double rest;
    memcpy(&rest, &without, sizeof rest);
    return magnitude - rest;
}

static void line_add(Line *line, double value)
{
    double magnitude = fabs(value);
    if (magnitude == 0 || !isfinite(magnitude))
        return;
    double bit = lowest_bit(magnitude);
    line->smallest = MIN(line->smallest, magnitude);
    line->largest = MAX(line->largest, magnitude);
    line->quantum = MIN(line->quantum, bit);
    line->total += magnitude;
}

static void survey_rows(gsize share, gpointer data)
{
    const Bound *bound = data;
    const Table *a = bound->product->a;
    for (gsize row = share * LINES_PER_SHARE; row < MIN((share + 1) * LINES_PER_SHARE, a->rows);
         row++)
        for (gsize i = 0; i < a->columns; i++)
            line_add(&bound->rows[row], table_get(a, row, i));
}

static void survey_columns(gsize share, gpointer data)
{
    const Bound *bound = data;
    const Table *b = bound->product->b;
    gsize end = MIN((share + 1) * LINES_PER_SHARE, b->columns);
    for (gsize i = 0; i < b->rows; i++)
        for (gsize column = share * LINES_PER_SHARE; column < end; column++)
            line_add(&bound->columns[column], table_get(b, i, column));
}

static Line *lines_new(gsize count)
{
    Line *lines = g_new(Line, count);
    for (gsize i = 0; i < count; i++)
        lines[i] = (Line){.smallest = INFINITY, .quantum = INFINITY};
    return lines;
}

static Range range_of(FloatFormat format)
{
    const FloatTraits *traits = float_traits(format);
    return (Range){
        .precision_span = ldexp(1, traits->precision),
        .least = float_ulp(format, 0),
        .least_normal = ldexp(1, traits->min_exponent),
        .largest = traits->largest,
    };
}

static Arithmetic arithmetic_of(ArithmeticModel model, const Product *product, gboolean splits)
{
    gboolean narrows = model > MODEL_FLUSHING;
    FloatFormat input = narrows ? model_format(model) : product->type;
    FloatFormat sum = !narrows || model == MODEL_TF32 ? sum_format(input) : input;
    Arithmetic arithmetic = {
        .input = range_of(input),
        .sum = range_of(sum),
        .narrows = narrows,
        .flushes = model != MODEL_ASKED,
    };

    /* Tensor cores truncate where other hardware rounds, which doubles a step's error. */
    gboolean may_truncate = narrows || splits || input != sum;
    long double per_step = (may_truncate ? 2 : 1) / arithmetic.sum.precision_span;
    long double per_input = narrows ? 2 / arithmetic.input.precision_span : 0;
    if (splits) {
        /* Only what fits in the high half is sure to be multiplied exactly. */
        arithmetic.narrows = TRUE;
        arithmetic.input.precision_span = range_of(FLOAT_F16).precision_span;
        per_input = MOST_LOST_BY_SPLITTING;
    }
    long double growth = (long double)product->k * log1pl(per_step) + 2 * log1pl(per_input);
    arithmetic.relative = expm1l(MIN(growth, 100)) * REFERENCE_MARGIN;
    arithmetic.absolute =
        (long double)product->k * (1 + arithmetic.relative) *
        (arithmetic.flushes ? 2 * arithmetic.sum.least_normal : arithmetic.sum.least);
    return arithmetic;
}

Bound *bound_new(const Product *product, gboolean inputs_split)
{
    Bound *bound = g_new(Bound, 1);
    *bound = (Bound){
        .product = product,
        .rows = lines_new(product->m),
        .columns = lines_new(product->n),
    };
    parallel_for((product->m - 1) / LINES_PER_SHARE + 1, survey_rows, bound);
    parallel_for((product->n - 1) / LINES_PER_SHARE + 1, survey_columns, bound);
    for (ArithmeticModel model = 0; model < MODEL_COUNT; model++)
        bound->models[model] =
            arithmetic_of(model, product, inputs_split && model <= MODEL_FLUSHING);
    return bound;
}

void bound_free(Bound *bound)
{
    g_free(bound->rows);
    g_free(bound->columns);
    g_free(bound);
}

static gboolean may_vanish(const Arithmetic *arithmetic, const Line *line)
{
    return arithmetic->flushes && line->smallest < arithmetic->sum.least_normal;
}

static gboolean reads_exactly(const Arithmetic *arithmetic, const Line *line)
{
    return !may_vanish(arithmetic, line) &&
           (!arithmetic->narrows ||
            line->largest < line->quantum * arithmetic->input.precision_span);
}

long double bound_allowance(const Bound *bound, ArithmeticModel model, gsize row, gsize column,
                            long double scale)
{
    const Arithmetic *arithmetic = &bound->models[model];
    const Line *a = &bound->rows[row], *b = &bound->columns[column];
    if (scale == 0)
        return 0;
    long double quantum = (long double)a->quantum * b->quantum;
    if (scale < quantum * arithmetic->sum.precision_span &&
        quantum >= (arithmetic->flushes ? arithmetic->sum.least_normal : arithmetic->sum.least) &&
        reads_exactly(arithmetic, a) && reads_exactly(arithmetic, b))
        return 0;

    long double vanished =
        (may_vanish(arithmetic, a) ? b->total : 0) + (may_vanish(arithmetic, b) ? a->total : 0);
    return arithmetic->relative * scale + arithmetic->absolute +
           vanished * arithmetic->sum.least_normal * (1 + arithmetic->relative);
}

/* The inputs hold an infinity or a NaN, which decides the entry unless something else interferes:
 * a sum that overflows the other way, or a zero made by flushing. */
static gboolean explains_non_finite(const Arithmetic *arithmetic, const Line *a, const Line *b,
                                    long double exact, double value)
{
    if (!isnan(value))
        return value == exact;
    return isnan(exact) || may_vanish(arithmetic, a) || may_vanish(arithmetic, b) ||
           a->total * b->largest * (1 + arithmetic->relative) > arithmetic->sum.largest;
}

gboolean bound_explains(const Bound *bound, ArithmeticModel model, gsize row, gsize column,
                        const ReferenceEntry *exact, double value)
{
    const Arithmetic *arithmetic = &bound->models[model];
    const Line *a = &bound->rows[row], *b = &bound->columns[column];
    if (!isfinite(value) && MAX(a->largest, b->largest) > arithmetic->input.largest)
        return TRUE;
    if (!isfinite(exact->value))
        return explains_non_finite(arithmetic, a, b, exact->value, value);

    long double allowance = bound_allowance(bound, model, row, column, exact->scale);
    if (isfinite(value))
        return fabsl(value - exact->value) <= allowance;

    /* Some order overflows if the terms of one sign add up to more than the format holds. */
    gboolean may_rise = (exact->scale + exact->value) / 2 + allowance > arithmetic->sum.largest;
    gboolean may_fall = (exact->scale - exact->value) / 2 + allowance > arithmetic->sum.largest;
    return isnan(value) ? may_rise && may_fall : value > 0 ? may_rise : may_fall;
}
