/* Draws a bar for each rung's speed, on the screen or into a file. */
#include "matrices/benchmark/ladder-chart.h"

#include "base/number.h"
#include "palette.h"
#include "plot/export.h"

#include <glib/gi18n.h>

/* In pixels. */
#define MARGIN 12
#define TALLEST_ROW 34
#define LEAST_ROW 20

/* The title, and a heading for each of the two types. */
#define HEADING_ROWS 3

struct _LadderChart {
    GtkDrawingArea parent_instance;
    const Ladder *ladder;
};

G_DEFINE_FINAL_TYPE(LadderChart, ladder_chart, GTK_TYPE_DRAWING_AREA)

typedef struct {
    cairo_t *cr;
    PangoLayout *text;
    double middle, row_height; /* of the row being drawn */
    double bar_left, bar_width, rate_right, right;
} Pen;

static double width_of(const Pen *pen, const char *text)
{
    int width;
    pango_layout_set_width(pen->text, -1);
    pango_layout_set_text(pen->text, text, -1);
    pango_layout_get_pixel_size(pen->text, &width, NULL);
    return width;
}

static void write_from(const Pen *pen, const char *text, double left, Color color)
{
    int height;
    pango_layout_set_text(pen->text, text, -1);
    pango_layout_set_width(pen->text, (int)MAX(pen->right - left + 1, 1) * PANGO_SCALE);
    pango_layout_get_pixel_size(pen->text, NULL, &height);
    palette_use(pen->cr, color, 1);
    cairo_move_to(pen->cr, left, (int)(pen->middle - height / 2.0));
    pango_cairo_show_layout(pen->cr, pen->text);
}

static void write_up_to(const Pen *pen, const char *text, double right, Color color)
{
    write_from(pen, text, right - width_of(pen, text), color);
}

static const LadderRow *row_at(const Ladder *ladder, guint index)
{
    return &g_array_index(ladder->rows, LadderRow, index);
}

static const char *row_name(const LadderRow *row)
{
    return row->entrant == ENTRANT_OWN        ? _("your kernel")
           : row->entrant == ENTRANT_OPENBLAS ? _("openblas (CPU)")
                                              : row->name;
}

static double greatest_rate(const Ladder *ladder, FloatFormat type)
{
    double greatest = 1;
    for (guint i = 0; i < ladder->rows->len; i++)
        if (row_at(ladder, i)->type == type)
            greatest = MAX(greatest, ladder_row_rate(row_at(ladder, i), FALSE));
    return greatest;
}

static void draw_heading(Pen *pen, FloatFormat type)
{
    write_from(pen, float_traits(type)->name, MARGIN, COLOR_DIM_TEXT);
    write_up_to(pen, _("Speed"), pen->rate_right, COLOR_DIM_TEXT);
    write_up_to(pen, _("Error"), pen->right, COLOR_DIM_TEXT);
    palette_use(pen->cr, COLOR_LINE, 1);
    cairo_rectangle(pen->cr, MARGIN, (int)(pen->middle + pen->row_height / 2) - 2,
                    pen->right - MARGIN, 1);
    cairo_fill(pen->cr);
    pen->middle += pen->row_height;
}

static void draw_row(Pen *pen, const LadderRow *row, double full_scale)
{
    static const Color colors[] = {[ENTRANT_RUNG] = COLOR_GPU,
                                   [ENTRANT_CUBLAS] = COLOR_DIM_TEXT,
                                   [ENTRANT_OPENBLAS] = COLOR_CPU,
                                   [ENTRANT_OWN] = COLOR_EXTRA};
    write_from(pen, row_name(row), MARGIN, COLOR_TEXT);
    if (row->obstacle) {
        write_from(pen, row->obstacle, pen->bar_left, COLOR_DIM_TEXT);
    } else {
        double rate = ladder_row_rate(row, FALSE), height = (int)(pen->row_height * 0.55);
        palette_use(pen->cr, colors[row->entrant], 1);
        cairo_rectangle(pen->cr, pen->bar_left, (int)(pen->middle - height / 2),
                        MAX(pen->bar_width * rate / full_scale, 2), height);
        cairo_fill(pen->cr);
        g_autofree char *speed = ladder_format_rate(rate);
        write_up_to(pen, speed, pen->rate_right, COLOR_TEXT);
        write_up_to(pen, NUMBER_DIGITS(2, row->rung.error), pen->right, COLOR_TEXT);
    }
    pen->middle += pen->row_height;
}

static void draw_chart(GtkWidget *widget, cairo_t *cr, int width, int height)
{
    const Ladder *ladder = LADDER_CHART(widget)->ladder;
    if (!ladder)
        return;
    g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(widget, NULL);
    pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_END);
    Pen pen = {.cr = cr, .text = text, .right = width - MARGIN};
    pen.row_height =
        MIN((height - MARGIN) / (double)(ladder->rows->len + HEADING_ROWS), TALLEST_ROW);
    pen.middle = (MARGIN + pen.row_height) / 2;
    for (guint i = 0; i < ladder->rows->len; i++) {
        double name_width = width_of(&pen, row_name(row_at(ladder, i)));
        pen.bar_left = MAX(pen.bar_left, name_width + 2 * MARGIN);
    }
    pen.rate_right = pen.right - width_of(&pen, "8.8e-088") - MARGIN;
    pen.bar_width = MAX(pen.rate_right - width_of(&pen, "88.88 GFLOP/s") - pen.bar_left, 2);

    g_autofree char *title = g_strdup_printf(_("%s, %zu×%zu, without copies"), ladder->device->name,
                                             ladder->side, ladder->side);
    write_from(&pen, title, MARGIN, COLOR_TEXT);
    pen.middle += pen.row_height;
    for (guint i = 0; i < ladder->rows->len; i++) {
        const LadderRow *row = row_at(ladder, i);
        if (i == 0 || row->type != row_at(ladder, i - 1)->type)
            draw_heading(&pen, row->type);
        draw_row(&pen, row, greatest_rate(ladder, row->type));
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

void ladder_chart_show(LadderChart *self, const Ladder *ladder)
{
    self->ladder = ladder;
    g_autoptr(GString) summary = g_string_new(NULL);
    for (guint i = 0; ladder && i < ladder->rows->len; i++) {
        const LadderRow *row = row_at(ladder, i);
        g_autofree char *speed = ladder_format_rate(ladder_row_rate(row, FALSE));
        g_autofree char *figures =
            g_strdup_printf(_("%s, error %s."), speed, NUMBER_DIGITS(2, row->rung.error));
        g_string_append_printf(summary, "%s, %s: %s\n", row_name(row),
                               float_traits(row->type)->name,
                               row->obstacle ? row->obstacle : figures);
    }
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   summary->str, -1);
    gtk_drawing_area_set_content_height(
        GTK_DRAWING_AREA(self), ladder ? (int)(ladder->rows->len + HEADING_ROWS) * LEAST_ROW : 0);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void ladder_chart_class_init(LadderChartClass *klass)
{
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void ladder_chart_init(LadderChart *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "numeric");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Speed of Each Kernel"), -1);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    palette_watch(GTK_WIDGET(self));
}
