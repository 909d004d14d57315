/* Holds each access against those that are wanted. */
#include "device/ptx/traffic/witness.h"

#include "device/ptx/traffic/sample-private.h"

#include <string.h>

typedef struct {
    PtxObserver observer;
    GArray *wanted;
} Witness;

static void look_for(PtxWanted *wanted, PtxWarp *warp, const PtxAccess *access)
{
    Dim3 size = warp->block->grid->request->launch.block;
    guint thread = (wanted->thread.z * size.y + wanted->thread.y) * size.x + wanted->thread.x;
    guint lane = thread % PTX_WARP_SIZE;
    guint64 address = access->addresses[lane];
    if (thread / PTX_WARP_SIZE != warp->index || !ptx_has_lane(access->lanes, lane) ||
        !access->is_write != !wanted->is_write ||
        !dim3_is_equal(wanted->block, warp->block->index) ||
        address >= wanted->address + wanted->bytes || address + access->bytes <= wanted->address ||
        ptx_place_now(warp, lane).source->line != wanted->line)
        return;
    wanted->found = ptx_sample_of(warp, access, lane);
    wanted->is_found = TRUE;
}

static void on_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    GArray *wanted = ((Witness *)self)->wanted;
    for (guint i = 0; i < wanted->len; i++)
        if (!g_array_index(wanted, PtxWanted, i).is_found)
            look_for(&g_array_index(wanted, PtxWanted, i), warp, access);
}

PtxObserver *ptx_witness_new(GArray *wanted)
{
    Witness *witness = g_new(Witness, 1);
    *witness = (Witness){.observer.access = on_access, .wanted = wanted};
    return &witness->observer;
}
