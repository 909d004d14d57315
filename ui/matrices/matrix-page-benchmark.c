/* Lets the Benchmark view take the whole tab's place. */
#include "matrices/matrix-page-private.h"

#include "matrices/benchmark/benchmark-view.h"

#include <glib/gi18n.h>

static void show_view(MatrixPage *self, const char *name)
{
    gtk_stack_set_visible_child_name(GTK_STACK(adw_bin_get_child(ADW_BIN(self))), name);
}

void matrix_page_leave_benchmark(MatrixPage *self)
{
    show_view(self, "matrices");
}

static void enter_benchmark(MatrixPage *self)
{
    show_view(self, "benchmark");
}

void matrix_page_add_benchmark(MatrixPage *self)
{
    g_autoptr(GtkWidget) matrices = g_object_ref(adw_bin_get_child(ADW_BIN(self)));
    GtkStack *views =
        g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(views));
    BenchmarkView *benchmark = benchmark_view_new(LAB_PAGE(self), self->kernel_panel);
    gtk_stack_add_named(views, matrices, "matrices");
    gtk_stack_add_named(views, GTK_WIDGET(benchmark), "benchmark");
    g_signal_connect_swapped(benchmark, "closed", G_CALLBACK(matrix_page_leave_benchmark), self);

    GtkWidget *button = gtk_button_new_with_label(_("Benchmark"));
    gtk_widget_set_tooltip_text(button, _("Time every kernel on this device"));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(enter_benchmark), self);
    gtk_box_append(self->toolbar, button);
}
