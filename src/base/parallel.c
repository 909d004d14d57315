/* A loop's indices are handed out one at a time, to the caller and to a shared pool of threads. */
#include "base/parallel.h"

#include <stdatomic.h>

typedef struct {
    ParallelBody body;
    gpointer data;
    gsize count;
    atomic_size_t next;
    GMutex lock;
    GCond all_finished;
    gsize finished;
} Loop;

static void loop_clear(gpointer data)
{
    Loop *loop = data;
    g_mutex_clear(&loop->lock);
    g_cond_clear(&loop->all_finished);
}

static void take_share(Loop *loop)
{
    gsize taken = 0;
    for (gsize index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count; taken++)
        loop->body(index, loop->data);

    g_mutex_lock(&loop->lock);
    loop->finished += taken;
    if (loop->finished == loop->count)
        g_cond_signal(&loop->all_finished);
    g_mutex_unlock(&loop->lock);
}

/* A helper may start after the loop is over, which is why each holds a reference. */
static void help(gpointer loop, gpointer unused)
{
    take_share(loop);
    g_atomic_rc_box_release_full(loop, loop_clear);
}

static gpointer start_helpers(gpointer unused)
{
    return g_thread_pool_new(help, NULL, (int)parallel_thread_count() - 1, TRUE, NULL);
}

guint parallel_thread_count(void)
{
    static gsize count;
    if (g_once_init_enter(&count))
        g_once_init_leave(&count, g_get_num_processors());
    return count;
}

void parallel_for(gsize count, ParallelBody body, gpointer data)
{
    static GOnce helpers = G_ONCE_INIT;
    Loop *loop = g_atomic_rc_box_new0(Loop);
    loop->body = body;
    loop->data = data;
    loop->count = count;
    g_mutex_init(&loop->lock);
    g_cond_init(&loop->all_finished);

    for (gsize i = 1; i < MIN(count, parallel_thread_count()); i++)
        g_thread_pool_push(g_once(&helpers, start_helpers, NULL), g_atomic_rc_box_acquire(loop),
                           NULL);
    take_share(loop);

    g_mutex_lock(&loop->lock);
    while (loop->finished < count)
        g_cond_wait(&loop->all_finished, &loop->lock);
    g_mutex_unlock(&loop->lock);
    g_atomic_rc_box_release_full(loop, loop_clear);
}
