/* The calls that make, describe and wait for streams, and call the host from them. */
#include "runtime/stream.h"

#include "runtime/capture.h"
#include "runtime/device-calls.h"
#include "runtime/transfer.h"

static Stream legacy;
static gboolean defaults_to_per_thread;
static Past of_blocking_streams;

static Stream *stream_new(guint flags, int priority)
{
    static guint made;
    Stream *stream = g_new(Stream, 1);
    *stream = (Stream){.number = ++made, .flags = flags, .priority = priority};
    return handle_add(stream, HANDLE_STREAM);
}

void stream_default_to_per_thread(void)
{
    defaults_to_per_thread = TRUE;
}

gboolean stream_is_legacy(const Stream *stream)
{
    return stream == &legacy;
}

CudaError stream_find(Stream **stream)
{
    static _Thread_local Stream *this_threads;
    gboolean is_per_thread = defaults_to_per_thread || recorder_settings()->is_per_thread;
    if (*stream == STREAM_PER_THREAD || (!*stream && is_per_thread))
        *stream = this_threads = this_threads ? this_threads : stream_new(0, 0);
    else if (!*stream || *stream == STREAM_LEGACY)
        *stream = &legacy;
    REQUIRE(*stream == &legacy || handle_is(*stream, HANDLE_STREAM), ERROR_INVALID_HANDLE);
    return SUCCESS;
}

/* The legacy stream waits for every other, and every other for it, unless that is non-blocking. */
static Past *enter(Stream *stream)
{
    if (!(stream->flags & STREAM_NON_BLOCKING))
        order_join(&stream->past, stream == &legacy ? &of_blocking_streams : &legacy.past);
    return &stream->past;
}

static void leave(Stream *stream)
{
    if (!(stream->flags & STREAM_NON_BLOCKING))
        order_join(&of_blocking_streams, &stream->past);
}

static CudaError perform(Stream *stream, const Work *work)
{
    CudaError error = work_perform(work, stream->number, enter(stream));
    leave(stream);
    return error;
}

void stream_add_task(Stream *stream, Task *task)
{
    if (stream->capture) {
        task_free(task);
        return;
    }
    order_add(task, enter(stream));
    leave(stream);
}

CudaError stream_wait(Stream *stream)
{
    order_wait(enter(stream));
    return call_wait();
}

CudaError stream_wait_for_all(void)
{
    order_wait(NULL);
    return call_wait();
}

CudaError stream_submit(Stream *stream, const Work *work)
{
    if (stream == &legacy)
        TRY(capture_check_legacy_stream());
    if (!stream->capture)
        return perform(stream, work);
    if (work->kind == NODE_COPY || work->kind == NODE_FILL)
        TRY(transfer_check_for_graph(work));
    return capture_add(stream, work);
}

CudaError cudaStreamCreateWithPriority(Stream **stream, guint flags, int priority)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(stream && flags <= STREAM_NON_BLOCKING, ERROR_INVALID_VALUE);
    int least, greatest;
    TRY(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    *stream = stream_new(flags, CLAMP(priority, greatest, least));
    return SUCCESS;
}

CudaError cudaStreamCreateWithFlags(Stream **stream, guint flags)
{
    BEGIN_CALL();
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

CudaError cudaStreamCreate(Stream **stream)
{
    BEGIN_CALL();
    return cudaStreamCreateWithPriority(stream, 0, 0);
}

CudaError cudaStreamDestroy(Stream *stream)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle_is(stream, HANDLE_STREAM), ERROR_INVALID_HANDLE);
    capture_leave(stream);
    handle_remove(stream);
    g_clear_pointer(&stream->attributes, g_hash_table_unref);
    g_free(stream);
    return SUCCESS;
}

CudaError cudaStreamSynchronize(Stream *stream)
{
    BEGIN_DEVICE_CALL();
    TRY(stream_find(&stream));
    if (stream->capture)
        return capture_spoil(stream->capture, ERROR_CAPTURE_UNSUPPORTED);
    return stream_wait(stream);
}

CudaError cudaStreamQuery(Stream *stream)
{
    BEGIN_CALL();
    return cudaStreamSynchronize(stream);
}

CudaError cudaLaunchHostFunc(Stream *stream, void (*function)(void *), void *data)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(function, ERROR_INVALID_VALUE);
    TRY(stream_find(&stream));
    Work work = work_new(NODE_HOST);
    work.host = (CudaHostNode){.function = function, .data = data};
    return stream_submit(stream, &work);
}

/* Unlike a host function, a callback is called after a fault too, and is told of it. */
CudaError cudaStreamAddCallback(Stream *handle, void (*callback)(Stream *, CudaError, void *),
                                void *data, guint flags)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(callback && flags == 0, ERROR_INVALID_VALUE);
    Stream *stream = handle;
    TRY(stream_find(&stream));
    if (stream->capture)
        return capture_spoil(stream->capture, ERROR_CAPTURE_UNSUPPORTED);
    callback(handle, stream_wait(stream), data);
    return SUCCESS;
}

static CudaError find_to_describe(Stream **stream, const void *answer)
{
    REQUIRE(answer, ERROR_INVALID_VALUE);
    return stream_find(stream);
}

CudaError cudaStreamGetPriority(Stream *stream, int *priority)
{
    BEGIN_CALL();
    TRY(find_to_describe(&stream, priority));
    *priority = stream->priority;
    return SUCCESS;
}

CudaError cudaStreamGetFlags(Stream *stream, guint *flags)
{
    BEGIN_CALL();
    TRY(find_to_describe(&stream, flags));
    *flags = stream->flags;
    return SUCCESS;
}

CudaError cudaStreamGetId(Stream *stream, guint64 *id)
{
    BEGIN_CALL();
    TRY(find_to_describe(&stream, id));
    *id = stream->number;
    return SUCCESS;
}

CudaError cudaStreamGetDevice(Stream *stream, int *device)
{
    BEGIN_CALL();
    TRY(find_to_describe(&stream, device));
    *device = 0;
    return SUCCESS;
}

CudaError cudaStreamSetAttribute(Stream *stream, int attribute, const CudaLaunchValue *value)
{
    BEGIN_CALL();
    TRY(find_to_describe(&stream, value));
    if (!stream->attributes)
        stream->attributes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(stream->attributes, GINT_TO_POINTER(attribute),
                        g_memdup2(value, sizeof *value));
    if (attribute == LAUNCH_PRIORITY)
        stream->priority = value->number;
    return SUCCESS;
}

CudaError cudaStreamGetAttribute(Stream *stream, int attribute, CudaLaunchValue *value)
{
    BEGIN_CALL();
    TRY(find_to_describe(&stream, value));
    const CudaLaunchValue *set =
        stream->attributes ? g_hash_table_lookup(stream->attributes, GINT_TO_POINTER(attribute))
                           : NULL;
    *value = set ? *set : (CudaLaunchValue){.bytes = {0}};
    if (attribute == LAUNCH_PRIORITY)
        value->number = stream->priority;
    return SUCCESS;
}
