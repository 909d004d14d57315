/* Streams. One does its work at once, unless it is capturing it into a graph. Within a call. */
#pragma once

#include "runtime/host/order.h"
#include "runtime/work.h"

typedef struct Capture Capture;

struct Stream {
    guint number; /* 0 for the default stream */
    guint flags;
    int priority;
    GHashTable *attributes; /* hints that were set, and their CudaLaunchValue */
    Capture *capture;       /* that it has begun or joined, or NULL */
    GPtrArray *frontier;    /* in a capture, the nodes that its next work follows */
    Past past;              /* all that its next work follows */
};

#define STREAM_NON_BLOCKING 1

/* Turns the handle that a program gave, which may be a default stream's, into its stream. */
CudaError stream_find(Stream **stream);

CudaError stream_submit(Stream *stream, const Work *work);

/* Takes a task that is no Work, and gives it its place in the stream unless that is capturing. */
void stream_add_task(Stream *stream, Task *task);

/* The host waits for one stream, or for the whole device. */
CudaError stream_wait(Stream *stream);
CudaError stream_wait_for_all(void);

/* From now on a null handle means the calling thread's own stream, as with nvcc's
 * --default-stream per-thread. */
void stream_default_to_per_thread(void);

gboolean stream_is_legacy(const Stream *stream);
