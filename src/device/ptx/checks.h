/* Looks for what a card lets pass in silence: races, unset values, and barriers that threads miss.
 *
 * Let a PtxChecks watch each trial of a program. It remembers which bytes of global memory are
 * unset from one launch to the next, so it must also be told what the host does to them. */
#pragma once

#include "device/ptx/run.h"

typedef enum {
    /* Two threads touch the same bytes, one of them writing, and nothing orders the two. */
    PTX_RACE,
    PTX_SAME_VALUE_STORES, /* both store, and store the same */
    PTX_WARP_IN_STEP,      /* both are volatile, and in one warp */
    /* A value that nothing has set. `other` is where it was first read. */
    PTX_UNSET_DECIDES,
    PTX_UNSET_ADDRESS,
    PTX_UNSET_RESULT, /* what was computed from it was stored at `place`, and reached the host */
    /* `place` waits at a barrier, and `other` does not. */
    PTX_BARRIER_SPLIT,    /* it waits at another */
    PTX_BARRIER_LEFT,     /* it has ended */
    PTX_OUTSIDE_OWN_MASK, /* of a _sync call */
    PTX_DIVISION_BY_ZERO,
    PTX_HAZARD_KINDS,
} PtxHazardKind;

/* Where an unset value came from. */
typedef enum { PTX_FROM_MEMORY, PTX_FROM_VARIABLE, PTX_FROM_ABSENT_LANE } PtxUnsetOrigin;

typedef enum { PTX_READS, PTX_WRITES, PTX_UPDATES_ATOMICALLY } PtxUse;

typedef struct {
    PtxHazardKind kind;
    PtxPlace place, other;
    PtxUse use, other_use; /* in a race, where `other` came first */
    PtxUnsetOrigin origin;
    PtxStray access; /* the bytes of a race, or those that were unset */
} PtxHazard;

typedef struct PtxChecks PtxChecks;

PtxChecks *ptx_checks_new(void);
void ptx_checks_free(PtxChecks *checks);

/* For a PtxRequest. */
PtxObserver *const *ptx_checks_get_observers(PtxChecks *checks);

/* The hazards found since the last call, in the order found: the first for each pair of lines. */
GArray *ptx_checks_take_hazards(PtxChecks *checks);

/* Whether a launch was so large that races between distant accesses may have been missed. */
gboolean ptx_checks_have_forgotten(const PtxChecks *checks);

/* Memory counts as set, unless it has been named to the first of these. */
void ptx_checks_note_allocation(PtxChecks *checks, guint64 address, guint64 bytes);
void ptx_checks_note_release(PtxChecks *checks, guint64 address);
void ptx_checks_note_copy(PtxChecks *checks, guint64 to, guint64 from, guint64 bytes);
void ptx_checks_note_read_back(PtxChecks *checks, guint64 address, guint64 bytes);

/* Call after every launch. Blocks that were not watched may have written anywhere. */
void ptx_checks_note_launch(PtxChecks *checks, gboolean all_was_watched);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxChecks, ptx_checks_free)
