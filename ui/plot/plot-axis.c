/* Maps values on to an axis, and chooses its ticks. */
#include "plot/plot-axis.h"

#include "base/number.h"

#include <math.h>

double plot_axis_place(const PlotAxis *axis, double value)
{
    if (axis->scale == PLOT_LINEAR)
        return value / 4; /* so that the widest span's length is still a double */
    if (axis->scale == PLOT_LOG)
        return log10(value);
    double size = fabs(value), within = axis->linear_within;
    return copysign(size < within ? size / within : 1 + log10(size) - log10(within), value);
}

double plot_axis_value(const PlotAxis *axis, double place)
{
    double size = fabs(place), within = axis->linear_within;
    double value = axis->scale == PLOT_LINEAR ? place * 4
                   : axis->scale == PLOT_LOG  ? exp10(place)
                   : size < 1                 ? place * within
                                              : copysign(exp10(size - 1 + log10(within)), place);
    return CLAMP(value, -G_MAXDOUBLE, G_MAXDOUBLE);
}

/* The least of 1, 2, 5, 10, 20… that is at least `least`. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least))), ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static int even_ticks(const PlotAxis *axis, double from, double to, int wanted, double *ticks,
                      int *digits)
{
    double step = round_step(to / wanted - from / wanted);
    if (axis->is_count || axis->categories)
        step = axis->categories ? fmax(ceil((to - from - 0.5) / wanted), 1) : fmax(step, 1);
    double needed = ceil(log10(fmax(fabs(from), fabs(to)) / step)) + 1;
    *digits = (int)fmin(fmax(needed, 6), 17);
    int count = 0;
    double first = ceil(from / step);
    for (; count < PLOT_MAX_TICKS && (first + count) * step <= to; count++)
        ticks[count] = (first + count) * step + 0.0;
    return count;
}

static int power_ticks(const PlotAxis *axis, PlotSpan span, int wanted, double *ticks)
{
    int step = (int)round_step(fmax((span.to - span.from) / wanted, 1)), count = 0;
    gboolean has_zero = axis->scale == PLOT_SIGNED_LOG;
    if (has_zero && span.from <= 0 && span.to >= 0)
        ticks[count++] = 0;
    for (int sign = has_zero ? -1 : 1; sign <= 1; sign += 2) {
        for (int power = -320 / step * step; power <= 308; power += step) {
            double value = sign * pow(10, power), place = plot_axis_place(axis, value);
            if (place >= span.from && place <= span.to && count < PLOT_MAX_TICKS &&
                (!has_zero || fabs(place) >= 0.9 * step))
                ticks[count++] = value;
        }
    }
    return count;
}

/* For a span too short for powers alone, on which even steps would crowd at one end. */
static int one_two_five_ticks(PlotSpan span, int wanted, double *ticks)
{
    static const double fine[] = {1, 2, 5, 0}, coarse[] = {1, 3, 0};
    const double *factors = 3 * (span.to - span.from) <= wanted ? fine : coarse;
    int count = 0;
    for (int power = (int)floor(span.from); power <= span.to; power++)
        for (const double *factor = factors; *factor; factor++)
            if (power + log10(*factor) >= span.from && power + log10(*factor) <= span.to)
                ticks[count++] = *factor * pow(10, power);
    return count;
}

int plot_axis_ticks(const PlotAxis *axis, PlotSpan span, int wanted, double *ticks, int *digits)
{
    wanted = CLAMP(wanted, 2, PLOT_MAX_TICKS / 2);
    *digits = 4;
    if (axis->scale != PLOT_LINEAR && span.to - span.from >= 2)
        return power_ticks(axis, span, wanted, ticks);
    if (axis->scale == PLOT_LOG && span.to - span.from >= 0.8)
        return one_two_five_ticks(span, wanted, ticks);
    return even_ticks(axis, plot_axis_value(axis, span.from), plot_axis_value(axis, span.to),
                      axis->scale == PLOT_LINEAR ? wanted : MIN(wanted, 4), ticks, digits);
}

static gboolean is_time(const PlotAxis *axis)
{
    return g_strcmp0(axis->unit, "s") == 0;
}

char *plot_axis_text(const PlotAxis *axis, double value, int digits)
{
    if (axis->categories) {
        gboolean named = value >= 0 && value < g_strv_length((char **)axis->categories);
        return g_strdup(named ? axis->categories[(int)value] : "");
    }
    if (is_time(axis)) {
        static const char *const units[] = {"s", "ms", "µs", "ns"};
        gsize unit = 0;
        for (; unit + 1 < G_N_ELEMENTS(units) && value != 0 && fabs(value) < 0.9999; unit++)
            value *= 1000;
        return g_strdup_printf("%s %s", NUMBER_DIGITS(MIN(digits, 4), value), units[unit]);
    }
    if (isinf(value))
        return g_strdup(value > 0 ? "∞" : "−∞");
    /* "1e+06" becomes "1e6". */
    gboolean in_full = axis->is_count && digits > 4 && fabs(value) < 1e15;
    char *text = g_strdup(NUMBER_DIGITS(in_full ? 15 : digits, value)),
         *exponent = strchr(text, 'e');
    if (exponent)
        g_snprintf(exponent, strlen(exponent) + 1, "e%d",
                   (int)g_ascii_strtoll(exponent + 1, NULL, 10));
    return text;
}

char *plot_axis_caption(const PlotAxis *axis)
{
    return axis->unit && !is_time(axis) ? g_strdup_printf("%s (%s)", axis->title, axis->unit)
                                        : g_strdup(axis->title);
}
