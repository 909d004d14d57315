/* Writes what the checks of the host find into the journal. Any thread. */
#pragma once

#include "runtime/allocation.h"

/* Guards all that these checks remember, since the host's code comes here outside any CUDA call.
 * It is taken after the lock of calls, and is never held while the program's own code runs. */
extern GRecMutex host_lock;
#define HOLD_HOST_LOCK()                                                                           \
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker_ = g_rec_mutex_locker_new(&host_lock)

/* Unless one of its kind has been written for the same two places. */
void host_report(const JournalOnHost *record);

HostArray host_describe_allocation(Allocation *allocation);
