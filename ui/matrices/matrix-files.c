#include "matrices/matrix-files.h"

#include "base/table/table-file.h"

#include <glib/gi18n.h>

typedef struct {
    Table *table;
    char *path;
} Save;

const FileKind *matrix_file_kinds(void)
{
    static FileKind kinds[2];
    kinds[0] = (FileKind){_("Matrices"), "*.csv;*.tsv;*.txt;*.mtx;*.npy;*.gz"};
    return kinds;
}

static gpointer run_save(gpointer job, Progress *progress, GError **error)
{
    const Save *save = job;
    progress_phase(progress, _("Saving…"), 0, 1);
    return table_save(save->table, save->path, progress, error)
               ? g_filename_display_basename(save->path)
               : NULL;
}

static void saved(gpointer page, gpointer name, const GError *error)
{
    if (error) {
        lab_page_show_error(page, _("Could Not Save"), error);
        return;
    }
    g_autofree char *message = g_strdup_printf(_("Saved %s"), (char *)name);
    lab_page_toast(page, message);
    g_free(name);
}

static void save_free(gpointer job)
{
    Save *save = job;
    table_unref(save->table);
    g_free(save->path);
    g_free(save);
}

void matrix_save(LabPage *page, Table *table, const char *path)
{
    static const WorkerTask task = {run_save, saved, save_free, g_free};
    Save save = {table_ref(table), g_strdup(path)};
    worker_submit(lab_page_get_worker(page), &task, g_memdup2(&save, sizeof save), page);
}
