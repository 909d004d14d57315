/* Three NumberGrids on one GridView, and a bar of the two sides' times. */
#include "matrices/result-view.h"

#include "config.h"
#include "timing-bar.h"

#include <glib/gi18n.h>

/* A result with more rows or columns than this opens as a heat map. */
#define LARGEST_SIDE_AS_NUMBERS 32

/* Ordinary rounding comes to a step or two, and should not look like a fire. */
#define ALARMING_STEPS 64

enum { PANE_DIFFERENCE = SIDE_COUNT, PANE_COUNT };

struct _ResultView {
    GtkBox parent_instance;
    GtkBox *cpu_pane, *gpu_pane, *difference_pane;
    GtkLabel *cpu_title, *gpu_title;
    NumberGrid *grids[PANE_COUNT];
    GtkToggleButton *as_map;
    TimingBar *times;
    GridView *view;
    MatmulResult *result;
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
    const MatmulResult *result = RESULT_VIEW(data)->result;
    double cpu = table_get(result->sides[SIDE_CPU].c, place.row, place.column);
    double gpu = table_get(result->sides[SIDE_GPU].c, place.row, place.column);
    number_format_digits(cell->text, 3, float_same(cpu, gpu) ? 0 : gpu - cpu);
}

static void show_times(ResultView *self)
{
    const MatmulSide *cpu = &self->result->sides[SIDE_CPU], *gpu = &self->result->sides[SIDE_GPU];
    TimingRow rows[] = {
        {
            .title = _("CPU"),
            .color = COLOR_CPU,
            .parts = {{.name = cpu->kernel, .seconds = cpu->times.kernel}},
        },
        {
            .title = device_side_name(gpu->device),
            .color = COLOR_GPU,
            .parts = {{.name = _("copy in"), .seconds = gpu->times.copy_in},
                      {.name = _("kernel"), .seconds = gpu->times.kernel},
                      {.name = _("copy out"), .seconds = gpu->times.copy_out}},
        },
    };
    if (gpu->device->kind != DEVICE_GPU)
        rows[1] = (TimingRow){
            .title = rows[1].title,
            .color = COLOR_DIM_TEXT,
            .parts = {{.name = _("not a GPU time:"), .seconds = matmul_times_total(gpu->times)}},
        };
    timing_bar_show(self->times, rows, G_N_ELEMENTS(rows));
}

static void show_result(ResultView *self)
{
    const MatmulResult *result = self->result;
    const Product *product = &result->product;
    if (product->m != self->view->rows || product->n != self->view->columns) {
        grid_view_unselect(self->view);
        grid_view_set_zoom(self->view, MAX(product->m, product->n) > LARGEST_SIDE_AS_NUMBERS);
    }
    grid_view_set_characters(self->view, 0);
    for (MatmulSideId side = 0; side < SIDE_COUNT; side++) {
        g_autofree char *title =
            g_strdup_printf("%s · %s", matmul_side_title(result, side), result->sides[side].kernel);
        gtk_label_set_text(side == SIDE_CPU ? self->cpu_title : self->gpu_title, title);
        number_grid_set_content(self->grids[side], &(GridContent){
                                                       .table = result->sides[side].c,
                                                       .other = result->sides[!side].c,
                                                   });
    }
    number_grid_set_content(self->grids[PANE_DIFFERENCE], &(GridContent){
                                                              .table = result->differences,
                                                              .unit = _("steps"),
                                                              .alarming = ALARMING_STEPS,
                                                              .restyle = show_plain_difference,
                                                              .data = self,
                                                          });
    show_times(self);
}

void result_view_show(ResultView *self, MatmulResult *result)
{
    for (int pane = 0; pane < PANE_COUNT; pane++)
        number_grid_set_content(self->grids[pane], &(GridContent){.placeholder = _("No result")});
    g_clear_pointer(&self->result, matmul_result_unref);
    self->result = matmul_result_ref(result);
    if (result) {
        show_result(self);
    } else {
        gtk_label_set_text(self->cpu_title, _("CPU"));
        gtk_label_set_text(self->gpu_title, _("GPU"));
        timing_bar_show(self->times, NULL, 0);
        grid_view_set_size(self->view, 0, 0);
    }
    gtk_widget_set_sensitive(GTK_WIDGET(self->as_map), result != NULL);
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

static NumberGrid *add_grid(ResultView *self, GtkBox *pane, const char *name)
{
    NumberGrid *grid = number_grid_new(self->view, name);
    gtk_box_append(pane, number_grid_frame(grid));
    return grid;
}

static void result_view_dispose(GObject *object)
{
    G_OBJECT_CLASS(result_view_parent_class)->dispose(object);
    g_clear_pointer(&RESULT_VIEW(object)->result, matmul_result_unref);
    g_clear_object(&RESULT_VIEW(object)->view);
}

static void result_view_class_init(ResultViewClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = result_view_dispose;
    g_type_ensure(TIMING_TYPE_BAR);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/matrices/result-view.ui");
    gtk_widget_class_bind_template_child(widget, ResultView, cpu_pane);
    gtk_widget_class_bind_template_child(widget, ResultView, gpu_pane);
    gtk_widget_class_bind_template_child(widget, ResultView, difference_pane);
    gtk_widget_class_bind_template_child(widget, ResultView, cpu_title);
    gtk_widget_class_bind_template_child(widget, ResultView, gpu_title);
    gtk_widget_class_bind_template_child(widget, ResultView, as_map);
    gtk_widget_class_bind_template_child(widget, ResultView, times);
    gtk_widget_class_bind_template_callback(widget, on_map_toggled);
}

static void result_view_init(ResultView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->view = g_object_new(GRID_TYPE_VIEW, NULL);
    self->grids[SIDE_CPU] = add_grid(self, self->cpu_pane, _("CPU Product"));
    self->grids[SIDE_GPU] = add_grid(self, self->gpu_pane, _("GPU Product"));
    self->grids[PANE_DIFFERENCE] =
        add_grid(self, self->difference_pane, _("Difference of the Products"));
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
}
