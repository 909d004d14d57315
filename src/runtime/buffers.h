/* The allocations that a launch's arguments point into. */
#pragma once

#include "runtime/launch.h"

/* What the kernel's signature says that one holds. */
JournalElement buffers_find_element(const Running *running, const Allocation *allocation);

double buffers_read_number(const guint8 *bytes, JournalElement element);

/* Records the start of each, while the settings' room for that lasts. */
void buffers_record_snapshots(const Running *running);

/* Of Allocation: those that its arguments point into. Free the array alone. */
GPtrArray *buffers_list(const Running *running);
