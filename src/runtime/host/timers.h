/* Spots a clock that is read on both sides of a launch, with no wait between. */
#pragma once

#include "runtime/host/uses.h"

/* The calling thread has given the GPU this task. Under the host's lock. */
void timers_note_task(const Task *task, guint64 number);

/* The calling thread has recorded an event that keeps time. */
void timers_note_event(void);

/* As the program ends. */
void timers_finish(void);
