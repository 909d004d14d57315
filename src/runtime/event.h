/* Events, and the clock that they read. Within a call. */
#pragma once

#include "runtime/abi.h"
#include "runtime/host/past.h"

/* Sets it to now, after `past`. */
CudaError event_stamp(Event *event, guint stream, Past *past);

/* Adds all that it came after to `past`. */
void event_join(Event *event, Past *past);

/* Time that Lockstep took for itself, which events then do not count; less than 0 for
 * time that it saved. */
void event_leave_out(double seconds);

CudaError cudaEventRecord(Event *event, Stream *stream);
