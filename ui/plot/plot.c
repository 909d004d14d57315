/* A plot as plain data: its axes and its series. */
#include "plot/plot-axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define VALUE_DIGITS 6

static const char *keep(Plot *plot, const char *text)
{
    return text ? g_string_chunk_insert(plot->strings, text) : NULL;
}

static PlotAxis keep_axis(Plot *plot, PlotAxis axis)
{
    axis.title = keep(plot, axis.title);
    axis.unit = keep(plot, axis.unit);
    axis.categories = (const char *const *)g_strdupv((char **)axis.categories);
    return axis;
}

static void series_free(gpointer data)
{
    PlotSeries *series = data;
    g_array_unref(series->points);
    g_free(series);
}

Plot *plot_new(const char *title, PlotAxis x, PlotAxis y)
{
    Plot *plot = g_new(Plot, 1);
    plot->strings = g_string_chunk_new(1024);
    plot->series = g_ptr_array_new_with_free_func(series_free);
    plot->title = keep(plot, title);
    plot->x = keep_axis(plot, x);
    plot->y = keep_axis(plot, y);
    return plot;
}

void plot_add_series(Plot *plot, const char *name, PlotStyle style, Color color)
{
    PlotSeries series = {keep(plot, name), style, color,
                         g_array_new(FALSE, FALSE, sizeof(PlotPoint))};
    g_ptr_array_add(plot->series, g_memdup2(&series, sizeof series));
}

void plot_add_point(Plot *plot, PlotPoint point)
{
    point.label = keep(plot, point.label);
    point.note = keep(plot, point.note);
    g_array_append_val(plot_series(plot, plot->series->len - 1)->points, point);
}

void plot_free(Plot *plot)
{
    if (!plot)
        return;
    g_strfreev((char **)plot->x.categories);
    g_strfreev((char **)plot->y.categories);
    g_ptr_array_unref(plot->series);
    g_string_chunk_free(plot->strings);
    g_free(plot);
}

static void append_value(GString *text, const PlotAxis *axis, double value)
{
    g_autofree char *number = plot_axis_text(axis, value, VALUE_DIGITS);
    g_autofree char *caption = plot_axis_caption(axis);
    g_string_append_printf(text, "\n%s: %s", caption, number);
}

char *plot_describe_point(const Plot *plot, guint series, guint index)
{
    const PlotPoint *point = plot_point(plot, series, index);
    GString *text = g_string_new(plot_series(plot, series)->name);
    if (point->label)
        g_string_append_printf(text, " · %s", point->label);
    append_value(text, &plot->x, point->x);
    append_value(text, &plot->y, point->y);
    if (point->note)
        g_string_append_printf(text, "\n%s", point->note);
    return g_string_free(text, FALSE);
}

char *plot_describe(const Plot *plot)
{
    GString *text = g_string_new(plot->title);
    for (guint s = 0; s < plot->series->len; s++) {
        const PlotPoint *highest = NULL;
        for (guint i = 0; i < plot_series(plot, s)->points->len; i++)
            if (plot_point(plot, s, i)->y > (highest ? highest->y : -INFINITY))
                highest = plot_point(plot, s, i);
        if (!highest)
            continue;
        g_autofree char *x = plot_axis_text(&plot->x, highest->x, VALUE_DIGITS);
        g_autofree char *y = plot_axis_text(&plot->y, highest->y, VALUE_DIGITS);
        g_string_append_c(text, '\n');
        /* Translators: a series of a plot, its highest value, and where that is. */
        g_string_append_printf(text, _("%s is highest, %s, at %s."), plot_series(plot, s)->name, y,
                               x);
    }
    return g_string_free(text, FALSE);
}
