/* The parts of the warden. It uses only libc and libseccomp, so that it starts at once. */
#pragma once

#include "protocol.h"

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Both confine this process and all that it starts, for good, and return what they could not do.
 * `rules` is the command line's "card", "read PATH" and "write PATH", up to its "--". */
ConfinementGaps confine_files(char *const *rules);
ConfinementGaps confine_system_calls(void);

typedef struct {
    unsigned processes;
    uint64_t memory_bytes;
} Census;

/* All that descends from this process. Counting stops just past WARDEN_MOST_PROCESSES. */
Census descendants_count(void);

/* Returns once none is left. */
void descendants_end(void);
