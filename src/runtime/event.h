/* Events, and the clock that they read. Within a call. */
#pragma once

#include "runtime/abi.h"

/* Sets it to now. */
CudaError event_stamp(Event *event);

/* Time that Lockstep took for itself, which events then do not count; less than 0 for
 * time that it saved. */
void event_leave_out(double seconds);

CudaError cudaEventRecord(Event *event, Stream *stream);
