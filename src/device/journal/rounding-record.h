/* What a study of rounding sees in a run. A line or a result comes before all that names it. */
#pragma once

#include "device/journal/place.h"
#include "device/ptx/shadow/facts.h"

/* A journal has this much more room in a study. */
#define JOURNAL_ROUNDING_BYTES (128 << 20)

/* Of a longer result, the first and the last half of this many entries are recorded. */
#define JOURNAL_KEPT_ENTRIES (1 << 18)

static inline guint64 journal_kept_index(guint64 kept, guint64 entries)
{
    gboolean is_at_end = entries > JOURNAL_KEPT_ENTRIES && kept >= JOURNAL_KEPT_ENTRIES / 2;
    return is_at_end ? kept + entries - JOURNAL_KEPT_ENTRIES : kept;
}

typedef enum {
    JOURNAL_ROUNDING_LINE,   /* gives the next number, from 0, to `line` */
    JOURNAL_ROUNDING_FACTS,  /* the PtxLineFacts of each line so far, and `gaps` */
    JOURNAL_ROUNDING_GROWTH, /* launch `number`, of the kernel `name`, stored that `error` */
    JOURNAL_ROUNDING_RESULT, /* numbers that reached the host, as doubles */
    JOURNAL_ROUNDING_ERRORS, /* a PtxBlame, and then what makes each of those numbers exact */
    JOURNAL_ROUNDING_ANSWER, /* the array that the host compares them with, as doubles */
    JOURNAL_ROUNDING_KINDS,
} JournalRoundingKind;

typedef struct {
    JournalRoundingKind kind;
    guint64 number; /* of a result, from 1 */
    JournalLine line;
    const char *name; /* also of an answer that is a variable */
    JournalSite site; /* of a result's copy, or of the allocation of an answer */
    guint gaps;       /* PtxShadowGaps */

    /* Of a result. Those that come back at one site are a series, and are its turns. */
    guint64 series, turn, allocation, entries;
    guint float_bytes; /* 0 for whole numbers */

    /* Of an answer, over all its entries. */
    gboolean is_far; /* from the result, so that it may be some other array */
    guint64 digest, differing;
    double error;  /* the largest difference */
    guint64 worst; /* where that is, and the two sides there */
    double worst_cpu, worst_gpu;

    const guint8 *bytes; /* aligned for any number */
    guint64 size;
} JournalRounding;
