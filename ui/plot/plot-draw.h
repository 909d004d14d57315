/* Lays a plot out and draws it, on the screen or into a file. */
#pragma once

#include "plot/plot-axis.h"

typedef struct {
    const Plot *plot;
    PlotSpan x, y;
    double left, top, right, bottom; /* the area within the axes */
    int width, height;
    int spare_right; /* room that the heading leaves for buttons */
    PangoLayout *text;
} PlotFrame;

/* The span that shows all of the plot. */
PlotSpan plot_whole_span(const Plot *plot);

/* The y axis fits the points within `x`. `text` is borrowed, and its content is overwritten. */
PlotFrame plot_frame(const Plot *plot, PlotSpan x, PangoLayout *text, int width, int height);

/* FALSE if the point is not in view. */
gboolean plot_frame_locate(const PlotFrame *frame, guint series, guint index, double *x, double *y);

double plot_frame_place_at(const PlotFrame *frame, double x);

void plot_draw(const PlotFrame *frame, cairo_t *cr);

/* Rings a point and writes its values beside it. */
void plot_draw_values(const PlotFrame *frame, cairo_t *cr, guint series, guint index);
