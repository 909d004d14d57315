/* Each way of getting a board is a job, and what follows once the worker has the board. */
#include "life/life-loader.h"

#include "lab/autosave.h"
#include "lab/lab-file.h"

#include <glib/gi18n.h>

/* Enough for the opening board to have something going on. */
#define OPENING_GENERATIONS 150

struct _LifeLoader {
    GObject parent_instance;
    LifeEditor *editor;
    LifeDriver *driver;
    LabPage *page;

    const LifeLesson *lesson;
    const LifeKernel *lesson_kernel;
    guint64 generations_due; /* to an example, once it has been drawn */
    LifeBoard *arriving;     /* from a lab, until the worker has it */
    LifeCensus saved;        /* of the board that is being opened again */
    LifeBoardFetched fetched;
    gpointer fetcher;
};

G_DEFINE_FINAL_TYPE(LifeLoader, life_loader, G_TYPE_OBJECT)

static guint forgotten_signal, arrived_signal;

static void use_gpu_kernel(LifeLoader *self, const char *name)
{
    life_driver_use_kernel(self->driver, LIFE_GPU, life_kernel_find(name, FALSE, NULL));
}

static void use_mode(LifeLoader *self, LifeMode mode)
{
    LifeJob job = {
        .request = {.kind = LIFE_REQUEST_USE_MODE, .mode = mode},
        .failure = _("Could Not Copy the Board"),
    };
    life_driver_submit(self->driver, job);
}

static gboolean runs_own(LifeLoader *self)
{
    const LifeStatus *status = life_driver_get_status(self->driver);
    return status && status->runs_own;
}

void life_loader_forget_board(LifeLoader *self)
{
    /* An example's kernel is slow or wrong, and was not the user's choice. */
    if (g_steal_pointer(&self->lesson) && !runs_own(self))
        life_driver_use_kernel(self->driver, LIFE_GPU, life_kernel_default(FALSE));
    g_clear_pointer(&self->arriving, life_board_unref);
    g_signal_emit(self, forgotten_signal, 0);
    life_editor_cancel(self->editor);
    life_editor_select(self->editor, (LifeRect){0});
}

static void on_loaded(gpointer owner, const LifeJob *job, const LifeAnswer *answer)
{
    LifeLoader *self = owner;
    if (answer->error)
        return;
    life_loader_forget_board(self);
    g_signal_emit(self, arrived_signal, 0);
    life_editor_fit_board(self->editor);
}

/* The job needs only its request and its `done`, which should begin with on_loaded(). */
static void load(LifeLoader *self, LifeJob job)
{
    self->generations_due = 0;
    job.phase = _("Reading the board");
    job.failure = _("Could Not Open the Board");
    job.owner = self;
    life_driver_set_playing(self->driver, FALSE);
    life_driver_submit(self->driver, job);
}

static LifeRequest opening(const char *path)
{
    return (LifeRequest){.kind = LIFE_REQUEST_OPEN, .path = path};
}

static LifeRequest parsing(const char *pattern)
{
    return (LifeRequest){.kind = LIFE_REQUEST_PARSE, .pattern = pattern};
}

void life_loader_open_file(LifeLoader *self, const char *path)
{
    load(self, (LifeJob){.request = opening(path), .done = on_loaded});
}

void life_loader_open_text(LifeLoader *self, const char *pattern)
{
    load(self, (LifeJob){.request = parsing(pattern), .done = on_loaded});
}

static LifeCensus present_census(LifeLoader *self)
{
    const LifeStatus *status = life_driver_get_status(self->driver);
    return status ? status->sides[status->lead].census : (LifeCensus){0};
}

static void on_reopened(gpointer owner, const LifeJob *job, const LifeAnswer *answer)
{
    LifeLoader *self = owner;
    on_loaded(self, job, answer);
    if (!answer->error)
        lab_page_toast(self->page,
                       life_census_equal(self->saved, present_census(self))
                           ? _("The file loads again as the same board.")
                           : _("The file loads as another board: only RLE keeps everything."));
}

void life_loader_reopen(LifeLoader *self, const char *path)
{
    self->saved = present_census(self);
    load(self, (LifeJob){.request = opening(path), .done = on_reopened});
}

static void on_first_frame(LifeLoader *self)
{
    /* An example may be chosen from another tab, when the panes have no size yet. */
    if (self->lesson && !life_driver_is_pictured(self->driver))
        return;
    g_signal_handlers_disconnect_by_func(self->driver, on_first_frame, self);
    /* A card makes an example's run in one go. The emulator may take many seconds over it, and so
     * shows it as it goes. */
    const LifeStatus *status = life_driver_get_status(self->driver);
    const Device *gpu = status ? status->sides[LIFE_GPU].device : NULL;
    if (self->generations_due && self->lesson && gpu && gpu->kind == DEVICE_EMULATOR)
        life_driver_play_until(self->driver,
                               status->sides[status->lead].generation + self->generations_due);
    else if (self->generations_due)
        life_driver_step(self->driver, self->generations_due);
    self->generations_due = 0;
}

/* The board is shown first, since the run may be long or have to wait for CUDA to start. */
static void run_once_shown(LifeLoader *self)
{
    g_signal_connect_object(self->driver, "frame", G_CALLBACK(on_first_frame), self,
                            G_CONNECT_SWAPPED);
}

static void on_started(gpointer owner, const LifeJob *job, const LifeAnswer *answer)
{
    on_loaded(owner, job, answer);
    run_once_shown(owner);
}

void life_loader_start(LifeLoader *self)
{
    const char *pattern = text_from_resource("data/examples/life/opening.rle");
    load(self, (LifeJob){.request = parsing(pattern), .done = on_started, .needs_no_gpu = TRUE});
    self->generations_due = OPENING_GENERATIONS;
}

static void on_example_loaded(gpointer owner, const LifeJob *job, const LifeAnswer *answer)
{
    LifeLoader *self = owner;
    const LifeExample *example = job->example;
    on_loaded(self, job, answer);
    if (answer->error)
        return;
    self->lesson = &example->lesson;
    self->lesson_kernel = life_kernel_find(example->kernel, FALSE, NULL);
    use_mode(self, LIFE_MODE_LOCKSTEP);
    use_gpu_kernel(self, example->kernel);
    self->generations_due = example->generations;
    run_once_shown(self);
}

void life_loader_open_example(LifeLoader *self, const LifeExample *example)
{
    const char *pattern = text_from_resource(example->file);
    load(self,
         (LifeJob){.request = parsing(pattern), .done = on_example_loaded, .example = example});
}

const LifeLesson *life_loader_get_lesson(LifeLoader *self)
{
    const LifeStatus *status = life_driver_get_status(self->driver);
    const LifeKernel *kernel = status ? status->sides[LIFE_GPU].kernel : NULL;
    return kernel && kernel == self->lesson_kernel && !status->is_open ? self->lesson : NULL;
}

void life_loader_mend_kernel(LifeLoader *self)
{
    self->lesson = NULL;
    use_gpu_kernel(self, "naive");
    life_driver_submit(self->driver, (LifeJob){.request.kind = LIFE_REQUEST_RESET,
                                               .failure = _("Could Not Reset")});
    life_driver_set_playing(self->driver, TRUE);
}

static LifeBoard *board_at_hand(LifeLoader *self)
{
    return self->arriving ? self->arriving : life_driver_get_snapshot(self->driver);
}

/* Whether the board is only on the worker, being too large for the driver to keep a snapshot. */
static gboolean is_out_of_reach(LifeLoader *self)
{
    const LifeStatus *status = life_driver_get_status(self->driver);
    return !self->arriving && status && life_grid_bytes(status->grid) > AUTOSAVE_BOARD_BYTES;
}

void life_loader_save(LifeLoader *self, LifeInputs *inputs)
{
    inputs->board = life_board_ref(board_at_hand(self));
    inputs->is_playing = life_driver_is_playing(self->driver);
    if (is_out_of_reach(self))
        inputs->large_board_hash = lab_board_hash(present_census(self));
    life_driver_save_choices(self->driver, inputs);
    /* An example's kernel was not the user's choice. */
    if (self->lesson && inputs->kernel.value == self->lesson_kernel)
        inputs->kernel.is_given = FALSE;
}

/* A board that could not be placed stays what the tab keeps, until another takes its place. */
static void on_restored(gpointer owner, const LifeJob *job, const LifeAnswer *answer)
{
    LifeLoader *self = owner;
    on_loaded(self, job, answer);
    if (answer->error)
        return;
    life_driver_set_snapshot(self->driver, job->request.board);
    life_editor_fit_pattern(self->editor);
}

void life_loader_restore(LifeLoader *self, const LifeInputs *inputs)
{
    LifeBoard *board = inputs->board;
    self->lesson = NULL;
    if (board) {
        life_board_unref(self->arriving);
        self->arriving = life_board_ref(board);
        load(self, (LifeJob){.request = {.kind = LIFE_REQUEST_LOAD, .board = board},
                             .done = on_restored});
    }
    /* Only the user may run a kernel of their own. */
    const LifeKernel *kernel = life_inputs_get_kernel(inputs);
    if (kernel)
        life_driver_use_kernel(self->driver, LIFE_GPU, kernel);
    if (kernel ? kernel->is_own : runs_own(self))
        self->generations_due = 0;
    /* Where a large board runs is decided by the device that it finds. */
    if (inputs->mode.is_given && board && life_grid_bytes(board->grid) <= AUTOSAVE_BOARD_BYTES)
        use_mode(self, inputs->mode.value);
    if (inputs->speed.is_given)
        life_driver_set_speed(self->driver, inputs->speed.value);
}

static void on_fetched(gpointer owner, const LifeJob *job, const LifeAnswer *answer)
{
    LifeLoader *self = owner;
    g_autoptr(GError) error = NULL;
    if (answer->error)
        return;
    if (lab_file_check_board(life_driver_get_status(self->driver)->grid, &error))
        self->fetched(self->fetcher, answer->cells);
    else
        lab_page_show_error(self->page, job->failure, error);
}

void life_loader_fetch_board(LifeLoader *self, LifeBoardFetched fetched, gpointer owner)
{
    if (!is_out_of_reach(self)) {
        fetched(owner, board_at_hand(self));
        return;
    }
    self->fetched = fetched;
    self->fetcher = owner;
    LifeJob job = {
        .request = {.kind = LIFE_REQUEST_WHOLE_BOARD, .most_bytes = LAB_FILE_MAX_BOARD_BYTES},
        .phase = _("Copying the board"),
        .failure = _("Could Not Save the Lab"),
        .needs_no_gpu = TRUE,
        .done = on_fetched,
        .owner = self,
    };
    life_driver_submit(self->driver, job);
}

LifeLoader *life_loader_new(LifeEditor *editor)
{
    LifeLoader *self = g_object_new(LIFE_TYPE_LOADER, NULL);
    self->editor = g_object_ref(editor);
    self->driver = editor->driver;
    self->page = editor->page;
    return self;
}

static void life_loader_finalize(GObject *object)
{
    LifeLoader *self = LIFE_LOADER(object);
    life_board_unref(self->arriving);
    g_object_unref(self->editor);
    G_OBJECT_CLASS(life_loader_parent_class)->finalize(object);
}

static void life_loader_class_init(LifeLoaderClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = life_loader_finalize;
    forgotten_signal = g_signal_new("forgotten", LIFE_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                    NULL, G_TYPE_NONE, 0);
    arrived_signal = g_signal_new("arrived", LIFE_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void life_loader_init(LifeLoader *self)
{
}
