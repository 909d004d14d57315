/* The arithmetic of an axis. A place is a value after the axis's scale, so places are even. */
#pragma once

#include "plot/plot.h"

typedef struct {
    double from, to; /* places */
} PlotSpan;

double plot_axis_place(const PlotAxis *axis, double value);
double plot_axis_value(const PlotAxis *axis, double place);

#define PLOT_MAX_TICKS 64

/* Round values within the span, about `wanted` of them. Returns how many, and the significant
 * digits that tell them apart. */
int plot_axis_ticks(const PlotAxis *axis, PlotSpan span, int wanted, double *ticks, int *digits);

char *plot_axis_text(const PlotAxis *axis, double value, int digits);

/* The title with its unit. */
char *plot_axis_caption(const PlotAxis *axis);
