/* An event has happened as soon as it is recorded. In a capture it marks a place in the graph. */
#include "runtime/event.h"

#include "base/stopwatch.h"
#include "runtime/capture.h"
#include "runtime/host/report.h"
#include "runtime/host/timers.h"

#define UNTIMED 2 /* cudaEventDisableTiming */
#define ALL_FLAGS 7
#define EXTERNAL 1 /* in a capture, a node of its own and no mere edge */

struct Event {
    guint flags;
    gboolean is_stamped;
    double seconds;
    CapturePoint point;
    Past past;
    guint64 task; /* the number of its recording */
    JournalSite site;
};

static double left_out;

void event_leave_out(double seconds)
{
    left_out += seconds;
}

static void set_point(Event *event, CapturePoint point)
{
    g_clear_pointer(&event->point.frontier, g_ptr_array_unref);
    event->point = point;
}

CudaError event_stamp(Event *event, guint stream, Past *past)
{
    REQUIRE(handle_is(event, HANDLE_EVENT), ERROR_INVALID_HANDLE);
    set_point(event, (CapturePoint){.capture_id = 0});
    event->is_stamped = TRUE;
    event->seconds = stopwatch_now() - left_out;
    event->site = *call_site();
    event->task = order_add(task_new(stream), past);
    event->past = *past;
    if (!(event->flags & UNTIMED))
        timers_note_event();
    return SUCCESS;
}

void event_join(Event *event, Past *past)
{
    if (handle_is(event, HANDLE_EVENT))
        order_join(past, &event->past);
}

CudaError cudaEventCreateWithFlags(Event **event, guint flags)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(event && flags <= ALL_FLAGS, ERROR_INVALID_VALUE);
    *event = handle_add(g_new0(Event, 1), HANDLE_EVENT);
    (*event)->flags = flags;
    return SUCCESS;
}

CudaError cudaEventCreate(Event **event)
{
    BEGIN_CALL();
    return cudaEventCreateWithFlags(event, 0);
}

CudaError cudaEventDestroy(Event *event)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle_is(event, HANDLE_EVENT), ERROR_INVALID_HANDLE);
    set_point(event, (CapturePoint){.capture_id = 0});
    handle_remove(event);
    g_free(event);
    return SUCCESS;
}

static CudaError submit(Stream *stream, CudaNodeKind kind, Event *event)
{
    Work work = work_new(kind);
    work.event = event;
    return stream_submit(stream, &work);
}

CudaError cudaEventRecordWithFlags(Event *event, Stream *stream, guint flags)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle_is(event, HANDLE_EVENT), ERROR_INVALID_HANDLE);
    TRY(stream_find(&stream));
    if (!stream->capture || flags == EXTERNAL)
        return submit(stream, NODE_RECORD, event);
    set_point(event, capture_get_point(stream));
    return SUCCESS;
}

CudaError cudaEventRecord(Event *event, Stream *stream)
{
    BEGIN_CALL();
    return cudaEventRecordWithFlags(event, stream, 0);
}

CudaError cudaStreamWaitEvent(Stream *stream, Event *event, guint flags)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle_is(event, HANDLE_EVENT), ERROR_INVALID_HANDLE);
    TRY(stream_find(&stream));
    if (stream->capture ? flags == EXTERNAL : !event->point.capture_id)
        return submit(stream, NODE_WAIT, event);
    return capture_wait(stream, &event->point);
}

CudaError cudaEventSynchronize(Event *event)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle_is(event, HANDLE_EVENT), ERROR_INVALID_HANDLE);
    REQUIRE(!capture_point_is_open(&event->point), ERROR_CAPTURED_EVENT);
    order_wait(&event->past);
    return call_wait();
}

CudaError cudaEventQuery(Event *event)
{
    BEGIN_CALL();
    return cudaEventSynchronize(event);
}

/* A card answers cudaErrorNotReady if it has not got that far. */
static void check_waited_for(Event *event)
{
    if (!order_is_finished(event->task) && recorder_settings()->check != JOURNAL_CHECK_NONE)
        host_report(&(JournalOnHost){.kind = HOST_EARLY_EVENT,
                                     .act = {.name = call_name(), .site = *call_site()},
                                     .other.site = event->site});
    order_wait(&event->past);
}

CudaError cudaEventElapsedTime(float *milliseconds, Event *start, Event *end)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(milliseconds, ERROR_INVALID_VALUE);
    REQUIRE(handle_is(start, HANDLE_EVENT) && handle_is(end, HANDLE_EVENT), ERROR_INVALID_HANDLE);
    if (call_has_fault())
        return call_wait();
    REQUIRE(start->is_stamped && end->is_stamped && !((start->flags | end->flags) & UNTIMED),
            ERROR_INVALID_HANDLE);
    check_waited_for(end);
    *milliseconds = (end->seconds - start->seconds) * 1e3;
    return SUCCESS;
}
