/* Keeps a bounded number of points, and draws them as a line with a tooltip. */
#include "life/life-plot.h"

#include "base/text.h"
#include "palette.h"

#include <glib/gi18n.h>

#define POINTS 160
#define MARGIN 3

typedef struct {
    guint64 generation, population;
} Point;

struct _LifePlot {
    GtkDrawingArea parent_instance;
    Point points[POINTS];
    int count;
};

G_DEFINE_FINAL_TYPE(LifePlot, life_plot, GTK_TYPE_DRAWING_AREA)

static void find_range(const LifePlot *self, guint64 *least, guint64 *most)
{
    *least = G_MAXUINT64;
    *most = 0;
    for (int i = 0; i < self->count; i++) {
        *least = MIN(*least, self->points[i].population);
        *most = MAX(*most, self->points[i].population);
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
    LifePlot *self = LIFE_PLOT(area);
    if (self->count == 0)
        return;
    guint64 least, most, first = self->points[0].generation;
    find_range(self, &least, &most);
    double span = (double)(self->points[self->count - 1].generation - first);
    double x = 0, y = 0;
    for (const Point *point = self->points; point < self->points + self->count; point++) {
        double across = span > 0 ? (double)(point->generation - first) / span : 1;
        double up =
            most > least ? (double)(point->population - least) / (double)(most - least) : 0.5;
        x = MARGIN + across * (width - 2 * MARGIN);
        y = height - MARGIN - up * (height - 2 * MARGIN);
        if (point == self->points)
            cairo_move_to(cr, MARGIN, y);
        cairo_line_to(cr, x, y);
    }
    palette_use(cr, COLOR_ACCENT, 1);
    cairo_set_line_width(cr, 1.25);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke_preserve(cr);
    cairo_line_to(cr, x, height);
    cairo_line_to(cr, MARGIN, height);
    palette_use(cr, COLOR_ACCENT, 0.12);
    cairo_fill(cr);
    cairo_arc(cr, x, y, 2.5, 0, 2 * G_PI);
    palette_use(cr, COLOR_ACCENT, 1);
    cairo_fill(cr);
}

static char *summarise(const LifePlot *self)
{
    guint64 least, most;
    find_range(self, &least, &most);
    g_autofree char *low = text_count(least), *high = text_count(most);
    g_autofree char *first = text_count(self->points[0].generation);
    return g_strdup_printf(
        _("The population has been between %1$s and %2$s since generation %3$s."), low, high,
        first);
}

void life_plot_add(LifePlot *self, guint64 generation, guint64 population)
{
    const Point *last = &self->points[MAX(self->count - 1, 0)];
    if (self->count > 0 && last->generation == generation && last->population == population)
        return;
    while (self->count > 0 && self->points[self->count - 1].generation >= generation)
        self->count--;
    if (self->count == POINTS)
        memmove(self->points, self->points + 1, --self->count * sizeof(Point));
    self->points[self->count++] = (Point){generation, population};

    g_autofree char *summary = summarise(self);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   summary, -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void life_plot_clear(LifePlot *self)
{
    self->count = 0;
}

static gboolean life_plot_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                        GtkTooltip *tooltip)
{
    g_autofree char *summary = summarise(LIFE_PLOT(widget));
    gtk_tooltip_set_text(tooltip, summary);
    return LIFE_PLOT(widget)->count > 0;
}

static void life_plot_class_init(LifePlotClass *klass)
{
    GTK_WIDGET_CLASS(klass)->query_tooltip = life_plot_query_tooltip;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void life_plot_init(LifePlot *self)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Population Plot"), -1);
    palette_watch(GTK_WIDGET(self));
}
