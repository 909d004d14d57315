/* What the Life tab asks of its worker thread. */
#pragma once

#include "life/life-view.h"
#include "life/session.h"

/* Only the worker touches this. */
typedef struct {
    LifeSession *session;
    LifeSetup setup;
    gboolean is_halted; /* by a difference or an error, until the user runs again */
    gboolean ink;       /* of the stroke that is being drawn */
} LifeEngine;

typedef struct LifeJob LifeJob;

/* Worker thread. */
typedef gboolean (*LifeOperation)(LifeEngine *engine, LifeJob *job, GError **error);

struct LifeJob {
    LifeOperation operation;
    const char *phase;   /* for the progress display, or NULL */
    const char *failure; /* the heading of an error; NULL if `done` shows it */
    /* Main thread, whether or not the job succeeded. */
    void (*done)(gpointer owner, const LifeJob *job);
    gpointer owner;
    gboolean needs_no_gpu; /* any other job first finds the GPU, if there is none yet */

    /* Each operation says which of these it reads or sets. The job owns `text` and `board`. */
    char *text;
    LifeBoard *board;
    LifeStart start;
    LifeRect area;
    LifeCell at;
    LifeLine line;
    LifeSetup setup;
    guint64 count;
    gboolean flag;

    Progress *progress;
    GError *error;
    char *warning;
    gboolean has_status;
    LifeStatus status; /* of the session once the operation is over */
};

/* The board. Opening reads `text` as a path, parsing as a pattern; both set `flag` if the board's
 * size is our choice. */
gboolean life_job_start(LifeEngine *engine, LifeJob *job, GError **error); /* start, board */
gboolean life_job_open(LifeEngine *engine, LifeJob *job, GError **error);
gboolean life_job_parse(LifeEngine *engine, LifeJob *job, GError **error);
gboolean life_job_save(LifeEngine *engine, LifeJob *job, GError **error);    /* text */
gboolean life_job_reshape(LifeEngine *engine, LifeJob *job, GError **error); /* start.grid */

/* Where it runs. */
gboolean life_job_set_device(LifeEngine *engine, LifeJob *job, GError **error); /* text: its id */
gboolean life_job_set_mode(LifeEngine *engine, LifeJob *job, GError **error);   /* setup.mode */
gboolean life_job_set_kernel(LifeEngine *engine, LifeJob *job, GError **error); /* setup.kernels */

/* Time. */
gboolean life_job_begin_run(LifeEngine *engine, LifeJob *job, GError **error);
gboolean life_job_step(LifeEngine *engine, LifeJob *job, GError **error);  /* count */
gboolean life_job_go_to(LifeEngine *engine, LifeJob *job, GError **error); /* count */
gboolean life_job_reset(LifeEngine *engine, LifeJob *job, GError **error);
gboolean life_job_undo(LifeEngine *engine, LifeJob *job, GError **error);
gboolean life_job_redo(LifeEngine *engine, LifeJob *job, GError **error);

/* A stroke begins with the `line`'s ink or, given `flag`, the opposite of its first cell. */
gboolean life_job_begin_stroke(LifeEngine *engine, LifeJob *job, GError **error);
gboolean life_job_stroke(LifeEngine *engine, LifeJob *job, GError **error); /* line */

/* Fills `area` at start.density, from start.seed. */
gboolean life_job_fill(LifeEngine *engine, LifeJob *job, GError **error);

/* Clears `area`, if it has any width, and adds `board` at `at`. */
gboolean life_job_place(LifeEngine *engine, LifeJob *job, GError **error);

/* Sets `board` to the cells in `area`. Copying sets `text` to their RLE and, given `flag`, cuts. */
gboolean life_job_extract(LifeEngine *engine, LifeJob *job, GError **error);
gboolean life_job_copy(LifeEngine *engine, LifeJob *job, GError **error);

/* Sets `board` to the cells of the pattern in `text`, or to NULL if it has none. */
gboolean life_job_read_clipboard(LifeEngine *engine, LifeJob *job, GError **error);
