/* Capturing streams' work into a graph, and the calls that a capture forbids. Within a call. */
#pragma once

#include "runtime/stream.h"

/* A moment in a capture, which an event keeps. */
typedef struct {
    guint64 capture_id; /* 0 for none */
    GPtrArray *frontier;
} CapturePoint;

CudaError capture_add(Stream *stream, const Work *work);

CapturePoint capture_get_point(const Stream *stream);
gboolean capture_point_is_open(const CapturePoint *point);

/* The stream's next work follows that point. It joins the capture, if that is still open. */
CudaError capture_wait(Stream *stream, const CapturePoint *point);

void capture_leave(Stream *stream);

/* Refuses with `error`, and makes the capture fail from here on. */
CudaError capture_spoil(Capture *capture, CudaError error);

/* Each refuses if a capture forbids it: work on the legacy stream; a call such as cudaMalloc, which
 * a graph would not repeat; and waiting for the whole device. */
CudaError capture_check_legacy_stream(void);
CudaError capture_check_unsafe_call(void);
CudaError capture_check_device_wait(void);
