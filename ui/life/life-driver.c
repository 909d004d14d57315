#include "life/life-driver.h"

#include "base/errors.h"
#include "base/stopwatch.h"
#include "device/fault.h"
#include "lab/autosave.h"

#include <glib/gi18n.h>

#define TICK_MILLISECONDS 16
#define FRAME_STEP_SECONDS 0.016
#define KEEPSAKE_SECONDS 0.25

struct _LifeDriver {
    GObject parent_instance;
    LabPage *page; /* NULL once closed */
    LifeEngine *engine;

    gboolean has_status;
    LifeStatus status;
    LifeFrame frame;
    LifeBoard *keepsake, *origin;
    double next_keepsake; /* while playing */

    LifeView view;
    LifePaneSize sizes[LIFE_SIDES];
    guint frames_under_way;
    gboolean wants_frame, wants_keepsake;

    guint ticker; /* while playing */
    double speed, generations_due, last_tick;
};

G_DEFINE_FINAL_TYPE(LifeDriver, life_driver, G_TYPE_OBJECT)

static guint changed_signal, frame_signal;

/* A job on its way. The worker and the main thread each hold a reference. */
typedef struct {
    LifeJob job;
    LifeEngine *engine;
    const char *device_id;
    LifeBoard *origin;
    /* For frames. */
    LifeView view;
    LifePaneSize sizes[LIFE_SIDES];
    LifeFrame frame;
} Parcel;

static void frame_clear(LifeFrame *frame)
{
    for (LifeSideId id = 0; id < LIFE_SIDES; id++) {
        g_clear_pointer(&frame->sides[id].shades, g_free);
        g_clear_pointer(&frame->marks[id].shades, g_free);
    }
}

static void parcel_clear(gpointer data)
{
    Parcel *parcel = data;
    g_free(parcel->job.text);
    g_free(parcel->job.warning);
    life_board_unref(parcel->job.board);
    life_board_unref(parcel->origin);
    g_clear_error(&parcel->job.error);
    frame_clear(&parcel->frame);
}

static void parcel_release(gpointer parcel)
{
    g_atomic_rc_box_release_full(parcel, parcel_clear);
}

static gpointer run_parcel(gpointer data, Progress *progress, GError **unused)
{
    Parcel *parcel = data;
    LifeJob *job = &parcel->job;
    LifeEngine *engine = parcel->engine;
    LifeSession *session = engine->session;
    job->progress = progress;
    if (job->phase)
        progress_phase(progress, job->phase, 0, 1);
    g_autoptr(GError) gpu_error = NULL;
    if (!engine->setup.gpu && !job->needs_no_gpu)
        life_job_set_device(engine, &(LifeJob){.text = (char *)parcel->device_id}, &gpu_error);
    gboolean makes_board = job->operation == life_job_parse || job->operation == life_job_start;
    if ((makes_board || life_session_has_board(session)) &&
        !job->operation(engine, job, &job->error))
        engine->is_halted |= !error_is_cancelled(job->error) && job->count > 0;
    if (!job->error)
        job->error = g_steal_pointer(&gpu_error);
    job->has_status = life_session_has_board(session);
    if (job->has_status)
        job->status = life_session_status(session);
    if (life_session_origin(session))
        parcel->origin = life_board_ref(life_session_origin(session));
    return g_atomic_rc_box_acquire(parcel);
}

/* Advances by up to `count`, then takes the pictures and, given `flag`, a keepsake. */
static gboolean make_frame(LifeEngine *engine, LifeJob *job, GError **error)
{
    Parcel *parcel = (Parcel *)job;
    LifeSession *session = engine->session;
    if (engine->is_halted)
        job->count = 0;
    if (job->count > 0 &&
        !life_session_advance(session, job->count, FRAME_STEP_SECONDS, job->progress, error))
        return FALSE;
    LifeStatus status = life_session_status(session);
    engine->is_halted |= job->count > 0 && status.difference.cells > 0;

    LifeRect board = life_grid_rect(status.grid);
    for (LifeSideId id = 0; id < LIFE_SIDES; id++) {
        LifePicture *picture = &parcel->frame.sides[id], *marks = &parcel->frame.marks[id];
        picture->view = marks->view = life_view_viewport(&parcel->view, parcel->sizes[id], board);
        if (status.sides[id].device && !life_session_picture(session, id, picture, error))
            return FALSE;
        life_session_picture_marks(session, marks);
    }
    if (job->flag && life_grid_bytes(status.grid) <= AUTOSAVE_BOARD_BYTES)
        return (job->board = life_session_extract(session, board, error)) != NULL;
    return TRUE;
}

static void stop_ticking(LifeDriver *self)
{
    g_clear_handle_id(&self->ticker, g_source_remove);
}

/* Returns FALSE if the job failed. */
static gboolean receive(LifeDriver *self, Parcel *parcel)
{
    const LifeJob *job = &parcel->job;
    if (job->has_status) {
        self->has_status = TRUE;
        self->status = job->status;
        life_board_unref(self->origin);
        self->origin = g_steal_pointer(&parcel->origin);
    }
    if (job->error && (job->failure || fault_of(job->error)) && !error_is_cancelled(job->error)) {
        stop_ticking(self);
        lab_page_show_error(
            self->page, job->failure ? job->failure : _("Could Not Change the Board"), job->error);
    } else if (job->warning && !job->error) {
        lab_page_toast(self->page, job->warning);
    }
    return job->error == NULL;
}

static void fetch_frames(LifeDriver *self);

static void on_frame_done(gpointer owner, gpointer result, const GError *cancelled)
{
    LifeDriver *self = owner;
    Parcel *parcel = result;
    self->frames_under_way--;
    LifeJob *job = parcel ? &parcel->job : NULL;
    if (job && job->count > 0 && job->status.difference.cells > 0) {
        stop_ticking(self);
        self->wants_frame = self->wants_keepsake = TRUE;
    }
    if (job && receive(self, parcel)) {
        frame_clear(&self->frame);
        self->frame = parcel->frame;
        parcel->frame = (LifeFrame){0};
        if (job->flag)
            life_driver_set_keepsake(self, job->board);
    } else {
        /* Unless it was the picture that failed, and would only fail again. */
        self->wants_frame |= !job || job->count > 0 || error_is_cancelled(job->error);
    }
    fetch_frames(self);
    g_signal_emit(self, changed_signal, 0);
    g_signal_emit(self, frame_signal, 0);
    g_clear_pointer(&parcel, parcel_release);
}

static const WorkerTask frame_task = {run_parcel, on_frame_done, parcel_release, parcel_release};

static void send_frame(LifeDriver *self, guint64 generations)
{
    gboolean keeps = self->ticker ? stopwatch_now() >= self->next_keepsake : self->wants_keepsake;
    if (keeps)
        self->next_keepsake = stopwatch_now() + KEEPSAKE_SECONDS;
    Parcel *parcel = g_atomic_rc_box_new0(Parcel);
    parcel->job = (LifeJob){make_frame, .failure = _("Could Not Run the Board"),
                            .needs_no_gpu = TRUE, .count = generations, .flag = keeps};
    parcel->engine = self->engine;
    parcel->view = self->view;
    memcpy(parcel->sizes, self->sizes, sizeof self->sizes);
    self->wants_keepsake &= !parcel->job.flag;
    self->wants_frame = FALSE;
    self->frames_under_way++;
    worker_submit(lab_page_get_worker(self->page), &frame_task, parcel, self);
}

static void fetch_frames(LifeDriver *self)
{
    if (!self->page)
        return;
    /* With a second frame waiting, the device works on while the window draws the first. */
    while (self->ticker && self->speed == LIFE_FLAT_OUT && self->frames_under_way < 2)
        send_frame(self, LIFE_MAX_GENERATION);
    guint64 due = self->ticker ? (guint64)self->generations_due : 0;
    if (self->frames_under_way == 0 && (self->wants_frame || due > 0)) {
        self->generations_due -= (double)due;
        send_frame(self, due);
    }
}

static void on_job_done(gpointer owner, gpointer result, const GError *cancelled)
{
    LifeDriver *self = owner;
    Parcel *parcel = result;
    if (parcel) {
        receive(self, parcel);
        g_signal_emit(self, changed_signal, 0);
        if (parcel->job.done)
            parcel->job.done(parcel->job.owner, &parcel->job);
        parcel_release(parcel);
    }
    self->wants_frame = self->wants_keepsake = TRUE;
    fetch_frames(self);
}

void life_driver_submit(LifeDriver *self, LifeJob job)
{
    static const WorkerTask task = {run_parcel, on_job_done, parcel_release, parcel_release};
    Parcel *parcel = g_atomic_rc_box_new0(Parcel);
    parcel->job = job;
    parcel->engine = self->engine;
    if (!self->page) {
        parcel_release(parcel);
        return;
    }
    parcel->device_id = lab_page_get_device_id(self->page);
    worker_submit(lab_page_get_worker(self->page), &task, parcel, self);
}

void life_driver_show(LifeDriver *self, LifeView view, const LifePaneSize sizes[LIFE_SIDES])
{
    self->view = view;
    memcpy(self->sizes, sizes, sizeof self->sizes);
    self->wants_frame = TRUE;
    fetch_frames(self);
}

/* A board that cannot keep up is not owed the generations that it missed. */
static gboolean on_tick(gpointer data)
{
    LifeDriver *self = data;
    double now = stopwatch_now();
    self->generations_due += (now - self->last_tick) * self->speed;
    self->generations_due = MIN(self->generations_due, 1 + self->speed / 10);
    self->last_tick = now;
    fetch_frames(self);
    return G_SOURCE_CONTINUE;
}

void life_driver_set_playing(LifeDriver *self, gboolean playing)
{
    if (!self->page || playing == life_driver_is_playing(self))
        return;
    if (playing) {
        life_driver_submit(self,
                           (LifeJob){life_job_begin_run, .failure = _("Could Not Run the Board")});
        self->ticker = g_timeout_add(TICK_MILLISECONDS, on_tick, self);
        self->last_tick = stopwatch_now();
        self->generations_due = 1;
    } else {
        stop_ticking(self);
        worker_drop(lab_page_get_worker(self->page), &frame_task, self);
        self->frames_under_way = 0;
        self->wants_frame = self->wants_keepsake = TRUE;
    }
    fetch_frames(self);
    g_signal_emit(self, changed_signal, 0);
}

gboolean life_driver_is_playing(LifeDriver *self)
{
    return self->ticker != 0;
}

void life_driver_set_speed(LifeDriver *self, double generations_per_second)
{
    self->speed = generations_per_second;
}

const LifeStatus *life_driver_get_status(LifeDriver *self)
{
    return self->has_status ? &self->status : NULL;
}

const LifeFrame *life_driver_get_frame(LifeDriver *self)
{
    return &self->frame;
}

LifeBoard *life_driver_get_keepsake(LifeDriver *self)
{
    return self->keepsake;
}

LifeBoard *life_driver_get_origin(LifeDriver *self)
{
    return self->origin;
}

void life_driver_set_keepsake(LifeDriver *self, LifeBoard *board)
{
    life_board_unref(self->keepsake);
    self->keepsake = life_board_ref(board);
}

LifeDriver *life_driver_new(LabPage *page)
{
    LifeDriver *self = g_object_new(LIFE_TYPE_DRIVER, NULL);
    self->page = page;
    self->engine = g_new0(LifeEngine, 1);
    self->engine->setup = (LifeSetup){
        LIFE_MODE_LOCKSTEP, NULL, {life_kernel_default(TRUE), life_kernel_default(FALSE)}};
    self->engine->session = life_session_new(self->engine->setup, TRUE);
    return self;
}

static void engine_free(gpointer data)
{
    LifeEngine *engine = data;
    life_session_free(engine->session);
    g_free(engine);
}

/* The session holds device memory, so it ends on the worker, after every job that uses it. */
void life_driver_close(LifeDriver *self)
{
    static const WorkerTask farewell = {.free_job = engine_free};
    stop_ticking(self);
    if (self->page)
        worker_submit(lab_page_get_worker(self->page), &farewell, self->engine, NULL);
    self->page = NULL;
}

static void life_driver_finalize(GObject *object)
{
    LifeDriver *self = LIFE_DRIVER(object);
    frame_clear(&self->frame);
    life_board_unref(self->keepsake);
    life_board_unref(self->origin);
    G_OBJECT_CLASS(life_driver_parent_class)->finalize(object);
}

static void life_driver_class_init(LifeDriverClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = life_driver_finalize;
    changed_signal = g_signal_new("changed", LIFE_TYPE_DRIVER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    frame_signal = g_signal_new("frame", LIFE_TYPE_DRIVER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void life_driver_init(LifeDriver *self)
{
    self->view.scale = 1;
}
