/* Opens, saves and rereads the program's files, on a worker. Nothing here loses text: a file that
 * changed both here and on disk is neither read again nor written over. */
#include "program/program-files-private.h"

#include "base/errors.h"
#include "compat.h"
#include "device/child/folders.h"
#include "lab-page.h"
#include "program/editing/disk.h"

#include <glib/gi18n.h>

#define SOURCE_FILES                                                                               \
    ((const FileKind[]){                                                                           \
        {.name = _("CUDA, C++ and C Source"),                                                      \
         .patterns = "*.cu;*.cuh;*.cpp;*.cc;*.cxx;*.c;*.h;*.hpp"},                                 \
        {0},                                                                                       \
    })

/* A job of any kind here, and its result. */
typedef struct {
    GStrv paths;
    GPtrArray *texts; /* that were read: of NamedText, by path */
    gboolean joins;   /* they are added to the program, and do not replace it */
    FilesRefreshed then;

    SourceEditor *editor; /* whose text is saved. Only compared: it may be gone */
    char *text;
    char *expected_digest; /* of what it writes over; NULL for anything */
} DiskJob;

static void job_free(gpointer data)
{
    DiskJob *job = data;
    g_strfreev(job->paths);
    g_clear_pointer(&job->texts, g_ptr_array_unref);
    g_free(job->text);
    g_free(job->expected_digest);
    g_free(job);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiskJob, job_free)

/* Moves all that the job holds into its result. */
static DiskJob *finish(DiskJob *job)
{
    DiskJob *result = g_memdup2(job, sizeof *job);
    *job = (DiskJob){0};
    return result;
}

static void submit(ProgramFiles *self, const WorkerTask *task, DiskJob job)
{
    worker_submit(self->disk, task, g_memdup2(&job, sizeof job), self);
}

static const char *name_from(const char *folder, const char *path)
{
    return folder && folder[1] && path_is_within(path, folder) ? path + strlen(folder) + 1 : path;
}

static char *path_of(ProgramFiles *self, const Document *document)
{
    return g_canonicalize_filename(document->name, self->folder);
}

static void set_digest(Document *document, const char *text)
{
    g_free(document->digest);
    document->digest = source_digest(text);
}

static void toast_about(ProgramFiles *self, const char *format, const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *news = g_strdup_printf(format, name);
    lab_page_toast(lab_page_of(self), news);
}

static gpointer read_files(gpointer data, Progress *progress, GError **error)
{
    DiskJob *job = data;
    job->texts = sources_read_with_headers((const char *const *)job->paths, error);
    return job->texts ? finish(job) : NULL;
}

static void replace_program(ProgramFiles *self, const GPtrArray *texts)
{
    g_autofree char *folder = g_path_get_dirname(((const NamedText *)texts->pdata[0])->name);
    g_autoptr(GPtrArray) sources = named_texts_new(), digests = named_texts_new();
    for (guint i = 0; i < texts->len; i++) {
        const NamedText *read = texts->pdata[i];
        g_autofree char *digest = source_digest(read->text);
        named_texts_add(sources, name_from(folder, read->name), read->text);
        named_texts_add(digests, name_from(folder, read->name), digest);
    }
    g_signal_emit_by_name(self, "opening", g_strcmp0(folder, self->folder) == 0);
    program_files_restore(
        self, &(ProgramDraft){.sources = sources, .folder = folder, .digests = digests});
}

static void join_program(ProgramFiles *self, const GPtrArray *texts)
{
    const char *first = ((const NamedText *)texts->pdata[0])->name;
    if (!self->folder)
        self->folder = g_path_get_dirname(first);
    for (guint i = 0; i < texts->len; i++) {
        const NamedText *read = texts->pdata[i];
        const char *name = name_from(self->folder, read->name);
        if (!program_files_find(self, name))
            program_files_add_read(self, name, read->text);
        else if (i == 0)
            toast_about(self, _("The program already has a file called %s"), name);
    }
    program_files_show(self, name_from(self->folder, first));
    program_files_note_change(self);
}

static void files_were_read(gpointer owner, gpointer result, const GError *error)
{
    ProgramFiles *self = owner;
    g_autoptr(DiskJob) done = result;
    if (!done) {
        lab_page_show_error(lab_page_of(self), _("Could Not Open the File"), error);
        return;
    }
    if (done->joins)
        join_program(self, done->texts);
    else
        replace_program(self, done->texts);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        source_editor_focus(program_files_get_document(self)->editor);
}

static const WorkerTask reading = {
    .run = read_files, .done = files_were_read, .free_job = job_free, .free_result = job_free};

static void open_given(gpointer data)
{
    ProgramFiles *self = data;
    self->opening = 0;
    DiskJob job = {.paths = g_strdupv((GStrv)self->given->pdata), .joins = TRUE};
    for (char **path = job.paths; *path; path++)
        job.joins &= source_is_header(*path);
    g_ptr_array_set_size(self->given, 0);
    submit(self, &reading, job);
}

void program_files_open(ProgramFiles *self, const char *path)
{
    g_ptr_array_add(self->given, g_canonicalize_filename(path, NULL));
    if (!self->opening)
        self->opening = g_idle_add_once(open_given, self);
}

static void on_chosen_to_open(GtkWidget *widget, const char *path)
{
    program_files_open(PROGRAM_FILES(widget), path);
}

void program_files_choose_to_open(ProgramFiles *self)
{
    compat_choose_to_open(GTK_WIDGET(self), _("Open a Program"), SOURCE_FILES, on_chosen_to_open);
}

static void on_chosen_to_add(GtkWidget *widget, const char *path)
{
    submit(PROGRAM_FILES(widget), &reading,
           (DiskJob){.paths = g_strdupv((char *[]){(char *)path, NULL}), .joins = TRUE});
}

static void choose_to_add(GtkWidget *widget, const char *action, GVariant *parameter)
{
    compat_choose_to_open(widget, _("Open a File to Add"), SOURCE_FILES, on_chosen_to_add);
}

static gpointer write_file(gpointer data, Progress *progress, GError **error)
{
    DiskJob *job = data;
    g_autofree char *there =
        job->expected_digest ? source_read_for_editing(job->paths[0], NULL) : NULL;
    g_autofree char *digest = there ? source_digest(there) : NULL;
    g_autofree char *name = g_filename_display_basename(job->paths[0]);
    if (there && !g_str_equal(digest, job->expected_digest) && !g_str_equal(there, job->text)) {
        fail(error, LOCKSTEP_ERROR_INPUT,
             _("Another program has changed %s since it was opened here, so it was left alone. "
               "Use Save As to keep both versions, or to write over that one."),
             name);
        return NULL;
    }
    return source_save_edited(job->paths[0], job->text, error) ? finish(job) : NULL;
}

static gboolean is_alone_on_disk(ProgramFiles *self, const Document *document)
{
    for (guint i = 0; i < self->documents->len; i++) {
        const Document *other = self->documents->pdata[i];
        if (other != document && other->digest)
            return FALSE;
    }
    return TRUE;
}

/* The program's folder follows its one saved file. The file keeps its name if another has the new
 * one, and then counts as not saved. */
static void move_document(ProgramFiles *self, Document *document, const char *path,
                          const char *text)
{
    g_autofree char *old_path = self->folder ? path_of(self, document) : NULL;
    gboolean moves_folder = g_strcmp0(old_path, path) != 0 && is_alone_on_disk(self, document);
    g_autofree char *folder = moves_folder ? g_path_get_dirname(path) : g_strdup(self->folder);
    const Document *namesake = program_files_find(self, name_from(folder, path));
    if (namesake && namesake != document)
        return;
    g_free(document->name);
    document->name = g_strdup(name_from(folder, path));
    set_digest(document, text);
    g_free(self->folder);
    self->folder = g_steal_pointer(&folder);
}

static void file_was_written(gpointer owner, gpointer result, const GError *error)
{
    ProgramFiles *self = owner;
    g_autoptr(DiskJob) done = result;
    if (!done) {
        lab_page_show_error(lab_page_of(self), _("Could Not Save"), error);
        return;
    }
    for (guint i = 0; i < self->documents->len; i++) {
        Document *document = self->documents->pdata[i];
        if (document->editor == done->editor)
            move_document(self, document, done->paths[0], done->text);
    }
    program_files_note_change(self);
    toast_about(self, _("Saved %s"), done->paths[0]);
}

static void save_to(ProgramFiles *self, const char *path, const char *expected_digest)
{
    static const WorkerTask task = {
        .run = write_file, .done = file_was_written, .free_job = job_free, .free_result = job_free};
    const Document *document = program_files_get_document(self);
    DiskJob job = {
        .paths = g_strdupv((char *[]){(char *)path, NULL}),
        .editor = document->editor,
        .text = g_strdup(document->text),
        .expected_digest = g_strdup(expected_digest),
    };
    submit(self, &task, job);
}

static void on_chosen_to_save(GtkWidget *widget, const char *path)
{
    save_to(PROGRAM_FILES(widget), path, NULL);
}

static void choose_to_save(GtkWidget *widget, const char *action, GVariant *parameter)
{
    g_autofree char *name =
        g_filename_display_basename(program_files_get_shown(PROGRAM_FILES(widget)));
    compat_choose_to_save(widget, _("Save the File"), name, SOURCE_FILES, on_chosen_to_save);
}

void program_files_save(ProgramFiles *self)
{
    const Document *document = program_files_get_document(self);
    g_autofree char *path = document->digest ? path_of(self, document) : NULL;
    if (path)
        save_to(self, path, document->digest);
    else
        choose_to_save(GTK_WIDGET(self), NULL, NULL);
}

/* A file that has gone, or cannot be read, leaves its text here as it is. */
static gpointer reread_files(gpointer data, Progress *progress, GError **error)
{
    DiskJob *job = data;
    job->texts = named_texts_new();
    for (char **path = job->paths; *path; path++) {
        g_autofree char *text = source_read_for_editing(*path, NULL);
        if (text)
            named_texts_add(job->texts, *path, text);
    }
    return finish(job);
}

static void follow_disk(ProgramFiles *self, Document *document, const char *on_disk)
{
    if (g_str_equal(on_disk, document->text) || !document_matches_disk(document))
        return;
    guint line = source_editor_get_cursor_line(document->editor);
    set_digest(document, on_disk);
    program_files_set_text(self, document->name, on_disk);
    source_editor_go_to(document->editor, line, FALSE);
    toast_about(self, _("%s changed on disk, and was read again"), document->name);
}

static void files_were_reread(gpointer owner, gpointer result, const GError *error)
{
    ProgramFiles *self = owner;
    g_autoptr(DiskJob) done = result;
    for (guint i = 0; i < self->documents->len; i++) {
        Document *document = self->documents->pdata[i];
        g_autofree char *path = document->digest ? path_of(self, document) : NULL;
        const char *on_disk = path ? named_texts_find(done->texts, path) : NULL;
        if (on_disk)
            follow_disk(self, document, on_disk);
    }
    if (done->then)
        done->then(self);
}

static const WorkerTask rereading = {
    .run = reread_files, .done = files_were_reread, .free_job = job_free, .free_result = job_free};

void program_files_drop_refresh(ProgramFiles *self)
{
    worker_drop(self->disk, &rereading, self);
}

void program_files_refresh(ProgramFiles *self, FilesRefreshed then)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; i < self->documents->len; i++) {
        const Document *document = self->documents->pdata[i];
        g_autofree char *path = document->digest ? path_of(self, document) : NULL;
        if (path)
            g_strv_builder_add(paths, path);
    }
    submit(self, &rereading, (DiskJob){.paths = g_strv_builder_end(paths), .then = then});
}

void program_files_install_disk_actions(GtkWidgetClass *widget)
{
    gtk_widget_class_install_action(widget, "files.add", NULL, choose_to_add);
    gtk_widget_class_install_action(widget, "files.save-as", NULL, choose_to_save);
}
