/* Rewrites PTX so that a card itself checks the bounds of global arrays.
 *
 * Each access first looks its address up in a table. One within an array is sent to a copy of that
 * array, so the rewritten kernel changes nothing of the program's. One in the gap beside an array
 * is noted and not made. Any other is made only if it reads. */
#pragma once

#include "device/ptx/program.h"

/* The rewritten code has a variable of this name and type, which the caller fills. */
#define PTX_GUARD_VARIABLE "lockstep_guard"

/* Each global array that it declares is longer by this, to make a gap behind it. */
#define PTX_GUARD_VARIABLE_GAP 256

typedef struct {
    guint64 rows, row_count; /* the address of PtxGuardRow, by rising address; the first is zeros */
    guint64 misses;          /* the address of a PtxGuardMiss for each site, all zeros */
} PtxGuardTable;

typedef struct {
    guint64 gap_start, start, end, gap_end;
    guint64 copy; /* where the copy starts */
} PtxGuardRow;

/* How often a site went outside, and one thread that did. */
typedef struct {
    guint64 count, address;
    Dim3 block, thread;
} PtxGuardMiss;

/* An instruction that is checked. */
typedef struct {
    const PtxSource *source;
    guint bytes;
    gboolean is_write;
} PtxGuardSite;

typedef struct {
    GPtrArray *texts;
    GArray *sites;          /* of PtxGuardSite */
    GPtrArray *sources;     /* what the sites point at */
    GHashTable *lengthened; /* the names of the variables that have a gap */
} PtxGuarded;

/* From texts that are linked together. NULL if they reach global memory in a way that it cannot
 * follow: surfaces, tensor cores, bulk copies, the heap, or calls through pointers. */
PtxGuarded *ptx_guarded_new(const GPtrArray *texts);
void ptx_guarded_free(PtxGuarded *guarded);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxGuarded, ptx_guarded_free)
