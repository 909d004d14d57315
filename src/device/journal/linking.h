/* How to link a user's program so that it writes a journal. */
#pragma once

#include <glib.h>

typedef enum {
    JOURNAL_RUNTIME_LOCKSTEP, /* in place of libcudart: the emulator, and the card if there is one
                               */
    JOURNAL_RUNTIME_NVIDIA,   /* libcudart, watched: only launches and failed calls are recorded */
} JournalRuntime;

/* Where the runtime's libraries are: in the build tree that this program is in, or as installed.
 * A confined program must be able to read it. */
char *journal_runtime_folder(void);

/* Options for the nvcc command that links. They go after the objects and before other libraries. */
GStrv journal_link_options(JournalRuntime runtime);
