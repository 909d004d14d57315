/* How long one side took over a product. */
#pragma once

#include <glib.h>

/* Seconds. The CPU copies nothing. */
typedef struct {
    double copy_in, kernel, copy_out;
} MatmulTimes;

static inline double matmul_times_total(MatmulTimes times)
{
    return times.copy_in + times.kernel + times.copy_out;
}

typedef gboolean (*TimedRun)(gpointer data, MatmulTimes *times, GError **error);

/* A first run pays for cold caches and unmapped pages, which would swamp a small product. So a
 * short run is repeated, and each time is the median of the later ones. With `times` NULL it runs
 * once. */
gboolean matmul_times_measure(TimedRun run, gpointer data, MatmulTimes *times, GError **error);

/* Adds to `count` times that are in order. */
void insert_sorted(double *sorted, guint count, double value);
