/* Places in the host's code and in kernels, as records name them. */
#pragma once

#include "device/launch.h"

#define JOURNAL_SITE_FRAMES 32 /* Thrust, unoptimised, is some 25 calls deep */
#define JOURNAL_PLACE_LINES 6

/* The host's calls that led here, innermost first, ended by 0 unless full. Each is an address for
 * addr2line within the program's own executable, and inside the call instruction. The user's line
 * is the first that is in one of their files. */
typedef struct {
    guint32 frames[JOURNAL_SITE_FRAMES];
} JournalSite;

typedef struct {
    const char *file; /* empty where there is none */
    guint line;
} JournalLine;

/* A thread of a kernel. After its own line come the calls that it was inlined at; of a longer
 * chain, the outermost. */
typedef struct {
    Dim3 block, thread;
    JournalLine lines[JOURNAL_PLACE_LINES];
} JournalPlace;
