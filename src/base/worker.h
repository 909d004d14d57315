/* A thread that runs jobs in order and hands their results to the main loop.
 * Every function here belongs to the main thread, and only worker_join_all() waits. */
#pragma once

#include "base/progress.h"

typedef struct Worker Worker;

/* One kind of job. Make it static: its address tells jobs of one kind from the others. */
typedef struct {
    /* Worker thread. Returns the result, or sets `error`. */
    gpointer (*run)(gpointer job, Progress *progress, GError **error);
    /* Main thread; takes the result. A cancelled job arrives with G_IO_ERROR_CANCELLED. */
    void (*done)(gpointer owner, gpointer result, const GError *error);
    /* Worker thread, whether or not the job ran, so a job may own device memory. */
    GDestroyNotify free_job;
    /* Frees a result that nobody will receive. */
    GDestroyNotify free_result;
} WorkerTask;

/* Main thread. `phase` is NULL once the worker has nothing left to do. */
typedef void (*WorkerWatch)(gpointer watcher, const char *phase, double fraction);

/* `name` is the thread's, in a debugger: at most 15 bytes. */
Worker *worker_new(const char *name, WorkerWatch watch, gpointer watcher);

/* Cancels every job. No callback runs afterwards; the thread ends by itself. */
void worker_free(Worker *worker);

/* Takes `job`. Any member of `task` may be NULL. */
void worker_submit(Worker *worker, const WorkerTask *task, gpointer job, gpointer owner);

/* Cancels the unfinished jobs of this kind and owner; their `done` is not called. */
void worker_drop(Worker *worker, const WorkerTask *task, gpointer owner);

void worker_cancel(Worker *worker);

/* Waits for the threads of freed workers. Call it once the window is gone, before exit. */
void worker_join_all(void);
