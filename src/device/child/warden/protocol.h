/* What Lockstep and the warden agree on. The warden is a small program that stands between
 * Lockstep and each child, and is started as
 *
 *     lockstep-warden MEMORY_BYTES [confine] [card] [read PATH]... [write PATH]...
 *         -- PROGRAM NAME [ARGUMENT]...
 *
 * It ends all that the command started once the command ends or the lifeline closes, which that
 * does even if Lockstep is killed. Its last act is to write a WardenReport to the lifeline. */
#pragma once

#include <stdbool.h>

/* Both are open when the warden starts, and the command inherits only the first. */
#define CHILD_CHANNEL_FD 3
#define WARDEN_LIFELINE_FD 4

#define WARDEN_MOST_PROCESSES 256
#define WARDEN_MOST_FILE_BYTES (4ULL << 30)

/* A byte sent down the lifeline is a signal's number, to be passed on to the command. */

typedef enum {
    WARDEN_COMMAND_ENDED,
    WARDEN_DISMISSED,
    WARDEN_OUT_OF_MEMORY,
    WARDEN_TOO_MANY_PROCESSES,
} WardenEnding;

/* What this system could not keep a child from doing. */
typedef enum {
    GAP_FILES = 1 << 0,      /* no Landlock */
    GAP_TRUNCATION = 1 << 1, /* Landlock before Linux 6.2 */
    GAP_SIGNALS = 1 << 2,    /* Landlock before Linux 6.12 */
    GAP_NETWORK = 1 << 3,    /* no seccomp */
} ConfinementGaps;

typedef struct {
    WardenEnding ending;
    int wait_status;
    int start_error; /* errno, if the command could not be started */
    ConfinementGaps gaps;
} WardenReport;
