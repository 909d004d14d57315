/* Saves the whole lab as one file, and opens one. */
#include "lab-window-private.h"

#include "compat.h"
#include "lab/attachments.h"
#include "lab/lab-file.h"
#include "life/life-page.h"

#include <glib/gi18n.h>

#define LAB_FILES ((const FileKind[]){{_("Lockstep Labs"), "*." LAB_FILE_EXTENSION}, {0}})

typedef struct {
    char *path;
    Lab *lab;
} LabJob;

/* Takes `lab`, which may be NULL. */
static LabJob *job_new(const char *path, Lab *lab)
{
    return g_memdup2(&(LabJob){.path = g_strdup(path), .lab = lab}, sizeof(LabJob));
}

static void job_free(gpointer data)
{
    LabJob *job = data;
    g_free(job->path);
    g_clear_pointer(&job->lab, lab_unref);
    g_free(job);
}

static void remember(LabWindow *self, const LabJob *done)
{
    g_free(self->lab_name);
    self->lab_name = g_filename_display_basename(done->path);
    g_clear_pointer(&self->saved, lab_unref);
    self->saved = lab_ref(done->lab);
}

static gpointer read_lab(gpointer data, Progress *progress, GError **error)
{
    const LabJob *job = data;
    progress_phase(progress, _("Opening the lab…"), 0, 1);
    g_autoptr(Lab) lab = lab_file_read(job->path, progress, error);
    return lab && attachments_unpack(lab, job->path, error)
               ? job_new(job->path, g_steal_pointer(&lab))
               : NULL;
}

void lab_window_offer_undo(LabWindow *self, Lab *replaced, LabPage *only, const char *text)
{
    self->replaced_page = only;
    g_clear_pointer(&self->replaced, lab_unref);
    self->replaced = lab_ref(replaced);
    lab_page_toast_with_undo(lab_window_get_page(self), text, "win.undo-open-lab");
}

static void lab_was_read(gpointer owner, gpointer result, const GError *error)
{
    LabWindow *self = owner;
    LabJob *done = result;
    if (!done) {
        lab_page_show_error(lab_window_get_page(self), _("Could Not Open the Lab"), error);
        return;
    }
    g_autoptr(Lab) before = lab_window_gather(self);
    lab_window_apply(self, done->lab, TRUE);
    remember(self, done);
    job_free(done);
    g_autofree char *text = g_strdup_printf(_("Opened %s"), self->lab_name);
    lab_window_offer_undo(self, before, NULL, text);
}

void lab_window_open_lab(LabWindow *self, const char *path)
{
    static const WorkerTask task = {
        .run = read_lab, .done = lab_was_read, .free_job = job_free, .free_result = job_free};
    worker_submit(lab_page_get_worker(lab_window_get_page(self)), &task, job_new(path, NULL), self);
}

static void on_chosen_to_open(GtkWidget *widget, const char *path)
{
    lab_window_open_lab(LAB_WINDOW(widget), path);
}

static void choose_to_open(GtkWidget *widget, const char *name, GVariant *parameter)
{
    compat_choose_to_open(widget, _("Open a Lab"), LAB_FILES, on_chosen_to_open);
}

static void undo_opening(GtkWidget *widget, const char *name, GVariant *parameter)
{
    LabWindow *self = LAB_WINDOW(widget);
    g_autoptr(Lab) replaced = g_steal_pointer(&self->replaced);
    if (replaced && self->replaced_page)
        lab_page_restore(self->replaced_page, replaced, TRUE);
    else if (replaced)
        lab_window_apply(self, replaced, TRUE);
}

static gpointer write_lab(gpointer data, Progress *progress, GError **error)
{
    const LabJob *job = data;
    progress_phase(progress, _("Saving the lab…"), 0, 1);
    g_autoptr(Lab) packed = lab_copy(job->lab);
    return attachments_pack(packed, progress, error) &&
                   lab_file_save(packed, job->path, progress, error)
               ? job_new(job->path, lab_ref(job->lab))
               : NULL;
}

static void lab_was_written(gpointer owner, gpointer result, const GError *error)
{
    LabWindow *self = owner;
    if (!result) {
        lab_page_show_error(lab_window_get_page(self), _("Could Not Save the Lab"), error);
        return;
    }
    remember(self, result);
    job_free(result);
    g_autofree char *message = g_strdup_printf(_("Saved %s"), self->lab_name);
    lab_page_toast(lab_window_get_page(self), message);
    if (self->closes_once_saved)
        lab_window_quit(self);
}

static void on_board_fetched(gpointer owner, LifeBoard *board)
{
    static const WorkerTask task = {
        .run = write_lab, .done = lab_was_written, .free_job = job_free, .free_result = job_free};
    LabWindow *self = owner;
    Lab *lab = lab_window_gather(self);
    life_board_unref(lab->life.board);
    lab->life.board = life_board_ref(board);
    worker_submit(lab_page_get_worker(lab_window_get_page(self)), &task,
                  job_new(self->lab_path, lab), self);
}

static void on_chosen_to_save(GtkWidget *widget, const char *path)
{
    LabWindow *self = LAB_WINDOW(widget);
    g_free(self->lab_path);
    self->lab_path = g_strdup(path);
    for (int tab = 0; tab < TAB_COUNT && self->closes_once_saved; tab++)
        worker_cancel(lab_page_get_worker(self->pages[tab]));
    LifeLoader *boards = life_page_get_loader(LIFE_PAGE(self->pages[TAB_LIFE]));
    life_loader_fetch_board(boards, on_board_fetched, self);
}

static void choose_to_save(GtkWidget *widget, const char *name, GVariant *parameter)
{
    LabWindow *self = LAB_WINDOW(widget);
    self->closes_once_saved = g_str_equal(name, "win.save-lab-and-close");
    lab_page_finish_typing(lab_window_get_page(self));
    compat_choose_to_save(widget, _("Save the Lab"),
                          self->lab_name ? self->lab_name : "lab." LAB_FILE_EXTENSION, LAB_FILES,
                          on_chosen_to_save);
}

void lab_window_install_file_actions(GtkWidgetClass *widget)
{
    gtk_widget_class_install_action(widget, "win.open-lab", NULL, choose_to_open);
    gtk_widget_class_install_action(widget, "win.undo-open-lab", NULL, undo_opening);
    gtk_widget_class_install_action(widget, "win.save-lab", NULL, choose_to_save);
    gtk_widget_class_install_action(widget, "win.save-lab-and-close", NULL, choose_to_save);
}

void lab_window_forget_files(LabWindow *self)
{
    g_clear_pointer(&self->lab_name, g_free);
    g_clear_pointer(&self->lab_path, g_free);
    g_clear_pointer(&self->saved, lab_unref);
    g_clear_pointer(&self->replaced, lab_unref);
}
