/* A launch from the host, with all the launches that its kernels make in turn: what they share.
 *
 * What a kernel queues runs once its whole grid has ended, in the order in which it was queued, and
 * each launch with all its own descendants before the next. Every use of streams allows that order.
 */
#pragma once

#include "device/ptx/code.h"
#include "device/ptx/machine/lines.h"
#include "device/ptx/run.h"

/* The emulator's own memory starts here, beyond the addresses of any other region. */
#define PTX_OWN_ADDRESSES ((guint64)1 << (PTX_WINDOW_SHIFT - 1))
#define PTX_GRID_WORKSPACE_ADDRESS PTX_OWN_ADDRESSES

/* A launch, or with no kernel a copy. */
typedef struct {
    const PtxKernel *kernel;
    Launch launch;
    guint64 arguments; /* their address */
    guint64 to, from, bytes;
    gboolean is_tail; /* it comes after all else that its grid queued */
} PtxWork;

typedef struct {
    const PtxRequest *request; /* the host's */
    PtxLines undo;             /* of a trial */
    GHashTable *trial_heap;    /* what a trial has taken with malloc: the size by address */
    GArray *trial_freed;       /* the addresses that it has given back since */

    GArray *own_regions;  /* PtxRegion */
    GHashTable *prepared; /* PtxWork that has its arguments' buffer, by that address */
    GArray *queued;       /* PtxWork of the grid that is running */
    GArray *waiting;      /* PtxWork of earlier grids, the next last */
} PtxFamily;

static inline gboolean ptx_request_is_partial(const PtxRequest *request)
{
    return request->blocks && request->block_count < dim3_volume(request->launch.grid);
}

void ptx_family_init(PtxFamily *family, const PtxRequest *request);

/* Undoes a trial, and takes the emulator's own regions out of memory. */
void ptx_family_clear(PtxFamily *family);

/* The rest is for a block that is alone. These two are device malloc and free. */
guint64 ptx_family_allocate(PtxFamily *family, guint64 size);
void ptx_family_release(PtxFamily *family, guint64 address);

/* The address of a new region that starts as `bytes`, or if that is NULL as zeros. 0 if there are
 * too many. */
guint64 ptx_family_add_region(PtxFamily *family, gconstpointer bytes, gsize size);

/* Between grids. Makes any copies that are due, and gives the next launch, if there is one. */
gboolean ptx_family_next_launch(PtxFamily *family, PtxRequest *request);
