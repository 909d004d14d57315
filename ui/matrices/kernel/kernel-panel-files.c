/* Opening, saving and exporting, all on the worker. None of it runs the kernel. */
#include "matrices/kernel/kernel-panel-private.h"

#include "base/file.h"
#include "compat.h"

#include <glib/gi18n.h>

#define CUDA_FILES ((const FileKind[]){{_("CUDA Source"), "*.cu;*.cuh"}, {0}})

static gpointer read_file(gpointer path, Progress *progress, GError **error)
{
    return user_kernel_open(path, error);
}

static void file_was_read(gpointer owner, gpointer result, const GError *error)
{
    g_autoptr(UserKernel) kernel = result;
    if (kernel)
        kernel_panel_adopt(owner, kernel);
    else
        lab_page_show_error(KERNEL_PANEL(owner)->page, _("Could Not Open the Kernel"), error);
}

void kernel_panel_open_file(KernelPanel *self, const char *path)
{
    static const WorkerTask task = {read_file, file_was_read, g_free,
                                    (GDestroyNotify)user_kernel_free};
    worker_submit(lab_page_get_worker(self->page), &task, g_strdup(path), self);
}

/* The job is a path and a text. */
static gpointer write_file(gpointer job, Progress *progress, GError **error)
{
    char **parts = job;
    return file_save_text(parts[0], parts[1], error) ? g_filename_display_basename(parts[0]) : NULL;
}

static void file_was_written(gpointer owner, gpointer result, const GError *error)
{
    g_autofree char *name = result;
    g_autofree char *message = name ? g_strdup_printf(_("Saved %s"), name) : NULL;
    if (message)
        lab_page_toast(KERNEL_PANEL(owner)->page, message);
    else
        lab_page_show_error(KERNEL_PANEL(owner)->page, _("Could Not Save"), error);
}

static void save(KernelPanel *self, const char *path, const char *text)
{
    static const WorkerTask task = {write_file, file_was_written, (GDestroyNotify)g_strfreev,
                                    g_free};
    worker_submit(lab_page_get_worker(self->page), &task,
                  g_strdupv((char *[]){(char *)path, (char *)text, NULL}), self);
}

static void on_open_chosen(GtkWidget *widget, const char *path)
{
    kernel_panel_open_file(KERNEL_PANEL(widget), path);
}

static void on_save_chosen(GtkWidget *widget, const char *path)
{
    g_autofree char *text = source_editor_get_own_text(KERNEL_PANEL(widget)->editor);
    save(KERNEL_PANEL(widget), path, text);
}

static void on_export_chosen(GtkWidget *widget, const char *path)
{
    if (KERNEL_PANEL(widget)->diagnosis)
        save(KERNEL_PANEL(widget), path, KERNEL_PANEL(widget)->diagnosis->standalone);
}

static void open_source(GtkWidget *widget, const char *name, GVariant *parameter)
{
    compat_choose_to_open(widget, _("Open a Kernel"), CUDA_FILES, on_open_chosen);
}

static void save_source(GtkWidget *widget, const char *name, GVariant *parameter)
{
    g_autofree char *suggestion = g_path_get_basename(KERNEL_PANEL(widget)->name);
    compat_choose_to_save(widget, _("Save the Kernel"), suggestion, CUDA_FILES, on_save_chosen);
}

static void export_program(GtkWidget *widget, const char *name, GVariant *parameter)
{
    KernelPanel *self = KERNEL_PANEL(widget);
    if (self->diagnosis && self->is_current)
        compat_choose_to_save(widget, _("Export a Standalone Program"), "multiply.cu", CUDA_FILES,
                              on_export_chosen);
    else
        lab_page_toast(self->page,
                       self->builtin
                           ? _("Press Check first: the program has the launch of a traced run.")
                           : _("Multiply first: the program has the launch of the last run."));
}

void kernel_panel_install_file_actions(GtkWidgetClass *widget)
{
    gtk_widget_class_install_action(widget, "kernel.open", NULL, open_source);
    gtk_widget_class_install_action(widget, "kernel.save", NULL, save_source);
    gtk_widget_class_install_action(widget, "kernel.export", NULL, export_program);
}
