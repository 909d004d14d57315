/* Draws a bar for each rung's speed, or else its counts, on the screen or into a file. */
#include "matrices/benchmark/ladder-chart.h"

#include "base/number.h"
#include "matrices/benchmark/chart-pen.h"
#include "matrices/benchmark/traffic-chart.h"
#include "plot/export.h"

#include <glib/gi18n.h>

/* In lines of text. */
#define TALLEST_ROW 1.9
#define LEAST_ROW 1.1

/* The title, and a heading for each of the two types. */
#define HEADING_ROWS 3

struct _LadderChart {
    GtkDrawingArea parent_instance;
    const Ladder *ladder;
};

G_DEFINE_FINAL_TYPE(LadderChart, ladder_chart, GTK_TYPE_DRAWING_AREA)

typedef struct {
    double bar_left, bar_width, rate_right;
} Columns;

static double greatest_rate(const Ladder *ladder, FloatFormat type)
{
    double greatest = 1;
    for (guint i = 0; i < ladder->rows->len; i++)
        if (chart_row_at(ladder, i)->type == type)
            greatest = MAX(greatest, ladder_row_rate(chart_row_at(ladder, i), FALSE));
    return greatest;
}

static void draw_heading(ChartPen *pen, Columns columns, FloatFormat type)
{
    chart_pen_write_from(pen, float_traits(type)->name, CHART_MARGIN, COLOR_DIM_TEXT);
    chart_pen_write_up_to(pen, _("Speed"), columns.rate_right, COLOR_DIM_TEXT);
    chart_pen_write_up_to(pen, _("Error"), pen->right, COLOR_DIM_TEXT);
    chart_pen_rule(pen);
    pen->middle += pen->row_height;
}

static void draw_row(ChartPen *pen, Columns columns, const LadderRow *row, double full_scale)
{
    static const Color colors[] = {[ENTRANT_RUNG] = COLOR_GPU,
                                   [ENTRANT_CUBLAS] = COLOR_DIM_TEXT,
                                   [ENTRANT_OPENBLAS] = COLOR_CPU,
                                   [ENTRANT_OWN] = COLOR_EXTRA};
    chart_pen_write_from(pen, chart_row_name(row), CHART_MARGIN, COLOR_TEXT);
    if (row->obstacle) {
        chart_pen_write_from(pen, row->obstacle, columns.bar_left, COLOR_DIM_TEXT);
    } else {
        double rate = ladder_row_rate(row, FALSE), height = (int)(pen->row_height * 0.55);
        palette_use(pen->cr, colors[row->entrant], 1);
        cairo_rectangle(pen->cr, columns.bar_left, (int)(pen->middle - height / 2),
                        MAX(columns.bar_width * rate / full_scale, 2), height);
        cairo_fill(pen->cr);
        g_autofree char *speed = ladder_format_rate(rate);
        chart_pen_write_up_to(pen, speed, columns.rate_right, COLOR_TEXT);
        chart_pen_write_up_to(pen, NUMBER_DIGITS(2, row->rung.error), pen->right, COLOR_TEXT);
    }
    pen->middle += pen->row_height;
}

static void draw_placeholder(ChartPen *pen, int width, int height)
{
    const char *words = _("The chart appears once every kernel has run.");
    double left = (width - chart_pen_measure(pen, words)) / 2;
    pen->middle = height / 2.0;
    chart_pen_write_from(pen, words, MAX(left, CHART_MARGIN), COLOR_DIM_TEXT);
}

static void draw_chart(GtkWidget *widget, cairo_t *cr, int width, int height)
{
    const Ladder *ladder = LADDER_CHART(widget)->ladder;
    g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(widget, NULL);
    pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_END);
    ChartPen pen = {.cr = cr, .text = text, .right = width - CHART_MARGIN};
    if (!ladder) {
        draw_placeholder(&pen, width, height);
        return;
    }
    if (ladder_is_of_counts(ladder)) {
        traffic_chart_draw(&pen, ladder, height, chart_line_height(widget));
        return;
    }
    Columns columns = {0};
    pen.row_height = MIN((height - CHART_MARGIN) / (double)(ladder->rows->len + HEADING_ROWS),
                         TALLEST_ROW * chart_line_height(widget));
    pen.middle = (CHART_MARGIN + pen.row_height) / 2;
    for (guint i = 0; i < ladder->rows->len; i++) {
        double name_width = chart_pen_measure(&pen, chart_row_name(chart_row_at(ladder, i)));
        columns.bar_left = MAX(columns.bar_left, name_width + 2 * CHART_MARGIN);
    }
    columns.rate_right = pen.right - chart_pen_measure(&pen, "8.8e-088") - CHART_MARGIN;
    columns.bar_width =
        MAX(columns.rate_right - chart_pen_measure(&pen, "88.88 GFLOP/s") - columns.bar_left, 2);

    g_autofree char *title = g_strdup_printf(_("%s, %zu×%zu, without copies"), ladder->device->name,
                                             ladder->side, ladder->side);
    chart_pen_write_from(&pen, title, CHART_MARGIN, COLOR_TEXT);
    pen.middle += pen.row_height;
    for (guint i = 0; i < ladder->rows->len; i++) {
        const LadderRow *row = chart_row_at(ladder, i);
        if (i == 0 || row->type != chart_row_at(ladder, i - 1)->type)
            draw_heading(&pen, columns, row->type);
        draw_row(&pen, columns, row, greatest_rate(ladder, row->type));
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
    draw_chart(GTK_WIDGET(area), cr, width, height);
}

void ladder_chart_export(LadderChart *self)
{
    export_view(GTK_WIDGET(self), "ladder", draw_chart);
}

static char *describe_speed(const LadderRow *row)
{
    g_autofree char *speed = ladder_format_rate(ladder_row_rate(row, FALSE));
    return g_strdup_printf(_("%s, error %s."), speed, NUMBER_DIGITS(2, row->rung.error));
}

void ladder_chart_show(LadderChart *self, const Ladder *ladder)
{
    self->ladder = ladder;
    gboolean is_of_counts = ladder && ladder_is_of_counts(ladder);
    g_autoptr(GString) summary = g_string_new(NULL);
    for (guint i = 0; ladder && i < ladder->rows->len; i++) {
        const LadderRow *row = chart_row_at(ladder, i);
        g_autofree char *figures = is_of_counts ? traffic_chart_describe(row) : describe_speed(row);
        g_string_append_printf(summary, "%s, %s: %s\n", chart_row_name(row),
                               float_traits(row->type)->name,
                               row->obstacle ? row->obstacle : figures);
    }
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   is_of_counts ? _("Each Kernel’s Use of Memory")
                                                : _("Speed of Each Kernel"),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, summary->str, -1);
    gtk_widget_queue_resize(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
    const Ladder *ladder = LADDER_CHART(widget)->ladder;
    double lines = 0;
    if (ladder && orientation == GTK_ORIENTATION_VERTICAL)
        lines = ladder_is_of_counts(ladder) ? traffic_chart_least_lines(ladder)
                                            : (ladder->rows->len + HEADING_ROWS) * LEAST_ROW;
    *minimum = *natural = (int)(lines * chart_line_height(widget));
}

static void ladder_chart_class_init(LadderChartClass *klass)
{
    GTK_WIDGET_CLASS(klass)->measure = measure;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void ladder_chart_init(LadderChart *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "numeric");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    palette_watch(GTK_WIDGET(self));
}
