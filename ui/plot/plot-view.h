/* The widget that shows a plot. */
#pragma once

#include "plot/plot.h"

#include <adwaita.h>

/* Shows a Plot in a frame, with hover values and a button that exports it. Dragging across it,
 * the wheel and + and − zoom the x axis, and 0 zooms out; arrow keys go from point to point.
 *
 * "activated" (guint series, guint index): a point was clicked, or Enter was pressed on it.
 * "zoomed" (double from, double to): the x axis now shows these values. */
#define PLOT_TYPE_VIEW (plot_view_get_type())
G_DECLARE_FINAL_TYPE(PlotView, plot_view, PLOT, VIEW, AdwBin)

/* `label` is the accessible name, and `file_stem` begins the name of an exported image. */
PlotView *plot_view_new(const char *label, const char *file_stem);

/* Takes `plot`, and shows all of it. NULL leaves the frame empty. */
void plot_view_set_plot(PlotView *self, Plot *plot);

/* Takes a plot of the range now in view, in more detail. Zooming out still goes to the whole. */
void plot_view_refine(PlotView *self, Plot *plot);

const Plot *plot_view_get_plot(PlotView *self);
void plot_view_export(PlotView *self);
