/* Looks for what a card lets pass in silence: races, unset values, barriers that threads miss, and
 * NaNs.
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
    PTX_UNSET_STORED, /* the same, but the memory was freed or the program ended first */
    /* `place` waits at a barrier, and `other` does not. */
    PTX_BARRIER_SPLIT,    /* it waits at another */
    PTX_BARRIER_LEFT,     /* it has ended */
    PTX_OUTSIDE_OWN_MASK, /* of a _sync call */
    PTX_DIVISION_BY_ZERO,
    /* A NaN or an infinity is made at `place`. */
    PTX_NOT_FINITE_MADE,   /* the first of each */
    PTX_NOT_FINITE_RESULT, /* it was stored at `other`, and reached the host */
    /* No faults, but what may explain or confirm one. */
    PTX_SHARED_UNUSED, /* the first block stores `access.count` values that it never reads */
    PTX_BESIDE_LOCAL,  /* a fixed place near a local array: another variable, or a fixed index */
    PTX_HAZARD_KINDS,
} PtxHazardKind;

/* Where an unset value came from. */
typedef enum { PTX_FROM_MEMORY, PTX_FROM_VARIABLE, PTX_FROM_ABSENT_LANE } PtxUnsetOrigin;

typedef enum { PTX_READS, PTX_WRITES, PTX_UPDATES_ATOMICALLY } PtxUse;

typedef struct {
    gboolean is_nan, is_from_infinity;
    const char *operation; /* an opcode such as "div", or a function such as "logf" */
    /* Where that infinity was made; NULL and empty if the program gave it. */
    const char *first_operation;
    PtxPlace first;
} PtxNotFinite;

typedef struct {
    PtxHazardKind kind;
    PtxPlace place, other;
    PtxUse use, other_use; /* in a race, where `other` came first */
    PtxUnsetOrigin origin;
    PtxStray access; /* the bytes of a race, or those that were unset */
    PtxNotFinite not_finite;
} PtxHazard;

/* Fetches bytes as the program would get them. FALSE if it cannot. */
typedef gboolean (*PtxPeek)(guint64 address, gpointer bytes, gsize count);

typedef struct PtxChecks PtxChecks;

PtxChecks *ptx_checks_new(PtxPeek peek);
void ptx_checks_free(PtxChecks *checks);

/* For a PtxRequest. */
PtxObserver *const *ptx_checks_get_observers(PtxChecks *checks);

/* The hazards found since the last call, in the order found: the first for each pair of lines. */
GArray *ptx_checks_take_hazards(PtxChecks *checks);

/* Whether a launch was so large that races between distant accesses may have been missed. */
gboolean ptx_checks_have_forgotten(const PtxChecks *checks);

/* Memory counts as set, unless it has been named to the first of these. */
void ptx_checks_note_allocation(PtxChecks *checks, guint64 address, guint64 bytes);
void ptx_checks_note_release(PtxChecks *checks, guint64 address, guint64 bytes);
void ptx_checks_note_copy(PtxChecks *checks, guint64 to, guint64 from, guint64 bytes);
void ptx_checks_note_read_back(PtxChecks *checks, guint64 address, guint64 bytes);

/* These bytes will never be looked at. */
void ptx_checks_note_abandoned(PtxChecks *checks, guint64 address, guint64 bytes);

/* Call after every launch. Blocks that were not watched may have written anywhere. */
void ptx_checks_note_launch(PtxChecks *checks, gboolean all_was_watched);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxChecks, ptx_checks_free)
