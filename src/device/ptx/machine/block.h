/* A block: its warps, its shared memory and its barriers. It runs in turns of bounded length. */
#pragma once

#include "device/ptx/machine/lines.h"
#include "device/ptx/machine/warp.h"

#define PTX_RECENT_REGIONS 16
#define PTX_MOST_PENDING_REGIONS 8

typedef struct PtxGrid PtxGrid;

typedef enum {
    PTX_BLOCK_RUNNING,
    PTX_BLOCK_SPINNING,    /* all of it waits for global memory to change */
    PTX_BLOCK_NEEDS_ALONE, /* its next instruction must be ordered with other blocks' */
    PTX_BLOCK_FINISHED,
    PTX_BLOCK_STOPPED, /* its outcome says why */
} PtxBlockState;

typedef struct {
    guint32 warps;  /* a bit for each that has arrived */
    guint expected; /* warps; 0 for all that have not ended */
    guint threads, votes;
} PtxBarrier;

typedef struct {
    const PtxInstruction *instruction;
    PtxStray stray;
} PtxStrayRecord;

/* What only a block that has started and not yet finished needs. It is used again and again, so
 * that it stays in the CPU's cache. */
typedef struct {
    guint8 *shared;
    guint warp_count;
    PtxWarp warps[];
} PtxWorkspace;

struct PtxBlock {
    PtxGrid *grid;
    guint64 number;
    Dim3 index;
    PtxBlockState state;
    PtxWorkspace *workspace;
    guint32 live_warps;
    guint next_warp;
    PtxBarrier barriers[PTX_BARRIER_COUNT];
    guint64 executed, clock;
    gboolean has_polled_global;

    /* No other block is running, so it writes straight to memory. Else writes are pending. */
    gboolean is_alone;
    PtxLines pending;
    const PtxRegion *pending_regions[PTX_MOST_PENDING_REGIONS];
    guint pending_region_count; /* one more than that array holds means any region */
    const PtxRegion *recent_regions[PTX_RECENT_REGIONS];

    GArray *strays; /* PtxStrayRecord */
    PtxOutcome outcome;
    PtxNote notes[PTX_MOST_OBSERVERS];
};

PtxBlock *ptx_block_new(PtxGrid *grid);
void ptx_block_free(PtxBlock *block);
void ptx_workspace_free(PtxWorkspace *workspace);

/* Makes it the block with this number, not yet started. */
void ptx_block_reset(PtxBlock *block, guint64 number);

void ptx_block_take_turn(PtxBlock *block, gboolean is_alone);

/* For an instruction that must be ordered with other blocks, before it changes anything. If this
 * is FALSE the instruction must return, and is run again once the block is alone. */
gboolean ptx_block_claim_order(PtxWarp *warp);

/* Call after regions have been added or removed. */
void ptx_block_forget_regions(PtxBlock *block);

/* Where one of its threads is. */
PtxPlace ptx_block_place(const PtxBlock *block);

/* barrier.c. `threads` is 0 for the whole block. With `waits`, the lanes stay until all are there.
 */
void ptx_barrier_arrive(PtxWarp *warp, PtxLanes lanes, guint number, guint threads, PtxLanes votes,
                        gboolean waits);
/* Nobody waits for lanes that have ended. */
void ptx_barrier_notice_exit(PtxWarp *warp);

/* collective.c. The lanes have filled in `members` and `offered`, and get their results once all
 * their members have too. */
void ptx_collective_arrive(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes);
void ptx_collective_notice_exit(PtxWarp *warp);
