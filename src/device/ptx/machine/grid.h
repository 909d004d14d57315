/* A launch in progress: what its blocks share. */
#pragma once

#include "device/ptx/machine/block.h"

/* What grid.sync() needs of the driver is here, beyond the addresses of any region. */
#define PTX_GRID_WORKSPACE_ADDRESS ((guint64)1 << (PTX_WINDOW_SHIFT - 1))

struct PtxGrid {
    const PtxRequest *request;
    const PtxLinkedKernel *kernel;
    guint thread_count;                     /* of a block */
    guint shared_bytes;                     /* that a block can touch without a card's objecting */
    guint32 (*thread_index)[PTX_WARP_SIZE]; /* x, y and z of each warp's lanes, warp by warp */
    guint64 clock;
    gint is_cancelled;

    PtxLines undo;          /* of a trial */
    GHashTable *trial_heap; /* what a trial has taken with malloc: the size by address */
    GArray *trial_freed;    /* the addresses that it has given back since */

    GMutex lock; /* of the next */
    GPtrArray *spare_workspaces;
};

/* Device malloc and free, for a block that is alone. */
guint64 ptx_grid_allocate(PtxGrid *grid, guint64 size);
void ptx_grid_release(PtxGrid *grid, guint64 address);
void ptx_grid_release_trial_heap(PtxGrid *grid);
