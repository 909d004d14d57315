#include "matrices/result-view.h"

#include "timing-bar.h"

#include <glib/gi18n.h>

/* A result with more rows or columns than this opens as a heat map. */
#define LARGEST_SIDE_AS_NUMBERS 32

/* Ordinary rounding comes to a step or two, and should not look like a fire. */
#define ALARMING_STEPS 64

enum { PANE_DIFFERENCE = SIDE_COUNT, PANE_COUNT };

struct _ResultView {
    GtkBox parent_instance;
    GtkWidget *panes;
    GtkLabel *titles[PANE_COUNT];
    NumberGrid *grids[PANE_COUNT];
    GtkToggleButton *as_map;
    TimingBar *times;
    GridView *view;
    MatmulResult *report;
};

G_DEFINE_FINAL_TYPE(ResultView, result_view, GTK_TYPE_BOX)

GridView *result_view_get_view(ResultView *self)
{
    return self->view;
}

void result_view_go_to(ResultView *self, gsize row, gsize column)
{
    GtkAdjustment *down = self->view->down, *across = self->view->across;
    grid_view_set_zoom(self->view, 0);
    gtk_adjustment_set_value(
        down, (double)(gssize)((double)row + 1 - gtk_adjustment_get_page_size(down) / 2));
    gtk_adjustment_set_value(across, (double)column);
    grid_view_select(self->view, (gssize)row, (gssize)column, FALSE);
    gtk_widget_grab_focus(GTK_WIDGET(self->grids[SIDE_GPU]));
}

/* The colour is the difference in steps; the number is the plain difference. */
static void show_plain_difference(gpointer data, GridPlace place, GridCell *cell)
{
    const MatmulResult *report = RESULT_VIEW(data)->report;
    double cpu = table_get(report->sides[SIDE_CPU].c, place.row, place.column);
    double gpu = table_get(report->sides[SIDE_GPU].c, place.row, place.column);
    number_format_digits(cell->text, 3, float_same(cpu, gpu) ? 0 : gpu - cpu);
}

static void show_times(ResultView *self)
{
    const MatmulSide *cpu = &self->report->sides[SIDE_CPU], *gpu = &self->report->sides[SIDE_GPU];
    TimingRow rows[] = {
        {_("CPU"), COLOR_CPU, {{cpu->kernel, cpu->times.kernel}}},
        {device_side_name(gpu->device),
         COLOR_GPU,
         {{_("copy in"), gpu->times.copy_in},
          {_("kernel"), gpu->times.kernel},
          {_("copy out"), gpu->times.copy_out}}},
    };
    if (gpu->device->kind != DEVICE_GPU)
        rows[1] = (TimingRow){rows[1].title,
                              COLOR_DIM_TEXT,
                              {{_("not a GPU time:"), matmul_times_total(gpu->times)}}};
    timing_bar_show(self->times, rows, G_N_ELEMENTS(rows));
}

static void show_report(ResultView *self)
{
    const MatmulResult *report = self->report;
    const Product *product = &report->product;
    if (product->m != self->view->rows || product->n != self->view->columns) {
        grid_view_unselect(self->view);
        grid_view_set_zoom(self->view, MAX(product->m, product->n) > LARGEST_SIDE_AS_NUMBERS);
    }
    grid_view_set_characters(self->view, 0);
    for (MatmulSideId side = 0; side < SIDE_COUNT; side++) {
        g_autofree char *title =
            g_strdup_printf("%s · %s", matmul_side_title(report, side), report->sides[side].kernel);
        gtk_label_set_text(self->titles[side], title);
        number_grid_set_content(self->grids[side],
                                &(GridContent){report->sides[side].c, report->sides[!side].c});
    }
    number_grid_set_content(self->grids[PANE_DIFFERENCE],
                            &(GridContent){report->differences, .unit = _("steps"),
                                           .alarming = ALARMING_STEPS,
                                           .restyle = show_plain_difference, .data = self});
    show_times(self);
}

void result_view_set_report(ResultView *self, MatmulResult *report)
{
    for (int pane = 0; pane < PANE_COUNT; pane++)
        number_grid_set_content(self->grids[pane], &(GridContent){.placeholder = _("No result")});
    g_clear_pointer(&self->report, matmul_result_unref);
    self->report = matmul_result_ref(report);
    if (report) {
        show_report(self);
    } else {
        gtk_label_set_text(self->titles[SIDE_CPU], _("CPU"));
        gtk_label_set_text(self->titles[SIDE_GPU], _("GPU"));
        timing_bar_show(self->times, NULL, 0);
        grid_view_set_size(self->view, 0, 0);
    }
    gtk_widget_set_sensitive(GTK_WIDGET(self->as_map), report != NULL);
}

static void on_view_changed(ResultView *self)
{
    gtk_toggle_button_set_active(self->as_map, self->view->zoom > 0);
}

static void on_map_toggled(ResultView *self)
{
    if (gtk_toggle_button_get_active(self->as_map) != (self->view->zoom > 0))
        grid_view_set_zoom(self->view, gtk_toggle_button_get_active(self->as_map));
}

static void add_pane(ResultView *self, int pane, const char *title, const char *name,
                     const char *css_class)
{
    self->titles[pane] = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "ellipsize",
                                      PANGO_ELLIPSIZE_END, "margin-start", 2, NULL);
    gtk_widget_set_css_classes(GTK_WIDGET(self->titles[pane]),
                               (const char *[]){"heading", css_class, NULL});
    self->grids[pane] = number_grid_new(self->view, name);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(self->titles[pane]));
    gtk_box_append(GTK_BOX(box), number_grid_frame(self->grids[pane]));
    gtk_box_append(GTK_BOX(self->panes), box);
}

static void result_view_dispose(GObject *object)
{
    G_OBJECT_CLASS(result_view_parent_class)->dispose(object);
    g_clear_pointer(&RESULT_VIEW(object)->report, matmul_result_unref);
    g_clear_object(&RESULT_VIEW(object)->view);
}

static void result_view_class_init(ResultViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = result_view_dispose;
}

static void result_view_init(ResultView *self)
{
    self->view = g_object_new(GRID_TYPE_VIEW, NULL);
    self->panes =
        g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", 12, "vexpand", TRUE, NULL);
    add_pane(self, SIDE_CPU, _("CPU"), _("CPU Product"), "cpu");
    add_pane(self, SIDE_GPU, _("GPU"), _("GPU Product"), "gpu");
    add_pane(self, PANE_DIFFERENCE, _("Difference"), _("Difference of the Products"), NULL);

    self->times = g_object_new(TIMING_TYPE_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    self->as_map = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Heat Map"), "valign",
                                GTK_ALIGN_CENTER, "tooltip-text",
                                _("Scroll to zoom, drag to move, click to pick an entry"), NULL);
    GtkWidget *footer = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_box_append(GTK_BOX(footer), GTK_WIDGET(self->times));
    gtk_box_append(GTK_BOX(footer), GTK_WIDGET(self->as_map));
    g_signal_connect_swapped(self->as_map, "toggled", G_CALLBACK(on_map_toggled), self);
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);

    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 8, NULL);
    gtk_box_append(GTK_BOX(self), self->panes);
    gtk_box_append(GTK_BOX(self), footer);
}
