/* Where the tab's boards come from and go to: files and examples. */
#include "life/life-page-private.h"

#include "compat.h"
#include "life/rule.h"

#include <glib/gi18n.h>

#define OPENING_GENERATIONS 150

typedef struct {
    const char *id, *title, *file, *kernel;
    guint64 generations;
    LifeLesson lesson;
} Example;

static const Example examples[] = {
    {"torus",
     N_("Life on a Torus"),
     "data/examples/life/torus.rle",
     "shared",
     100,
     {N_("A 2000×2000 torus from a file, run 100 generations by the shared-memory kernel"),
      N_("The board stays on the GPU, and only the pane’s pixels are copied. The times below "
         "set all 100 steps against one copy and one drawing."),
      N_("Save and Load Again…"), "life.save-and-reload"}},
    {"in-place",
     N_("A Kernel That Updates in Place"),
     "data/examples/life/in-place.rle",
     "in-place",
     100,
     {N_("This kernel writes each new cell over the old one"),
      N_("A block never changes, so it hides the fault; anything that moves shows it at once. The "
         "fix is to read one board and write another."),
      N_("Use Two Boards"), "life.mend-kernel"}},
};

void life_page_use_kernel(LifePage *self, const char *name)
{
    LifeJob job = {life_job_set_kernel, .failure = _("Could Not Change the Kernel")};
    job.setup.kernels[LIFE_GPU] = life_kernel_find(name, FALSE, NULL);
    life_driver_submit(self->driver, job);
}

void life_page_forget_board(LifePage *self)
{
    /* An example's kernel is slow or wrong, and was not the user's choice. */
    if (g_steal_pointer(&self->lesson))
        life_page_use_kernel(self, "tuned");
    g_clear_pointer(&self->arriving, life_board_unref);
    life_plot_clear(self->plot);
    life_editor_cancel(self->editor);
    life_editor_select(self->editor, (LifeRect){0});
}

void life_page_show_new_board(gpointer data, const LifeJob *job)
{
    LifePage *self = data;
    if (job->error)
        return;
    life_page_forget_board(self);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        life_page_focus_board(self);
    if (job->flag)
        life_editor_fit_pattern(self->editor);
    else
        life_editor_fit(self->editor, life_grid_rect(job->status.grid));
}

void life_page_load(LifePage *self, LifeJob job)
{
    self->generations_due = 0;
    job.phase = _("Reading the board");
    job.failure = _("Could Not Open the Board");
    job.done = job.done ? job.done : life_page_show_new_board;
    job.owner = self;
    life_driver_set_playing(self->driver, FALSE);
    life_driver_submit(self->driver, job);
}

void life_page_open_text(LifePage *self, const char *text)
{
    life_page_load(self, (LifeJob){life_job_parse, .text = g_strdup(text)});
}

static void open_file(LabPage *page, const char *path)
{
    life_page_load(LIFE_PAGE(page), (LifeJob){life_job_open, .text = g_strdup(path)});
}

static void on_chosen_to_open(GtkWidget *page, const char *path)
{
    open_file(LAB_PAGE(page), path);
}

static void choose_to_open(LabPage *page)
{
    const FileKind kinds[] = {
        {_("Life Boards"), "*.rle;*.cells;*.lif;*.life;*.mc;*.txt;*.csv;*.gz"},
        {0},
    };
    compat_choose_to_open(GTK_WIDGET(page), _("Open Board"), kinds, on_chosen_to_open);
}

static void on_saved(gpointer page, const LifeJob *job)
{
    g_autofree char *name = g_filename_display_basename(job->text);
    g_autofree char *message = g_strdup_printf(_("Saved %s"), name);
    if (!job->error && !job->warning)
        lab_page_toast(page, message);
}

static void save_as(LifePage *self, const char *path, void (*done)(gpointer, const LifeJob *))
{
    life_driver_submit(self->driver, (LifeJob){life_job_save, _("Saving the board"),
                                               _("Could Not Save the Board"), done, self,
                                               .text = g_strdup(path)});
}

static void on_chosen_to_save(GtkWidget *page, const char *path)
{
    save_as(LIFE_PAGE(page), path, on_saved);
}

static void choose_to_save(LifePage *self, FileChosen chosen)
{
    const FileKind kinds[] = {
        {_("Boards (.rle, .cells, .txt) and Pictures (.png)"), "*.rle;*.cells;*.txt;*.png;*.gz"},
        {0},
    };
    compat_choose_to_save(GTK_WIDGET(self), _("Save Board"), _("board.rle"), kinds, chosen);
}

static void save(LabPage *page)
{
    choose_to_save(LIFE_PAGE(page), on_chosen_to_save);
}

static void on_reloaded(gpointer data, const LifeJob *job)
{
    LifePage *self = data;
    life_page_show_new_board(self, job);
    if (!job->error)
        lab_page_toast(LAB_PAGE(self),
                       life_census_equal(self->saved, job->status.sides[job->status.lead].census)
                           ? _("The file loads again as the same board.")
                           : _("The file loads as another board: only RLE keeps everything."));
}

static void on_saved_to_reload(gpointer data, const LifeJob *job)
{
    LifePage *self = data;
    self->saved = job->status.sides[job->status.lead].census;
    if (!job->error)
        life_page_load(self,
                       (LifeJob){life_job_open, .done = on_reloaded, .text = g_strdup(job->text)});
}

static void on_chosen_to_reload(GtkWidget *page, const char *path)
{
    save_as(LIFE_PAGE(page), path, on_saved_to_reload);
}

void life_page_save_and_reload(LifePage *self)
{
    choose_to_save(self, on_chosen_to_reload);
}

static void run(LifePage *self, guint64 generations)
{
    life_driver_submit(self->driver, (LifeJob){life_job_step, _("Running"),
                                               _("Could Not Run the Board"), .count = generations});
}

void life_page_mend_kernel(LifePage *self)
{
    self->lesson = NULL;
    life_page_use_kernel(self, "naive");
    life_driver_submit(self->driver, (LifeJob){life_job_reset, .failure = _("Could Not Reset")});
    life_driver_set_playing(self->driver, TRUE);
}

static void list_examples(LabPage *page, GMenu *menu)
{
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++)
        lab_page_offer_example(page, menu, _(examples[i].title), examples[i].id);
}

static void on_first_frame(LifePage *self)
{
    g_signal_handlers_disconnect_by_func(self->driver, on_first_frame, self);
    if (self->generations_due)
        run(self, self->generations_due);
    self->generations_due = 0;
}

/* The board is shown first, since the run may be long or have to wait for CUDA to start. */
static void run_once_shown(LifePage *self)
{
    g_signal_connect_swapped(self->driver, "frame", G_CALLBACK(on_first_frame), self);
}

static void on_example_arrived(gpointer data, const LifeJob *job)
{
    LifePage *self = data;
    const Example *example = &examples[job->count];
    life_page_show_new_board(self, job);
    if (job->error)
        return;
    self->lesson = &example->lesson;
    life_driver_submit(self->driver,
                       (LifeJob){life_job_set_mode, .failure = _("Could Not Copy the Board"),
                                 .setup.mode = LIFE_MODE_LOCKSTEP});
    life_page_use_kernel(self, example->kernel);
    self->generations_due = example->generations;
    run_once_shown(self);
}

static void load_example(LabPage *page, const char *id)
{
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++)
        if (g_str_equal(examples[i].id, id))
            life_page_load(LIFE_PAGE(page),
                           (LifeJob){life_job_parse, .done = on_example_arrived, .count = i,
                                     .text = g_strdup(text_from_resource(examples[i].file))});
}

static void device_changed(LabPage *page)
{
    life_driver_submit(LIFE_PAGE(page)->driver,
                       (LifeJob){life_job_set_device, _("Starting the GPU"),
                                 _("Could Not Use the GPU"),
                                 .text = g_strdup(lab_page_get_device_id(page))});
}

static void on_opening_arrived(gpointer data, const LifeJob *job)
{
    LifePage *self = data;
    life_page_show_new_board(self, job);
    run_once_shown(self);
}

static void start(LabPage *page)
{
    life_page_load(
        LIFE_PAGE(page),
        (LifeJob){life_job_parse, .done = on_opening_arrived, .needs_no_gpu = TRUE,
                  .text = g_strdup(text_from_resource("data/examples/life/opening.rle"))});
    LIFE_PAGE(page)->generations_due = OPENING_GENERATIONS;
}

void life_page_install_file_methods(LabPageClass *class)
{
    static const char *const extensions[] = {"rle", "cells", "lif", "life", "mc", "txt", NULL};
    class->start = start;
    class->device_changed = device_changed;
    class->open = choose_to_open;
    class->save = save;
    class->open_file = open_file;
    class->extensions = extensions;
    class->list_examples = list_examples;
    class->load_example = load_example;
}
