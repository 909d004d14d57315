/* Runs the Life tab's engine on its worker, plays it, and fetches pictures. Main thread only. */
#pragma once

#include "lab-page.h"
#include "life/life-examples.h"
#include "life/life-inputs.h"
#include "life/life-view.h"
#include "life/request.h"
#include "life/side.h"

/* Signals: "changed" when the status, the speed or the playing changes, "frame" with new pictures,
 * and "will-run" before a job that runs the board is sent. */
#define LIFE_TYPE_DRIVER (life_driver_get_type())
G_DECLARE_FINAL_TYPE(LifeDriver, life_driver, LIFE, DRIVER, GObject)

typedef struct {
    LifePicture sides[LIFE_SIDES], marks[LIFE_SIDES];
} LifeFrame;

typedef struct LifeJob LifeJob;

/* Whether or not the job succeeded, unless it was cancelled. The status is already the one that
 * the job left. */
typedef void (*LifeJobDone)(gpointer owner, const LifeJob *job, const LifeAnswer *answer);

/* A request, and what the window does about it. */
struct LifeJob {
    LifeRequest request;
    const char *phase;     /* for the progress display, or NULL */
    const char *failure;   /* the heading of an error; NULL if `done` shows it */
    gboolean needs_no_gpu; /* any other job first finds the GPU, if there is none yet */
    LifeJobDone done;      /* or NULL */
    gpointer owner;
    const LifeExample *example; /* whose board the job loads, if any */
};

/* `page` outlives the driver's jobs: call life_driver_close() before its worker goes. */
LifeDriver *life_driver_new(LabPage *page);
void life_driver_close(LifeDriver *self);

/* Copies the job's request. A new frame follows every job. */
void life_driver_submit(LifeDriver *self, LifeJob job);

/* The jobs that several parts of the tab send. */
void life_driver_step(LifeDriver *self, guint64 generations);
void life_driver_use_kernel(LifeDriver *self, LifeSideId side, const LifeKernel *kernel);

/* Fetches pictures of this view from now on. A pane of no size gets none. */
void life_driver_show(LifeDriver *self, LifeView view, const LifePaneSize sizes[LIFE_SIDES]);

void life_driver_set_playing(LifeDriver *self, gboolean playing);
/* As fast as it can, and then pauses. */
void life_driver_play_until(LifeDriver *self, guint64 generation);
gboolean life_driver_is_playing(LifeDriver *self);

/* The user's choice: generations a second, or LIFE_FLAT_OUT. A race goes flat out regardless. */
void life_driver_set_speed(LifeDriver *self, int speed);
int life_driver_get_speed(LifeDriver *self);
gboolean life_driver_is_racing(LifeDriver *self);

/* The GPU's kernel, the mode and the speed, as last chosen, even if the worker is not that far. */
void life_driver_save_choices(LifeDriver *self, LifeInputs *inputs);

/* NULL until there is a board. */
const LifeStatus *life_driver_get_status(LifeDriver *self);
const LifeFrame *life_driver_get_frame(LifeDriver *self);
/* Whether that frame shows the board as it is, in panes that are in sight. */
gboolean life_driver_is_pictured(LifeDriver *self);

/* A copy of the board, at most a moment old. NULL if it is too large to be kept. */
LifeBoard *life_driver_get_snapshot(LifeDriver *self);
void life_driver_set_snapshot(LifeDriver *self, LifeBoard *board);

/* See life_session_origin(). */
LifeBoard *life_driver_get_origin(LifeDriver *self);
