/* Private to the checks: the list that they all add to. */
#pragma once

#include "device/ptx/checks.h"
#include "device/ptx/machine/access.h"
#include "device/ptx/machine/grid.h"

#define PTX_MOST_HAZARDS 256 /* of one launch */

typedef struct {
    GArray *found;    /* PtxHazard */
    GHashTable *seen; /* what tells them apart */
    gboolean has_forgotten;
} PtxHazards;

/* Whether this is the first of its kind between the two, which may be anything that stands for a
 * place in the code. Ask before the work of describing one. */
gboolean ptx_hazards_is_new(PtxHazards *hazards, PtxHazardKind kind, gconstpointer place,
                            gconstpointer other);

static inline void ptx_hazards_add(PtxHazards *hazards, PtxHazard hazard)
{
    g_array_append_val(hazards->found, hazard);
}

/* Of the instruction that is running. */
static inline PtxPlace ptx_place_now(const PtxWarp *warp, guint lane)
{
    return ptx_warp_place(warp, warp->frame, warp->next - 1, lane);
}

/* A number that stands for an instruction and the calls that led to it. */
static inline gconstpointer ptx_call_path(const PtxFrame *frame, const PtxInstruction *instruction)
{
    guintptr path = (guintptr)instruction;
    for (; frame->caller; frame = frame->caller)
        path = path * 0x9e3779b97f4a7c15U + (guintptr)frame->call;
    return (gconstpointer)path;
}

/* Each makes an observer that is freed with g_free(), once its grid has ended. */
PtxObserver *ptx_race_check_new(PtxHazards *hazards);
PtxObserver *ptx_rule_check_new(PtxHazards *hazards);
PtxObserver *ptx_unused_shared_check_new(PtxHazards *hazards);
