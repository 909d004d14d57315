/* Adds up one entry in a given order, rounding as that order would, and puts an order into
 * words. */
#include "matrix/sum-order.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

static float flushed(SumOrder order, float value)
{
    return order.flushes && fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

static double add_term(SumOrder order, FloatFormat format, double a, double b, double sum)
{
    if (format == FLOAT_F64)
        return order.fused ? fma(a, b, sum) : a * b + sum;
    float left = flushed(order, (float)(order.tf32 ? float_round(FLOAT_TF32, a) : a));
    float right = flushed(order, (float)(order.tf32 ? float_round(FLOAT_TF32, b) : b));
    return flushed(order, order.fused ? fmaf(left, right, (float)sum)
                                      : flushed(order, left * right) + (float)sum);
}

static double add_sums(SumOrder order, FloatFormat format, double first, double second)
{
    return format == FLOAT_F64 ? first + second : flushed(order, (float)first + (float)second);
}

double sum_order_replay(SumOrder order, const Product *product, gsize row, gsize column,
                        double *partials)
{
    FloatFormat format = sum_format(product->type);
    guint lanes = MAX(order.lanes, 1);
    double sums[SUM_MAX_LANES];
    memset(sums, 0, lanes * sizeof *sums);
    for (gsize step = 0; step < product->k; step++) {
        gsize k = order.reversed ? product->k - 1 - step : step;
        double *sum = &sums[step & (lanes - 1)];
        *sum = add_term(order, format, table_get(product->a, row, k),
                        table_get(product->b, k, column), *sum);
        if (partials)
            partials[k] = *sum;
    }
    for (guint distance = lanes / 2; distance > 0; distance /= 2)
        for (guint lane = 0; lane < distance; lane++)
            sums[lane] = add_sums(order, format, sums[lane], sums[lane + distance]);
    return sums[0];
}

gboolean sum_order_same_sequence(SumOrder first, SumOrder second)
{
    return first.reversed == second.reversed && first.lanes == second.lanes;
}

char *sum_order_describe(SumOrder order)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    /* Translators: these are joined by commas, and follow "as by adding". */
    g_autofree char *in_lanes = g_strdup_printf(_("in %u interleaved sums"), order.lanes);
    g_strv_builder_add(parts, order.lanes      ? in_lanes
                              : order.reversed ? _("last to first")
                                               : _("first to last"));
    g_strv_builder_add(parts, order.fused ? _("with FMA") : _("without FMA"));
    if (order.flushes)
        g_strv_builder_add(parts, _("flushing to zero"));
    if (order.tf32)
        g_strv_builder_add(parts, _("inputs rounded to TF32"));
    g_auto(GStrv) list = g_strv_builder_end(parts);
    return g_strjoinv(", ", list);
}
