/* Finds and reports the bytes on which an unfinished task collides with another, or with the host.
 * Under the host's lock. */
#pragma once

#include "runtime/host/uses.h"

/* Returns whether they race. */
gboolean races_check_tasks(const Task *later, const Task *earlier);

typedef enum {
    MEETING_NONE,
    MEETING_SIGNAL, /* the host reads a flag that the kernel raises, which is a way to wait */
    MEETING_RACE,
} HostMeeting;

HostMeeting races_check_host(const Task *task, guint64 address, guint64 bytes, PtxUse how,
                             const char *call);
