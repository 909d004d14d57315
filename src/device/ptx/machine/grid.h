/* A launch in progress: what its blocks share. */
#pragma once

#include "device/ptx/machine/block.h"
#include "device/ptx/machine/family.h"

struct PtxGrid {
    PtxFamily *family;
    const PtxRequest *request;
    const PtxLinkedKernel *kernel;
    PtxObserver *const *observers;          /* or NULL */
    guint thread_count;                     /* of a block */
    guint shared_bytes;                     /* that a block can touch without a card's objecting */
    guint32 (*thread_index)[PTX_WARP_SIZE]; /* x, y and z of each warp's lanes, warp by warp */
    guint64 clock;
    gint is_cancelled;

    GMutex lock; /* of the next */
    GPtrArray *spare_workspaces;
};

/* A thread, by its block's number and its own. */
PtxPlace ptx_grid_place(const PtxGrid *grid, guint64 block, guint thread, const PtxSource *source);
