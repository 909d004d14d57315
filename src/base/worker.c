/* One thread takes jobs from a queue. Results and progress go back through the main loop. */
#include "base/worker.h"

#include <mpfr.h>

struct Worker {
    /* Not a GThreadPool, whose threads cannot be joined and may still be ending during exit(). */
    GThread *thread;
    GAsyncQueue *waiting; /* of Ticket, and last the worker itself, which ends the thread */
    GQueue unfinished;    /* of Ticket; main thread */
    WorkerWatch watch;    /* NULL once freed */
    gpointer watcher;

    GMutex lock; /* guards what follows */
    char *phase;
    double fraction;
    gboolean report_pending;
};

typedef struct {
    Worker *worker;
    const WorkerTask *task;
    gpointer job, owner, result;
    Progress *progress;
    GError *error;
    gboolean dropped; /* main thread */
} Ticket;

static GSList *retired_threads;

static void worker_clear(gpointer data)
{
    Worker *worker = data;
    g_mutex_clear(&worker->lock);
    g_async_queue_unref(worker->waiting);
    g_free(worker->phase);
}

static void worker_release(gpointer worker)
{
    g_atomic_rc_box_release_full(worker, worker_clear);
}

static gboolean report_progress(gpointer data)
{
    Worker *worker = data;
    g_mutex_lock(&worker->lock);
    g_autofree char *phase = g_strdup(worker->phase);
    double fraction = worker->fraction;
    worker->report_pending = FALSE;
    g_mutex_unlock(&worker->lock);

    if (worker->watch && worker->unfinished.length > 0)
        worker->watch(worker->watcher, phase, fraction);
    return G_SOURCE_REMOVE;
}

/* At most one report waits in the main loop, so a busy job cannot flood the window. */
static void note_progress(gpointer data, const char *phase, double fraction)
{
    Worker *worker = data;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&worker->lock);
    if (g_strcmp0(worker->phase, phase) != 0) {
        g_free(worker->phase);
        worker->phase = g_strdup(phase);
    }
    worker->fraction = fraction;
    if (!worker->report_pending) {
        worker->report_pending = TRUE;
        g_timeout_add_full(G_PRIORITY_DEFAULT, 40, report_progress, g_atomic_rc_box_acquire(worker),
                           worker_release);
    }
}

static gboolean deliver(gpointer data)
{
    Ticket *ticket = data;
    Worker *worker = ticket->worker;
    g_queue_remove(&worker->unfinished, ticket);
    if (worker->watch && worker->unfinished.length == 0)
        worker->watch(worker->watcher, NULL, 1);

    if (!ticket->dropped && ticket->task->done)
        ticket->task->done(ticket->owner, ticket->result, ticket->error);
    else if (ticket->result && ticket->task->free_result)
        ticket->task->free_result(ticket->result);

    g_clear_error(&ticket->error);
    progress_free(ticket->progress);
    g_free(ticket);
    worker_release(worker);
    return G_SOURCE_REMOVE;
}

static void run_ticket(Ticket *ticket)
{
    if (ticket->task->run && progress_step(ticket->progress, 0, &ticket->error))
        ticket->result = ticket->task->run(ticket->job, ticket->progress, &ticket->error);
    if (ticket->task->free_job)
        ticket->task->free_job(ticket->job);
    g_idle_add(deliver, ticket);
}

static gpointer work(gpointer data)
{
    Worker *worker = data;
    for (gpointer next; (next = g_async_queue_pop(worker->waiting)) != worker;)
        run_ticket(next);
    /* MPFR keeps π and the like for each thread. */
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    worker_release(worker);
    return NULL;
}

Worker *worker_new(const char *name, WorkerWatch watch, gpointer watcher)
{
    Worker *worker = g_atomic_rc_box_new0(Worker);
    worker->watch = watch;
    worker->watcher = watcher;
    g_mutex_init(&worker->lock);
    worker->waiting = g_async_queue_new();
    worker->thread = g_thread_new(name, work, g_atomic_rc_box_acquire(worker));
    return worker;
}

void worker_free(Worker *worker)
{
    for (GList *link = worker->unfinished.head; link; link = link->next)
        ((Ticket *)link->data)->dropped = TRUE;
    worker_cancel(worker);
    worker->watch = NULL;
    g_async_queue_push(worker->waiting, worker);
    retired_threads = g_slist_prepend(retired_threads, worker->thread);
    worker_release(worker);
}

void worker_submit(Worker *worker, const WorkerTask *task, gpointer job, gpointer owner)
{
    Ticket *ticket = g_new(Ticket, 1);
    *ticket = (Ticket){.worker = g_atomic_rc_box_acquire(worker),
                       .task = task,
                       .job = job,
                       .owner = owner,
                       .progress = progress_new(note_progress, worker)};
    g_queue_push_tail(&worker->unfinished, ticket);
    g_async_queue_push(worker->waiting, ticket);
}

void worker_drop(Worker *worker, const WorkerTask *task, gpointer owner)
{
    for (GList *link = worker->unfinished.head; link; link = link->next) {
        Ticket *ticket = link->data;
        if (ticket->task == task && ticket->owner == owner) {
            ticket->dropped = TRUE;
            progress_cancel(ticket->progress);
        }
    }
}

void worker_cancel(Worker *worker)
{
    for (GList *link = worker->unfinished.head; link; link = link->next)
        progress_cancel(((Ticket *)link->data)->progress);
}

static void join(gpointer thread)
{
    g_thread_join(thread);
}

void worker_join_all(void)
{
    g_clear_slist(&retired_threads, join);
    while (g_main_context_iteration(NULL, FALSE))
        continue;
}
