/* One kind of job saves a matrix or a text, and ends in a toast or a dialog. */
#include "matrices/matrix-files.h"

#include "base/file.h"
#include "base/table/table-file.h"

#include <glib/gi18n.h>

typedef struct {
    char *path;
    Table *table; /* one of these two is NULL */
    char *text;
} SaveJob;

const FileKind *matrix_file_kinds(void)
{
    static FileKind kinds[2];
    kinds[0] = (FileKind){.name = _("Matrices"), .patterns = "*.csv;*.tsv;*.txt;*.mtx;*.npy;*.gz"};
    return kinds;
}

const FileKind *kernel_file_kinds(void)
{
    static FileKind kinds[2];
    kinds[0] = (FileKind){.name = _("CUDA Source"), .patterns = "*.cu;*.cuh"};
    return kinds;
}

/* Returns the file's name. */
static gpointer save(gpointer data, Progress *progress, GError **error)
{
    const SaveJob *job = data;
    progress_phase(progress, _("Saving…"), 0, 1);
    gboolean is_saved = job->table ? table_save(job->table, job->path, progress, error)
                                   : file_save_text(job->path, job->text, error);
    return is_saved ? g_filename_display_basename(job->path) : NULL;
}

static void saved(gpointer page, gpointer result, const GError *error)
{
    g_autofree char *name = result;
    if (!name) {
        lab_page_show_error(page, _("Could Not Save"), error);
        return;
    }
    g_autofree char *message = g_strdup_printf(_("Saved %s"), name);
    lab_page_toast(page, message);
}

static void save_job_free(gpointer data)
{
    SaveJob *job = data;
    g_free(job->path);
    table_unref(job->table);
    g_free(job->text);
    g_free(job);
}

static void submit(LabPage *page, SaveJob job)
{
    static const WorkerTask task = {
        .run = save,
        .done = saved,
        .free_job = save_job_free,
        .free_result = g_free,
    };
    worker_submit(lab_page_get_worker(page), &task, g_memdup2(&job, sizeof job), page);
}

void matrix_files_save_table(LabPage *page, Table *table, const char *path)
{
    submit(page, (SaveJob){.path = g_strdup(path), .table = table_ref(table)});
}

void matrix_files_save_text(LabPage *page, const char *text, const char *path)
{
    submit(page, (SaveJob){.path = g_strdup(path), .text = g_strdup(text)});
}
