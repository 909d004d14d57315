/* The clock that the CPU's work is timed by. */
#pragma once

#include <time.h>

/* Seconds on a steady clock. GLib's counts whole microseconds, too coarse for a 3×3 product. */
static inline double stopwatch_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
