#include "matrices/kernel/kernel-panel-private.h"

#include "compat.h"
#include "config.h"

#include <glib/gi18n.h>

#define OWN_NAME "kernel.cu"
#define INVITATION                                                                                 \
    N_("// Paste a kernel here, or the whole program round it, and press Multiply.\n"              \
       "// It runs with your rights, so paste only code that you trust.\n")

G_DEFINE_FINAL_TYPE(KernelPanel, kernel_panel, GTK_TYPE_BOX)

static void update_title(KernelPanel *self)
{
    const MatmulKernel *builtin = self->builtin;
    g_autofree char *title = builtin
                                 ? g_strconcat(builtin->name, builtin->library ? "" : ".cu", NULL)
                                 : g_path_get_basename(self->name);
    gboolean is_single = !builtin || matmul_kernel_is_single(builtin);
    gtk_label_set_text(self->title, title);
    gtk_widget_set_visible(self->copy_button, builtin && is_single);
    gtk_widget_set_sensitive(GTK_WIDGET(self->launch), is_single);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "kernel.save", !builtin);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "kernel.check", is_single);
}

void kernel_panel_select(KernelPanel *self, const MatmulKernel *builtin)
{
    const char *source = builtin ? matmul_kernel_source(builtin) : NULL;
    self->builtin = builtin;
    source_editor_show(self->editor,
                       builtin && !source
                           ? _("// This is NVIDIA’s library, which has no source to show.")
                           : source);
    launch_form_reset(self->launch);
    update_title(self);
    kernel_panel_show_nothing(self);
}

static void set_origin(KernelPanel *self, const char *name, const char *folder)
{
    g_free(self->name);
    g_free(self->folder);
    self->name = g_strdup(name);
    self->folder = g_strdup(folder);
    self->example = NULL;
}

static void select_own(KernelPanel *self)
{
    kernel_panel_select(self, NULL);
    g_signal_emit_by_name(self, "own-wanted");
}

void kernel_panel_adopt(KernelPanel *self, const UserKernel *kernel)
{
    set_origin(self, kernel->name, kernel->folder);
    source_editor_set_own_text(self->editor, kernel->text);
    select_own(self);
}

void kernel_panel_load_example(KernelPanel *self, const KernelExample *example, gboolean cured)
{
    g_autoptr(UserKernel) kernel = kernel_example_kernel(example, cured);
    kernel_panel_adopt(self, kernel);
    self->example = example;
    self->is_cured = cured;
}

void kernel_panel_focus_source(KernelPanel *self)
{
    source_editor_focus(self->editor);
}

const KernelExample *kernel_panel_get_example(KernelPanel *self)
{
    return self->builtin || self->is_cured ? NULL : self->example;
}

gboolean kernel_panel_is_plain(KernelPanel *self)
{
    return self->builtin && !launch_form_is_set(self->launch);
}

UserKernel *kernel_panel_read(KernelPanel *self, GError **error)
{
    g_autofree char *text = source_editor_get_own_text(self->editor);
    g_autoptr(UserKernel) kernel = self->builtin ? user_kernel_from_builtin(self->builtin, error)
                                                 : user_kernel_new(self->name, text);
    if (!kernel)
        return NULL;
    kernel->folder = self->builtin ? NULL : g_strdup(self->folder);
    if (launch_form_read(self->launch, kernel, error))
        return g_steal_pointer(&kernel);
    gtk_stack_set_visible_child(self->pages, GTK_WIDGET(self->launch));
    return NULL;
}

/* The invitation to paste is no work of the user's, and should follow their language. */
void kernel_panel_save(KernelPanel *self, Lab *lab)
{
    g_autofree char *text = source_editor_get_own_text(self->editor);
    if (!g_str_equal(text, _(INVITATION))) {
        lab->matrices.own.source = g_strdup(text);
        lab->matrices.own.name = g_strdup(self->name);
        lab->matrices.own.folder = g_strdup(self->folder);
    }
    launch_form_save(self->launch, lab);
}

void kernel_panel_restore(KernelPanel *self, const Lab *lab)
{
    const char *name = lab->matrices.own.name;
    if (lab->matrices.own.source) {
        source_editor_set_own_text(self->editor, lab->matrices.own.source);
        set_origin(self, name ? name : OWN_NAME, lab->matrices.own.folder);
        update_title(self);
    }
    launch_form_restore(self->launch, lab);
}

static void on_launch_changed(KernelPanel *self)
{
    g_signal_emit_by_name(self, "changed");
}

static void on_edited(KernelPanel *self)
{
    self->example = NULL;
    g_signal_emit_by_name(self, "changed");
}

static void on_pasted(KernelPanel *self)
{
    set_origin(self, OWN_NAME, NULL);
    select_own(self);
}

static void edit_copy(GtkWidget *widget, const char *name, GVariant *parameter)
{
    KernelPanel *self = KERNEL_PANEL(widget);
    g_autoptr(UserKernel) copy =
        self->builtin ? user_kernel_from_builtin(self->builtin, NULL) : NULL;
    if (!copy)
        return;
    kernel_panel_adopt(self, copy);
    source_editor_go_to(self->editor, 1, TRUE);
}

static void on_line_activated(KernelPanel *self, guint line)
{
    source_editor_go_to(self->editor, line, TRUE);
}

static void check(GtkWidget *widget, const char *name, GVariant *parameter)
{
    gtk_stack_set_visible_child(KERNEL_PANEL(widget)->pages,
                                GTK_WIDGET(KERNEL_PANEL(widget)->findings));
    gtk_widget_activate_action(widget, "matrices.check-kernel", NULL);
}

static void kernel_panel_finalize(GObject *object)
{
    KernelPanel *self = KERNEL_PANEL(object);
    set_origin(self, NULL, NULL);
    g_clear_pointer(&self->diagnosis, diagnosis_unref);
    G_OBJECT_CLASS(kernel_panel_parent_class)->finalize(object);
}

static void kernel_panel_class_init(KernelPanelClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = kernel_panel_finalize;
    g_signal_new("changed", KERNEL_TYPE_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("own-wanted", KERNEL_TYPE_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    gtk_widget_class_install_action(widget, "kernel.edit-copy", NULL, edit_copy);
    gtk_widget_class_install_action(widget, "kernel.check", NULL, check);
    kernel_panel_install_file_actions(widget);

    g_type_ensure(SOURCE_TYPE_EDITOR);
    g_type_ensure(FINDING_TYPE_LIST);
    g_type_ensure(LAUNCH_TYPE_FORM);
    g_type_ensure(COVERAGE_TYPE_VIEW);
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX
                                                "/ui/matrices/kernel/kernel-panel.ui");
    gtk_widget_class_bind_template_child(widget, KernelPanel, title);
    gtk_widget_class_bind_template_child(widget, KernelPanel, copy_button);
    gtk_widget_class_bind_template_child(widget, KernelPanel, editor);
    gtk_widget_class_bind_template_child(widget, KernelPanel, pages);
    gtk_widget_class_bind_template_child(widget, KernelPanel, coverage_pages);
    gtk_widget_class_bind_template_child(widget, KernelPanel, findings);
    gtk_widget_class_bind_template_child(widget, KernelPanel, no_coverage);
    gtk_widget_class_bind_template_child(widget, KernelPanel, patterns);
    gtk_widget_class_bind_template_child(widget, KernelPanel, launch);
    gtk_widget_class_bind_template_child(widget, KernelPanel, coverage);
    gtk_widget_class_bind_template_callback(widget, on_edited);
    gtk_widget_class_bind_template_callback(widget, on_pasted);
    gtk_widget_class_bind_template_callback(widget, on_line_activated);
    gtk_widget_class_bind_template_callback(widget, on_launch_changed);
}

static void kernel_panel_init(KernelPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    set_origin(self, OWN_NAME, NULL);
    source_editor_set_own_text(self->editor, _(INVITATION));
    kernel_panel_select(self, matmul_kernel_default());
}

static void on_dropped(GtkWidget *widget, const char *path)
{
    kernel_panel_open_file(KERNEL_PANEL(widget), path);
}

KernelPanel *kernel_panel_new(LabPage *page)
{
    KernelPanel *self = g_object_new(KERNEL_TYPE_PANEL, NULL);
    self->page = page;
    compat_accept_files(GTK_WIDGET(self), GTK_WIDGET(self), on_dropped);
    return self;
}
