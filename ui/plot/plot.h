/* What a plot shows. Build one, and hand it to a PlotView. */
#pragma once

#include "palette.h"

typedef enum {
    PLOT_LINEAR,
    PLOT_LOG,
    PLOT_SIGNED_LOG, /* logarithmic on both sides of a linear stretch round zero */
} PlotScale;

typedef struct {
    const char *title;
    const char *unit; /* or NULL. Seconds, "s", are written as 10 µs and the like. */
    PlotScale scale;
    double linear_within;          /* for PLOT_SIGNED_LOG */
    double from, to;               /* if they are equal, the axis fits the points */
    const char *const *categories; /* ends with NULL, and names the places 0, 1, 2…; or NULL */
    gboolean is_count;             /* only whole numbers are marked */
} PlotAxis;

typedef enum { PLOT_LINE, PLOT_POINTS, PLOT_BARS } PlotStyle;

typedef struct {
    double x, y;
    const char *label; /* drawn beside the point, or NULL */
    const char *note;  /* added to its hover values, or NULL */
} PlotPoint;

typedef struct {
    const char *name;
    PlotStyle style;
    Color color;
    GArray *points; /* of PlotPoint. A line's are in order of x, and a NaN y breaks it. */
} PlotSeries;

typedef struct {
    const char *title;
    PlotAxis x, y;
    GPtrArray *series;
    GStringChunk *strings;
} Plot;

/* These copy every string that they are given. */
Plot *plot_new(const char *title, PlotAxis x, PlotAxis y);
void plot_add_series(Plot *plot, const char *name, PlotStyle style, Color color);

/* Adds to the latest series. An infinite y is drawn as a cross at the top. Bars are 1 apart. */
void plot_add_point(Plot *plot, PlotPoint point);

void plot_free(Plot *plot);

static inline const PlotSeries *plot_series(const Plot *plot, guint series)
{
    return plot->series->pdata[series];
}

static inline const PlotPoint *plot_point(const Plot *plot, guint series, guint index)
{
    return &g_array_index(plot_series(plot, series)->points, PlotPoint, index);
}

/* A point's series, values and note, a line each. */
char *plot_describe_point(const Plot *plot, guint series, guint index);

/* A summary for those who cannot see it. */
char *plot_describe(const Plot *plot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)
