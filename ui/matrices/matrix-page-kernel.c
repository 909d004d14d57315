/* Ties the kernel panel to the rest of the tab. */
#include "matrices/matrix-page-private.h"

#include <glib/gi18n.h>

void matrix_page_follow_kernel_picker(MatrixPage *self)
{
    const MatmulKernel *builtin = kernel_picker_get_kernel(self->kernel_picker);
    kernel_panel_select(self->kernel_panel, builtin);
    if (!builtin)
        matrix_page_show_panel(self, self->kernel_panel);
}

static void on_own_wanted(MatrixPage *self)
{
    kernel_picker_set_kernel(self->kernel_picker, NULL);
    matrix_page_show_panel(self, self->kernel_panel);
    matrix_page_outdate(self);
}

void matrix_page_add_kernel_panel(MatrixPage *self)
{
    self->kernel_panel = kernel_panel_new(LAB_PAGE(self));
    gtk_stack_add_titled(self->panels, GTK_WIDGET(self->kernel_panel), NULL, _("Kernel"));
    g_signal_connect_swapped(self->kernel_panel, "changed", G_CALLBACK(matrix_page_outdate), self);
    g_signal_connect_swapped(self->kernel_panel, "own-wanted", G_CALLBACK(on_own_wanted), self);
}

static void show_kernel(GtkWidget *widget, const char *name, GVariant *parameter)
{
    matrix_page_show_panel(MATRIX_PAGE(widget), MATRIX_PAGE(widget)->kernel_panel);
    kernel_panel_focus_source(MATRIX_PAGE(widget)->kernel_panel);
}

static void trace_kernel(GtkWidget *widget, const char *name, GVariant *parameter)
{
    matrix_page_run(MATRIX_PAGE(widget), RUN_TRACED, FALSE);
}

static void check_kernel(GtkWidget *widget, const char *name, GVariant *parameter)
{
    matrix_page_run(MATRIX_PAGE(widget), RUN_CHECKED, FALSE);
}

static void run_anyway(GtkWidget *widget, const char *name, GVariant *parameter)
{
    matrix_page_run(MATRIX_PAGE(widget), MATRIX_PAGE(widget)->held_run, TRUE);
}

static void cure_example(GtkWidget *widget, const char *name, GVariant *parameter)
{
    MatrixPage *self = MATRIX_PAGE(widget);
    const KernelExample *example = kernel_panel_get_example(self->kernel_panel);
    if (!example)
        return;
    kernel_panel_load_example(self->kernel_panel, example, TRUE);
    matrix_page_multiply(self);
}

static void continue_example(GtkWidget *widget, const char *name, GVariant *parameter)
{
    const KernelExample *example = kernel_panel_get_example(MATRIX_PAGE(widget)->kernel_panel);
    if (example && example[1].invitation)
        matrix_page_load_kernel_example(MATRIX_PAGE(widget), example + 1);
}

void matrix_page_install_kernel_actions(GtkWidgetClass *widget)
{
    gtk_widget_class_install_action(widget, "matrices.show-kernel", NULL, show_kernel);
    gtk_widget_class_install_action(widget, "matrices.trace-kernel", NULL, trace_kernel);
    gtk_widget_class_install_action(widget, "matrices.check-kernel", NULL, check_kernel);
    gtk_widget_class_install_action(widget, "matrices.run-anyway", NULL, run_anyway);
    gtk_widget_class_install_action(widget, "matrices.cure-example", NULL, cure_example);
    gtk_widget_class_install_action(widget, "matrices.continue-example", NULL, continue_example);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_k, GDK_CONTROL_MASK, "matrices.show-kernel",
                                        NULL);
}
