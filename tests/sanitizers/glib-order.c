/* Tells ThreadSanitizer the order that GLib guarantees. GLib locks with bare futexes and is not
 * itself instrumented, so without this every hand-over between threads would look like a race.
 * The linker sends our calls here; meson.build lists them. */
#include <glib.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define WRAP(result, name, ...)                                                                    \
    result __real_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

WRAP(gboolean, g_cond_wait_until, GCond *condition, GMutex *mutex, gint64 end)
{
    __tsan_release(mutex);
    gboolean signalled = __real_g_cond_wait_until(condition, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

typedef struct {
    GOnce *once;
    GThreadFunc function;
    gpointer argument;
} OnceCall;

static gpointer run_once(gpointer data)
{
    OnceCall *call = data;
    gpointer result = call->function(call->argument);
    __tsan_release((void *)&call->once->status);
    return result;
}

WRAP(gpointer, g_once_impl, GOnce *once, GThreadFunc function, gpointer argument)
{
    gpointer result = __real_g_once_impl(once, run_once, &(OnceCall){once, function, argument});
    __tsan_acquire((void *)&once->status);
    return result;
}

WRAP(gboolean, g_once_init_enter, void *location)
{
    gboolean is_first = __real_g_once_init_enter(location);
    __tsan_acquire(location);
    return is_first;
}

WRAP(void, g_once_init_leave, void *location, gsize result)
{
    __tsan_release(location);
    __real_g_once_init_leave(location, result);
}

WRAP(void, g_async_queue_push, GAsyncQueue *queue, gpointer item)
{
    __tsan_release(item);
    __real_g_async_queue_push(queue, item);
}

WRAP(gpointer, g_async_queue_pop, GAsyncQueue *queue)
{
    gpointer item = __real_g_async_queue_pop(queue);
    __tsan_acquire(item);
    return item;
}

/* Our pools have no data of their own, so that place carries their function. */
static void run_pooled(gpointer item, gpointer function)
{
    __tsan_acquire(item);
    ((GFunc)function)(item, NULL);
}

WRAP(GThreadPool *, g_thread_pool_new, GFunc function, gpointer data, int threads,
     gboolean exclusive, GError **error)
{
    g_assert_null(data);
    return __real_g_thread_pool_new(run_pooled, function, threads, exclusive, error);
}

WRAP(gboolean, g_thread_pool_push, GThreadPool *pool, gpointer item, GError **error)
{
    __tsan_release(item);
    return __real_g_thread_pool_push(pool, item, error);
}

typedef struct {
    GSourceFunc function;
    gpointer data;
    GDestroyNotify free_data;
} Source;

static gboolean run_source(gpointer data)
{
    __tsan_acquire(data);
    return ((Source *)data)->function(((Source *)data)->data);
}

static void free_source(gpointer data)
{
    __tsan_acquire(data);
    g_autofree Source *source = data;
    if (source->free_data)
        source->free_data(source->data);
}

static Source *hand_over(Source source)
{
    Source *copy = g_memdup2(&source, sizeof source);
    __tsan_release(copy);
    return copy;
}

WRAP(guint, g_idle_add, GSourceFunc function, gpointer data)
{
    return g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, run_source, hand_over((Source){function, data}),
                           free_source);
}

WRAP(guint, g_timeout_add_full, int priority, guint interval, GSourceFunc function, gpointer data,
     GDestroyNotify free_data)
{
    return __real_g_timeout_add_full(priority, interval, run_source,
                                     hand_over((Source){function, data, free_data}), free_source);
}

static _Thread_local GDestroyNotify clear_box;

static void clear_last(gpointer box)
{
    __tsan_acquire(box);
    if (clear_box)
        clear_box(box);
}

WRAP(void, g_atomic_rc_box_release_full, gpointer box, GDestroyNotify clear)
{
    __tsan_release(box);
    clear_box = clear;
    __real_g_atomic_rc_box_release_full(box, clear_last);
}
