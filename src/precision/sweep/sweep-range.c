/* Cuts a range of numbers into the bins of a plot, on a linear or a logarithmic axis. */
#include "precision/sweep/sweep-range.h"

#include "base/errors.h"
#include "base/number.h"
#include "precision/expression/operation.h"

#include <glib/gi18n.h>

/* A range gets a logarithmic axis from this ratio of its ends on, or, if it holds zero, from this
 * size on. */
#define WIDE_RATIO 1e3
#define WIDE_SIZE 1e4

gboolean sweep_parse_end(const char *text, double otherwise, double *end, GError **error)
{
    *end = otherwise;
    if (!text || span_trim(span_of(text)).length == 0 ||
        (number_parse(span_of(text), FALSE, end) && !isnan(*end)))
        return TRUE;
    g_autoptr(Expression) expression = expression_parse(text, NULL, FALSE, NULL, NULL);
    g_autoptr(Exact) exact = expression ? exact_new(expression) : NULL;
    *end = exact ? exact_nearest(exact_settle_at(exact, 0, TYPE_F64)) : NAN;
    g_autofree char *quoted = span_quote(span_of(text));
    return !isnan(*end) ||
           fail(error, LOCKSTEP_ERROR_INPUT,
                _("The end of the range %s is not a number, such as -1.5 or 2*pi."), quoted);
}

/* printf's %a would take its point from the locale. */
char *sweep_exact_argument(double x)
{
    if (x == 0)
        return g_strdup("0");
    int exponent = ilogb(x);
    g_autofree char *digits = g_strdup_printf("%013" G_GINT64_MODIFIER "x",
                                              (guint64)ldexp(ldexp(fabs(x), -exponent) - 1, 52));
    int length = (int)strlen(digits);
    while (length > 0 && digits[length - 1] == '0')
        length--;
    return g_strdup_printf("%s0x1%s%.*sp%+d", x < 0 ? "-" : "", length ? "." : "", length, digits,
                           exponent);
}

static gint64 ordinal_of(const SweepRange *range, double value)
{
    gint64 size = (gint64)float_bits(range->format, fabs(value));
    return value < 0 ? -size : size;
}

double sweep_range_value(const SweepRange *range, gint64 ordinal)
{
    double size = float_from_bits(range->format, ABS(ordinal));
    return ordinal < 0 ? -size : size;
}

static double place_of(const SweepRange *range, double value)
{
    double size = fabs(value), within = range->linear_within;
    if (!range->is_logarithmic)
        return value;
    return within == 0
               ? log10(value)
               : copysign(size < within ? size / within : 1 + log10(size) - log10(within), value);
}

static double value_at(const SweepRange *range, double part)
{
    double place = (1 - part) * place_of(range, range->from) + part * place_of(range, range->to);
    double size = fabs(place), within = range->linear_within;
    double value = !range->is_logarithmic ? place
                   : within == 0          ? exp10(place)
                   : size < 1             ? place * within
                                          : copysign(exp10(size - 1 + log10(within)), place);
    return CLAMP(value, range->from, range->to);
}

gboolean sweep_range_init(SweepRange *range, FloatFormat format, double from, double to,
                          GError **error)
{
    const FloatTraits *traits = float_traits(format);
    if (from > to)
        return fail(error, LOCKSTEP_ERROR_INPUT, _("The range runs backwards, from %s down to %s."),
                    NUMBER_DIGITS(9, from), NUMBER_DIGITS(9, to));
    if (float_round(format, from) > traits->largest || float_round(format, to) < -traits->largest)
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("The range lies beyond the largest %s, which is %s."),
                    type_name((ValueType)format), NUMBER_DIGITS(5, traits->largest));
    from = float_round(format, fmax(from, -traits->largest));
    to = float_round(format, fmin(to, traits->largest));
    double small = fmin(fabs(from), fabs(to)), large = fmax(fabs(from), fabs(to));
    gboolean holds_zero = from <= 0 && to >= 0;
    *range = (SweepRange){.format = format,
                          .from = from,
                          .to = to,
                          .is_logarithmic =
                              holds_zero ? large >= WIDE_SIZE : large / small >= WIDE_RATIO};
    if (range->is_logarithmic && from <= 0)
        range->linear_within = holds_zero ? fmax(1 / large, ldexp(1, traits->min_exponent)) : small;

    for (int bin = 0; bin < SWEEP_BINS; bin++)
        range->edges[bin] = bin ? MAX(ordinal_of(range, value_at(range, (double)bin / SWEEP_BINS)),
                                      range->edges[bin - 1])
                                : ordinal_of(range, from);
    range->edges[SWEEP_BINS] = ordinal_of(range, to) + 1;
    return TRUE;
}

double sweep_range_sample(const SweepRange *range, int bin, double part)
{
    gint64 ordinal = ordinal_of(range, value_at(range, (bin + part) / SWEEP_BINS));
    return sweep_range_value(range, CLAMP(ordinal, range->edges[bin], range->edges[bin + 1] - 1));
}
