/* The main thread's half of running the engine. A job is sent for each thing that the user does.
 * Frames are sent whenever the picture may be out of date and, while playing, on a timer. */
#include "life/life-driver.h"

#include "base/errors.h"
#include "base/stopwatch.h"
#include "device/fault.h"
#include "life/life-inputs.h"
#include "life/life-tasks.h"

#include <glib/gi18n.h>

/* About 60 Hz. */
#define TICK_MILLISECONDS 16
/* While playing, the board is copied for the autosave only this often. */
#define SNAPSHOT_SECONDS 0.25
/* A board that cannot keep up is owed no more than this much of the time that it missed. */
#define MOST_SECONDS_OWED 0.1
#define USUAL_SPEED 30

struct _LifeDriver {
    GObject parent_instance;
    LabPage *page; /* NULL once closed */
    LifeEngine *engine;

    gboolean has_status;
    LifeStatus status;
    LifeFrame frame;
    LifeBoard *snapshot, *origin;
    double next_snapshot; /* while playing */

    /* What was asked for, and is not in the status yet. A card takes seconds to start. */
    guint jobs_under_way;
    const LifeKernel *asked_kernel;
    OPTIONAL(LifeMode) asked_mode;

    LifeView view;
    LifePaneSize sizes[LIFE_SIDES];
    guint frames_under_way;
    gboolean wants_frame, wants_snapshot;

    int speed;
    guint ticker;            /* while playing */
    guint64 last_generation; /* at which playing stops */
    double generations_due, last_tick;
};

G_DEFINE_FINAL_TYPE(LifeDriver, life_driver, G_TYPE_OBJECT)

static guint changed_signal, frame_signal, will_run_signal;

static void stop_ticking(LifeDriver *self)
{
    g_clear_handle_id(&self->ticker, g_source_remove);
}

gboolean life_driver_is_racing(LifeDriver *self)
{
    return self->has_status && self->status.mode == LIFE_MODE_RACE;
}

static int speed_in_force(LifeDriver *self)
{
    gboolean hurries = life_driver_is_racing(self) || self->last_generation < LIFE_MAX_GENERATION;
    return hurries ? LIFE_FLAT_OUT : self->speed;
}

static void take_aftermath(LifeDriver *self, const LifeAftermath *aftermath)
{
    if (!aftermath->has_board)
        return;
    self->has_status = TRUE;
    life_diagnosis_unref(self->status.diagnosis);
    self->status = aftermath->status;
    life_diagnosis_ref(self->status.diagnosis);
    life_board_unref(self->origin);
    self->origin = life_board_ref(aftermath->origin);
}

/* With no `failure` for a heading, the sender shows any error but a device's. */
static void show_problems(LifeDriver *self, const LifeAnswer *answer, const char *failure)
{
    const GError *error = answer->error;
    const LifeDiagnosis *diagnosis = self->status.diagnosis;
    if (error && diagnosis && g_strcmp0(diagnosis->refusal, error->message) == 0) {
        stop_ticking(self); /* the verdict says it, beside the source */
    } else if (error && (failure || fault_of(error)) && !error_is_cancelled(error)) {
        stop_ticking(self);
        lab_page_show_error(self->page, failure ? failure : _("Could Not Change the Board"), error);
    } else if (answer->warning && !error) {
        lab_page_toast(self->page, answer->warning);
    }
}

static void take_frame(LifeDriver *self, LifeFrameTask *task)
{
    const LifeStatus *status = &task->aftermath.status;
    if (task->played && (status->difference.cells > 0 ||
                         status->sides[status->lead].generation >= task->last_generation)) {
        stop_ticking(self);
        self->wants_frame = self->wants_snapshot = TRUE;
    }
    take_aftermath(self, &task->aftermath);
    show_problems(self, &task->answer, _("Could Not Run the Board"));
    if (task->answer.error) {
        /* Unless it was the picture that failed, and would only fail again. */
        self->wants_frame |= task->played || error_is_cancelled(task->answer.error);
        return;
    }
    life_frame_clear(&self->frame);
    self->frame = task->frame;
    task->frame = (LifeFrame){0};
    if (task->wants_snapshot)
        life_driver_set_snapshot(self, task->answer.cells);
}

static void fetch_frames(LifeDriver *self);

static void on_frame_done(gpointer owner, gpointer result, const GError *cancelled)
{
    LifeDriver *self = owner;
    self->frames_under_way--;
    if (result)
        take_frame(self, result);
    else
        self->wants_frame = TRUE;
    g_clear_pointer(&result, life_frame_task_release);
    fetch_frames(self);
    g_signal_emit(self, changed_signal, 0);
    g_signal_emit(self, frame_signal, 0);
}

static const WorkerTask frame_kind = {
    .run = life_frame_task_run,
    .done = on_frame_done,
    .free_job = life_frame_task_release,
    .free_result = life_frame_task_release,
};

static void send_frame(LifeDriver *self, guint64 generations)
{
    LifeFrameTask *task = g_atomic_rc_box_new0(LifeFrameTask);
    task->engine = self->engine;
    task->generations = generations;
    task->last_generation = self->last_generation;
    task->is_at_rest = !self->ticker;
    task->view = self->view;
    memcpy(task->sizes, self->sizes, sizeof self->sizes);
    task->wants_snapshot =
        self->ticker ? stopwatch_now() >= self->next_snapshot : self->wants_snapshot;
    if (task->wants_snapshot) {
        self->next_snapshot = stopwatch_now() + SNAPSHOT_SECONDS;
        self->wants_snapshot = FALSE;
    }
    self->wants_frame = FALSE;
    self->frames_under_way++;
    worker_submit(lab_page_get_worker(self->page), &frame_kind, task, self);
}

static void fetch_frames(LifeDriver *self)
{
    if (!self->page)
        return;
    /* With a second frame waiting, the device works on while the window draws the first. */
    while (self->ticker && speed_in_force(self) == LIFE_FLAT_OUT && self->frames_under_way < 2)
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
    LifeJobTask *task = result;
    if (task)
        take_aftermath(self, &task->aftermath);
    if (--self->jobs_under_way == 0 && self->has_status) {
        self->asked_kernel = NULL;
        self->asked_mode.is_given = FALSE;
    }
    if (task) {
        show_problems(self, &task->answer, task->job.failure);
        if (task->answer.error && task->job.request.kind == LIFE_REQUEST_BEGIN_RUN)
            stop_ticking(self);
        g_signal_emit(self, changed_signal, 0);
        if (task->job.done)
            task->job.done(task->job.owner, &task->job, &task->answer);
        life_job_task_release(task);
    }
    self->wants_frame = self->wants_snapshot = TRUE;
    fetch_frames(self);
}

void life_driver_submit(LifeDriver *self, LifeJob job)
{
    static const WorkerTask job_kind = {
        .run = life_job_task_run,
        .done = on_job_done,
        .free_job = life_job_task_release,
        .free_result = life_job_task_release,
    };
    if (!self->page)
        return;
    LifeRequestKind kind = job.request.kind;
    if (kind == LIFE_REQUEST_BEGIN_RUN || kind == LIFE_REQUEST_STEP || kind == LIFE_REQUEST_GO_TO)
        g_signal_emit(self, will_run_signal, 0);
    if (kind == LIFE_REQUEST_USE_KERNEL && job.request.use.side == LIFE_GPU)
        self->asked_kernel = job.request.use.kernel;
    if (kind == LIFE_REQUEST_USE_MODE)
        OPTIONAL_SET(self->asked_mode, job.request.mode);
    self->jobs_under_way++;
    LifeJobTask *task = g_atomic_rc_box_new0(LifeJobTask);
    task->engine = self->engine;
    task->job = job;
    task->job.request = life_request_copy(&job.request);
    task->device_id = lab_page_get_device_id(self->page);
    worker_submit(lab_page_get_worker(self->page), &job_kind, task, self);
}

void life_driver_step(LifeDriver *self, guint64 generations)
{
    LifeJob job = {
        .request = {.kind = LIFE_REQUEST_STEP, .generations = generations},
        .phase = _("Running"),
        .failure = _("Could Not Run the Board"),
    };
    life_driver_submit(self, job);
}

void life_driver_use_kernel(LifeDriver *self, LifeSideId side, const LifeKernel *kernel)
{
    LifeJob job = {
        .request = {.kind = LIFE_REQUEST_USE_KERNEL, .use = {.side = side, .kernel = kernel}},
        .failure = _("Could Not Change the Kernel"),
    };
    life_driver_submit(self, job);
}

void life_driver_save_choices(LifeDriver *self, LifeInputs *inputs)
{
    const LifeKernel *in_use = self->has_status ? self->status.sides[LIFE_GPU].kernel : NULL;
    if (self->asked_kernel || in_use)
        OPTIONAL_SET(inputs->kernel, self->asked_kernel ? self->asked_kernel : in_use);
    if (self->asked_mode.is_given || self->has_status)
        OPTIONAL_SET(inputs->mode, OPTIONAL_OR(self->asked_mode, self->status.mode));
    OPTIONAL_SET(inputs->speed, self->speed);
}

void life_driver_show(LifeDriver *self, LifeView view, const LifePaneSize sizes[LIFE_SIDES])
{
    self->view = view;
    memcpy(self->sizes, sizes, sizeof self->sizes);
    self->wants_frame = TRUE;
    fetch_frames(self);
}

static gboolean on_tick(gpointer data)
{
    LifeDriver *self = data;
    double now = stopwatch_now();
    self->generations_due += (now - self->last_tick) * speed_in_force(self);
    self->generations_due =
        MIN(self->generations_due, 1 + speed_in_force(self) * MOST_SECONDS_OWED);
    self->last_tick = now;
    fetch_frames(self);
    return G_SOURCE_CONTINUE;
}

static void set_playing(LifeDriver *self, gboolean playing, guint64 last_generation)
{
    if (!self->page || playing == life_driver_is_playing(self))
        return;
    self->last_generation = last_generation;
    if (playing) {
        life_driver_submit(self, (LifeJob){.request.kind = LIFE_REQUEST_BEGIN_RUN,
                                           .failure = _("Could Not Run the Board")});
        self->ticker = g_timeout_add(TICK_MILLISECONDS, on_tick, self);
        self->last_tick = stopwatch_now();
        self->generations_due = 1;
    } else {
        stop_ticking(self);
        worker_drop(lab_page_get_worker(self->page), &frame_kind, self);
        self->frames_under_way = 0;
        self->wants_frame = self->wants_snapshot = TRUE;
    }
    fetch_frames(self);
    g_signal_emit(self, changed_signal, 0);
}

void life_driver_set_playing(LifeDriver *self, gboolean playing)
{
    set_playing(self, playing, LIFE_MAX_GENERATION);
}

void life_driver_play_until(LifeDriver *self, guint64 generation)
{
    set_playing(self, TRUE, generation);
}

gboolean life_driver_is_playing(LifeDriver *self)
{
    return self->ticker != 0;
}

void life_driver_set_speed(LifeDriver *self, int speed)
{
    if (speed == self->speed)
        return;
    self->speed = speed;
    g_signal_emit(self, changed_signal, 0);
}

int life_driver_get_speed(LifeDriver *self)
{
    return self->speed;
}

const LifeStatus *life_driver_get_status(LifeDriver *self)
{
    return self->has_status ? &self->status : NULL;
}

const LifeFrame *life_driver_get_frame(LifeDriver *self)
{
    return &self->frame;
}

gboolean life_driver_is_pictured(LifeDriver *self)
{
    return self->frames_under_way == 0 &&
           (self->frame.sides[LIFE_CPU].shades || self->frame.sides[LIFE_GPU].shades);
}

LifeBoard *life_driver_get_snapshot(LifeDriver *self)
{
    return self->snapshot;
}

LifeBoard *life_driver_get_origin(LifeDriver *self)
{
    return self->origin;
}

void life_driver_set_snapshot(LifeDriver *self, LifeBoard *board)
{
    life_board_unref(self->snapshot);
    self->snapshot = life_board_ref(board);
}

LifeDriver *life_driver_new(LabPage *page)
{
    LifeDriver *self = g_object_new(LIFE_TYPE_DRIVER, NULL);
    self->page = page;
    self->engine = life_engine_new();
    return self;
}

/* The session holds device memory, so it ends on the worker, after every job that uses it. */
void life_driver_close(LifeDriver *self)
{
    static const WorkerTask farewell = {.free_job = (GDestroyNotify)life_engine_free};
    stop_ticking(self);
    if (self->page)
        worker_submit(lab_page_get_worker(self->page), &farewell, self->engine, NULL);
    self->page = NULL;
}

static void life_driver_finalize(GObject *object)
{
    LifeDriver *self = LIFE_DRIVER(object);
    life_frame_clear(&self->frame);
    life_board_unref(self->snapshot);
    life_board_unref(self->origin);
    life_diagnosis_unref(self->status.diagnosis);
    G_OBJECT_CLASS(life_driver_parent_class)->finalize(object);
}

static void life_driver_class_init(LifeDriverClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = life_driver_finalize;
    changed_signal = g_signal_new("changed", LIFE_TYPE_DRIVER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    frame_signal = g_signal_new("frame", LIFE_TYPE_DRIVER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
    will_run_signal = g_signal_new("will-run", LIFE_TYPE_DRIVER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
}

static void life_driver_init(LifeDriver *self)
{
    self->view.scale = 1;
    self->speed = USUAL_SPEED;
    self->last_generation = LIFE_MAX_GENERATION;
}
