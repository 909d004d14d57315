/* Which earlier accesses a thread is sure to come after.
 *
 * Time is one counter for the whole grid, which moves on at every barrier and fence. Within a
 * block, each warp and lane knows up to what time it has heard from the others. Across blocks, a
 * thread that fences and then writes a flag leaves a release at that address, and whoever reads the
 * flag knows of it. Wherever this keeps less than the whole truth, it errs towards order, and so
 * accuses nobody. */
#pragma once

#include "device/ptx/lanes.h"

typedef guint32 PtxTime; /* 0 is never */

/* How far a fence, an atomic or a release reaches. */
typedef enum { PTX_REACHES_NOBODY, PTX_REACHES_BLOCK, PTX_REACHES_GRID } PtxReach;

typedef struct PtxOrdering PtxOrdering;
typedef struct PtxKnowledge PtxKnowledge;
typedef struct PtxThreadOrder PtxThreadOrder;

/* What a thread had done and heard of when it last fenced. */
typedef struct {
    PtxTime own, warp, block; /* it covers those threads' accesses before these times */
    PtxKnowledge *knowledge;
} PtxFence;

typedef struct {
    PtxOrdering *ordering;
    guint64 number;
    guint32 id; /* counts the blocks that have started, from 1 */
    guint warp_count;
    PtxTime now;
    PtxTime all_heard;                                    /* the last barrier of the whole block */
    PtxTime warps_heard[PTX_WARP_SIZE][PTX_WARP_SIZE];    /* by a warp, from a warp */
    PtxTime (*lanes_heard[PTX_WARP_SIZE])[PTX_WARP_SIZE]; /* likewise in each warp; or NULL */

    /* The rest is only used once a thread fences or reads a release. */
    PtxThreadOrder *threads;
    PtxKnowledge *knowledge; /* that all its threads have */
    PtxReach fenced;         /* the widest fence since the last barrier */
    PtxFence barrier_fences[PTX_REACHES_GRID + 1];
} PtxBlockOrder;

struct PtxOrdering {
    GArray *block_ids;     /* whose each time is */
    GArray *block_numbers; /* by id */
    GHashTable *channels;  /* the releases at each address */
    gsize release_count;
    gboolean is_overwhelmed; /* it has stopped keeping releases, and so can accuse nobody */
};

void ptx_ordering_init(PtxOrdering *ordering);
void ptx_ordering_clear(PtxOrdering *ordering);

PtxBlockOrder *ptx_block_order_new(PtxOrdering *ordering, guint64 number, guint warp_count);
void ptx_block_order_free(PtxBlockOrder *block);

static inline guint32 ptx_ordering_block_at(const PtxOrdering *ordering, PtxTime time)
{
    return g_array_index(ordering->block_ids, guint32, time);
}

/* Whether barriers and __syncwarp() alone put `other`'s access at `time` before `thread`'s next. */
static inline gboolean ptx_order_has_met(const PtxBlockOrder *block, guint thread, guint other,
                                         PtxTime time)
{
    if (time != block->now && ptx_ordering_block_at(block->ordering, time) != block->id)
        return FALSE;
    guint warp = thread / PTX_WARP_SIZE;
    if (time < block->all_heard || other == thread ||
        time < block->warps_heard[warp][other / PTX_WARP_SIZE])
        return TRUE;
    return other / PTX_WARP_SIZE == warp && block->lanes_heard[warp] &&
           time < block->lanes_heard[warp][thread % PTX_WARP_SIZE][other % PTX_WARP_SIZE];
}

/* The same, by any means. */
gboolean ptx_order_is_before(const PtxBlockOrder *block, guint thread, guint other, PtxTime time);

/* `warps` is 0 for a barrier of the whole block. */
void ptx_order_meet_at_barrier(PtxBlockOrder *block, guint32 warps);
void ptx_order_meet_in_warp(PtxBlockOrder *block, guint warp, PtxLanes lanes);

void ptx_order_fence(PtxBlockOrder *block, guint warp, PtxLanes lanes, PtxReach reach);

/* An atomic or volatile access. A flag orders by itself, as programs have long counted on. A lock,
 * which compare-and-swap takes, orders only from the fence after it. */
void ptx_order_read_flag(PtxBlockOrder *block, guint thread, guint64 address, PtxReach reach);
void ptx_order_take_lock(PtxBlockOrder *block, guint thread, guint64 address, PtxReach reach);
void ptx_order_write_flag(PtxBlockOrder *block, guint thread, guint64 address, PtxReach reach);

/* Any other access. What a thread does with a lock that it has not fenced is not protected by it.
 */
void ptx_order_touch_data(PtxBlockOrder *block, guint warp, PtxLanes lanes);
