/* What a launch's lines asked of memory. A line comes before all that names it. */
#pragma once

#include "device/journal/place.h"
#include "device/ptx/traffic/counts.h"
#include "device/ptx/traffic/request.h"

typedef enum {
    JOURNAL_TRAFFIC_LINE,    /* gives the next number, from 1, to the lines of `place` */
    JOURNAL_TRAFFIC_COUNTS,  /* begins a launch's records. Its bytes are JournalLineCounts */
    JOURNAL_TRAFFIC_BLOCKS,  /* the guint64 number of each block counted, unless all were */
    JOURNAL_TRAFFIC_SAMPLES, /* PtxWarpRequests of one instruction of `line`, in one array */
    JOURNAL_TRAFFIC_WRITERS, /* the entries of a PtxWritten */
    /* The PtxWarpRequest in which the thread at `place` made a stray access, or one of a race. */
    JOURNAL_TRAFFIC_WITNESS,
    JOURNAL_TRAFFIC_KINDS,
} JournalTrafficKind;

typedef struct {
    guint64 line;
    PtxCounts counts;
} JournalLineCounts;

typedef struct {
    JournalTrafficKind kind;
    guint64 launch;
    JournalPlace place;
    guint64 line;

    /* Of counts. */
    const char *kernel;
    Dim3 grid, block;

    /* Of the array: in global memory its allocation, and in shared memory its name. */
    gboolean is_shared;
    guint64 allocation;
    const char *name;
    guint64 array_bytes;
    guint entry_bytes;     /* of writers */
    gboolean is_unsettled; /* of samples: see PTX_UNSETTLED_REQUESTS */

    const guint8 *bytes; /* aligned for any number */
    guint64 size;
} JournalTraffic;

/* Gives the address of each string member, and returns how many there are. */
guint journal_traffic_find_strings(JournalTraffic *record, const char **strings[]);
/* Its bytes are not looked at. */
gboolean journal_traffic_is_valid(const JournalTraffic *record);
