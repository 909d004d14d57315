#include "matrices/matrix-page-private.h"

#include "base/file.h"
#include "config.h"
#include "matrices/matrix-files.h"
#include "matrix/fill.h"

#include <glib/gi18n.h>

/* A product this small runs again by itself when a setting changes. */
#define MOST_TERMS_UNASKED 0x1p25
#define SIDEBAR_SHARE 0.42
#define CODE_SHARE 0.5

G_DEFINE_FINAL_TYPE(MatrixPage, matrix_page, LAB_TYPE_PAGE)

/* In the order of the type picker. */
static const FloatFormat input_types[] = {FLOAT_F32, FLOAT_F64, FLOAT_F16, FLOAT_BF16};

FloatFormat matrix_page_get_input_type(MatrixPage *self)
{
    return input_types[gtk_drop_down_get_selected(self->type_picker)];
}

void matrix_page_set_input_type(MatrixPage *self, FloatFormat type)
{
    for (guint i = 0; i < G_N_ELEMENTS(input_types); i++)
        if (input_types[i] == type)
            gtk_drop_down_set_selected(self->type_picker, i);
}

static void update_history_actions(MatrixPage *self)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "matrices.undo", draft_can_undo(self->draft));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "matrices.redo", draft_can_redo(self->draft));
}

static void on_draft_changed(gpointer data, Operand which, gboolean finished)
{
    MatrixPage *self = data;
    matrix_editor_follow_draft(self->editors[which], finished);
    if (finished) {
        update_history_actions(self);
        matrix_page_leave_benchmark(self);
        matrix_page_outdate(self);
    }
}

void matrix_page_run_if_harmless(MatrixPage *self)
{
    const Table *a = draft_get_table(self->draft, OPERAND_A);
    double terms =
        (double)table_count(a) * (double)draft_get_table(self->draft, OPERAND_B)->columns;
    /* Code of the user's runs only when they ask. */
    if (!self->is_loading && kernel_panel_is_plain(self->kernel_panel) &&
        terms <= MOST_TERMS_UNASKED)
        matrix_page_multiply(self);
    else
        matrix_page_outdate(self);
}

static void on_kernel_changed(MatrixPage *self)
{
    matrix_page_follow_kernel_picker(self);
    matrix_page_run_if_harmless(self);
}

static void check_kernels(MatrixPage *self)
{
    kernel_picker_check(self->kernel_picker, LAB_PAGE(self), matrix_page_get_input_type(self));
}

static void on_type_changed(MatrixPage *self)
{
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        matrix_editor_set_type(self->editors[which], matrix_page_get_input_type(self));
    matrix_page_run_if_harmless(self);
    check_kernels(self);
}

static void device_changed(LabPage *page)
{
    matrix_page_run_if_harmless(MATRIX_PAGE(page));
    check_kernels(MATRIX_PAGE(page));
}

void matrix_page_begin(MatrixPage *self)
{
    draft_forget_history(self->draft);
    update_history_actions(self);
    check_kernels(self);
    gtk_widget_grab_focus(GTK_WIDGET(matrix_editor_get_grid(self->editors[OPERAND_A])));
}

static void start(LabPage *page)
{
    matrix_page_load_example(page, "first");
    matrix_page_begin(MATRIX_PAGE(page));
}

static void finish_typing(LabPage *page)
{
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        matrix_editor_commit(MATRIX_PAGE(page)->editors[which]);
}

/* Source code needs more room than figures do. Before the tab is laid out it has no width. */
static void share_width(MatrixPage *self)
{
    gboolean for_code = gtk_stack_get_visible_child(self->panels) == GTK_WIDGET(self->kernel_panel);
    int width = gtk_widget_get_width(GTK_WIDGET(self->split));
    if (width > 0)
        gtk_paned_set_position(self->split,
                               (int)((1 - (for_code ? CODE_SHARE : SIDEBAR_SHARE)) * width));
}

static void on_laid_out(MatrixPage *self)
{
    if (gtk_widget_get_width(GTK_WIDGET(self->split)) == 0)
        return;
    g_signal_handlers_disconnect_by_func(self->split, on_laid_out, self);
    share_width(self);
}

static void on_sidebar_toggled(MatrixPage *self)
{
    gboolean shown = gtk_toggle_button_get_active(self->sidebar_toggle);
    gtk_widget_set_visible(self->sidebar, shown);
    if (self->is_current)
        matrix_page_show_verdict(self);
    if (shown)
        share_width(self);
}

void matrix_page_show_panel(MatrixPage *self, gpointer panel)
{
    gtk_stack_set_visible_child(self->panels, panel);
    gtk_toggle_button_set_active(self->sidebar_toggle, TRUE);
}

static void on_entry_selected(MatrixPage *self)
{
    matrix_page_show_selection(self);
    matrix_page_show_panel(self, self->entry_panel);
}

static void on_editor_finished(MatrixPage *self, MatrixEditor *editor)
{
    NumberGrid *b = matrix_editor_get_grid(self->editors[OPERAND_B]);
    if (editor == self->editors[OPERAND_A])
        grid_view_select(number_grid_get_view(b), 0, 0, FALSE);
    gtk_widget_grab_focus(editor == self->editors[OPERAND_A] ? GTK_WIDGET(b) : self->multiply);
}

static gboolean kernel_has_focus(MatrixPage *self)
{
    return gtk_widget_get_focus_child(GTK_WIDGET(self->panels)) == GTK_WIDGET(self->kernel_panel);
}

static void open_in_editor(LabPage *page)
{
    MatrixPage *self = MATRIX_PAGE(page);
    if (kernel_has_focus(self)) {
        gtk_widget_activate_action(GTK_WIDGET(self->kernel_panel), "kernel.open", NULL);
        return;
    }
    gboolean in_b = gtk_widget_get_focus_child(GTK_WIDGET(self->operands)) ==
                    GTK_WIDGET(self->editors[OPERAND_B]);
    gtk_widget_activate_action(GTK_WIDGET(self->editors[in_b]), "editor.open", NULL);
}

/* Files that are given to the window, not to one matrix, become A and B in turn. */
static void open_file(LabPage *page, const char *path)
{
    MatrixPage *self = MATRIX_PAGE(page);
    g_autofree char *extension = file_extension(path);
    if (g_str_equal(extension, "cu") || g_str_equal(extension, "cuh")) {
        kernel_panel_open_file(self->kernel_panel, path);
        return;
    }
    matrix_editor_open_file(self->editors[self->next_file], path);
    self->next_file = !self->next_file;
}

static void on_save_chosen(GtkWidget *widget, const char *path)
{
    if (MATRIX_PAGE(widget)->report)
        matrix_save(LAB_PAGE(widget), MATRIX_PAGE(widget)->report->sides[SIDE_GPU].c, path);
}

static void save_product(LabPage *page)
{
    if (kernel_has_focus(MATRIX_PAGE(page)) &&
        !kernel_picker_get_kernel(MATRIX_PAGE(page)->kernel_picker))
        gtk_widget_activate_action(GTK_WIDGET(MATRIX_PAGE(page)->kernel_panel), "kernel.save",
                                   NULL);
    else if (MATRIX_PAGE(page)->report && MATRIX_PAGE(page)->is_current)
        compat_choose_to_save(GTK_WIDGET(page), _("Save the Product"), "C.csv", matrix_file_kinds(),
                              on_save_chosen);
    else
        lab_page_toast(page, _("Multiply first. A and B are saved from their own menus."));
}

static void multiply(GtkWidget *widget, const char *name, GVariant *parameter)
{
    matrix_page_multiply(MATRIX_PAGE(widget));
}

static void find_crossover(GtkWidget *widget, const char *name, GVariant *parameter)
{
    matrix_page_find_crossover(MATRIX_PAGE(widget));
}

static void show_worst(GtkWidget *widget, const char *name, GVariant *parameter)
{
    MatrixPage *self = MATRIX_PAGE(widget);
    if (self->report)
        result_view_go_to(self->results, self->report->measures.worst_row,
                          self->report->measures.worst_column);
}

static void toggle_sidebar(GtkWidget *widget, const char *name, GVariant *parameter)
{
    GtkToggleButton *toggle = MATRIX_PAGE(widget)->sidebar_toggle;
    gtk_toggle_button_set_active(toggle, !gtk_toggle_button_get_active(toggle));
}

static gboolean fill_cancelling(Draft *draft, GError **error)
{
    const Table *old_a = draft_get_table(draft, OPERAND_A);
    gsize m = old_a->rows, k = MAX(old_a->columns, 2),
          n = draft_get_table(draft, OPERAND_B)->columns;
    g_autoptr(Table) a = fill_new(FILL_CANCELLING_A, m, k, FLOAT_F32, 1, error);
    g_autoptr(Table) b = a ? fill_new(FILL_CANCELLING_B, k, n, FLOAT_F32, 2, error) : NULL;
    if (!b)
        return FALSE;
    draft_replace(draft, OPERAND_A, a);
    draft_replace(draft, OPERAND_B, b);
    draft_join_steps(draft);
    return TRUE;
}

static gboolean match_shapes(Draft *draft, GError **error)
{
    return draft_resize(draft, OPERAND_B, draft_get_table(draft, OPERAND_A)->columns,
                        draft_get_table(draft, OPERAND_B)->columns, error);
}

static const struct {
    const char *action;
    gboolean (*change)(Draft *draft, GError **error);
} draft_actions[] = {
    {"matrices.undo", draft_undo},
    {"matrices.redo", draft_redo},
    {"matrices.fill-cancelling", fill_cancelling},
    {"matrices.match-shapes", match_shapes},
};

static void change_draft(GtkWidget *widget, const char *name, GVariant *parameter)
{
    g_autoptr(GError) error = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(draft_actions); i++)
        if (g_str_equal(name, draft_actions[i].action) &&
            !draft_actions[i].change(MATRIX_PAGE(widget)->draft, &error))
            lab_page_show_error(LAB_PAGE(widget), _("Could Not Change the Matrices"), error);
}

static void install_actions(GtkWidgetClass *widget)
{
    gtk_widget_class_install_action(widget, "matrices.multiply", NULL, multiply);
    gtk_widget_class_install_action(widget, "matrices.find-crossover", NULL, find_crossover);
    gtk_widget_class_install_action(widget, "matrices.show-worst", NULL, show_worst);
    gtk_widget_class_install_action(widget, "matrices.toggle-sidebar", NULL, toggle_sidebar);
    for (gsize i = 0; i < G_N_ELEMENTS(draft_actions); i++)
        gtk_widget_class_install_action(widget, draft_actions[i].action, NULL, change_draft);

    gtk_widget_class_add_binding_action(widget, GDK_KEY_Return, GDK_CONTROL_MASK,
                                        "matrices.multiply", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_j, GDK_CONTROL_MASK, "matrices.show-worst",
                                        NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_F9, 0, "matrices.toggle-sidebar", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_z, GDK_CONTROL_MASK, "matrices.undo", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                        "matrices.redo", NULL);
}

static void matrix_page_finalize(GObject *object)
{
    MatrixPage *self = MATRIX_PAGE(object);
    g_clear_pointer(&self->report, matmul_result_unref);
    g_free(self->failure);
    draft_free(self->draft);
    G_OBJECT_CLASS(matrix_page_parent_class)->finalize(object);
}

static void describe_page(LabPageClass *page)
{
    static const char *const extensions[] = {"csv", "tsv", "mtx", "npy", "cu", "cuh", NULL};
    static const char *const sections[] = {"matrices", "kernel", NULL};
    static const LabShortcut shortcuts[] = {
        {N_("Multiply"), "<Control>Return"},
        {N_("Jump to the Worst Entry"), "<Control>j"},
        {N_("Show or Hide the Evidence"), "F9"},
        {N_("Show the Kernel"), "<Control>k"},
        {N_("Edit a Cell"), "F2"},
        {N_("Paste as the Whole Matrix"), "<Shift><Control>v"},
        {N_("Undo"), "<Control>z"},
        {N_("Redo"), "<Shift><Control>z"},
        {N_("Zoom In or Out"), "<Control>plus <Control>minus"},
        {N_("Heat Map or Numbers"), "<Control>0"},
        {N_("Leave the Grid"), "<Control>Tab"},
        {0},
    };
    page->start = start;
    page->device_changed = device_changed;
    page->open = open_in_editor;
    page->save = save_product;
    page->open_file = open_file;
    page->extensions = extensions;
    page->list_examples = matrix_page_list_examples;
    page->load_example = matrix_page_load_example;
    page->sections = sections;
    page->finish_typing = finish_typing;
    page->write_report = matrix_page_write_report;
    page->save_state = matrix_page_save_state;
    page->restore_state = matrix_page_restore_state;
    page->shortcuts = shortcuts;
}

static void matrix_page_class_init(MatrixPageClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = matrix_page_finalize;
    describe_page(LAB_PAGE_CLASS(klass));
    install_actions(widget);
    matrix_page_install_kernel_actions(widget);

    g_type_ensure(KERNEL_TYPE_PICKER);
    g_type_ensure(RESULT_TYPE_VIEW);
    g_type_ensure(VERDICT_TYPE_BANNER);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/matrices/matrix-page.ui");
    gtk_widget_class_bind_template_child(widget, MatrixPage, multiply);
    gtk_widget_class_bind_template_child(widget, MatrixPage, sidebar);
    gtk_widget_class_bind_template_child(widget, MatrixPage, type_picker);
    gtk_widget_class_bind_template_child(widget, MatrixPage, cpu_picker);
    gtk_widget_class_bind_template_child(widget, MatrixPage, kernel_picker);
    gtk_widget_class_bind_template_child(widget, MatrixPage, sidebar_toggle);
    gtk_widget_class_bind_template_child(widget, MatrixPage, split);
    gtk_widget_class_bind_template_child(widget, MatrixPage, toolbar);
    gtk_widget_class_bind_template_child(widget, MatrixPage, operands);
    gtk_widget_class_bind_template_child(widget, MatrixPage, panels);
    gtk_widget_class_bind_template_child(widget, MatrixPage, verdict);
    gtk_widget_class_bind_template_child(widget, MatrixPage, results);
    gtk_widget_class_bind_template_callback(widget, on_type_changed);
    gtk_widget_class_bind_template_callback(widget, matrix_page_run_if_harmless);
    gtk_widget_class_bind_template_callback(widget, on_kernel_changed);
    gtk_widget_class_bind_template_callback(widget, on_sidebar_toggled);
}

static void matrix_page_init(MatrixPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->draft = draft_new(on_draft_changed, self);
    for (Operand which = 0; which < OPERAND_COUNT; which++) {
        self->editors[which] = matrix_editor_new(self->draft, which, LAB_PAGE(self));
        gtk_box_append(self->operands, GTK_WIDGET(self->editors[which]));
        g_signal_connect_swapped(self->editors[which], "finished", G_CALLBACK(on_editor_finished),
                                 self);
    }
    self->errors_panel = g_object_new(ERRORS_TYPE_PANEL, NULL);
    self->entry_panel = g_object_new(ENTRY_TYPE_PANEL, NULL);
    gtk_stack_add_titled(self->panels, GTK_WIDGET(self->errors_panel), NULL, _("Whole Product"));
    gtk_stack_add_titled(self->panels, GTK_WIDGET(self->entry_panel), NULL, _("One Entry"));
    matrix_page_add_kernel_panel(self);
    matrix_page_add_benchmark(self);
    g_signal_connect_object(self->split, "notify::max-position", G_CALLBACK(on_laid_out), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(result_view_get_view(self->results), "selected",
                            G_CALLBACK(on_entry_selected), self, G_CONNECT_SWAPPED);
}
