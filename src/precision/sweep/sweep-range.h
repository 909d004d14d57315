/* A format's numbers in order, by their ordinals: 0 is zero, 1 the next up and −1 the next down. */
#pragma once

#include "precision/sweep/sweep.h"

gboolean sweep_range_init(SweepRange *range, FloatFormat format, double from, double to,
                          GError **error);

double sweep_range_value(const SweepRange *range, gint64 ordinal);

static inline guint64 sweep_range_count(const SweepRange *range, int first_bin, int end_bin)
{
    return (guint64)range->edges[end_bin] - (guint64)range->edges[first_bin];
}

/* The number `part` of the way across a bin that is not empty. */
double sweep_range_sample(const SweepRange *range, int bin, double part);
