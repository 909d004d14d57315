/* Finds values that a launch's first block stores in shared memory and never reads. That breaks no
 * rule, but a sum that is too small often shows it. */
#include "device/ptx/checks/hazards.h"

#include <string.h>

#define MOST_STORES 255

/* An instruction that stores, and the first thread to get to it. */
typedef struct {
    const PtxInstruction *instruction;
    PtxStray access;
    guint start; /* of its array, in the block's shared memory */
} Store;

typedef struct {
    PtxObserver observer;
    PtxHazards *hazards;
    const PtxBlock *block; /* while it is watched */
    guint bytes;
    guint8 *stored_by; /* for each byte: the last Store of a value there, from 1 */
    guint8 *is_read;   /* since then */
    guint store_count;
    Store stores[MOST_STORES];
} UnusedSharedCheck;

static void report(UnusedSharedCheck *check, guint number)
{
    const Store *store = &check->stores[number - 1];
    PtxHazard hazard = {
        .kind = PTX_SHARED_UNUSED, .place = store->access.place, .access = store->access};
    guint size = store->access.bytes;
    hazard.access.count = 0;
    for (guint at = 0; at + size <= check->bytes; at += size) {
        if (check->stored_by[at] != number || memchr(check->is_read + at, TRUE, size))
            continue;
        if (hazard.access.count++ == 0)
            hazard.access.offset = (gint64)at - store->start;
    }
    if (hazard.access.count > 0 &&
        ptx_hazards_is_new(check->hazards, PTX_SHARED_UNUSED, hazard.place.source, NULL))
        ptx_hazards_add(check->hazards, hazard);
}

static void stop_watching(UnusedSharedCheck *check, gboolean has_finished)
{
    for (guint number = 1; has_finished && number <= check->store_count; number++)
        report(check, number);
    g_clear_pointer(&check->stored_by, g_free);
    g_clear_pointer(&check->is_read, g_free);
    check->block = NULL;
    check->store_count = 0;
}

static void on_start_block(PtxObserver *self, PtxBlock *block)
{
    UnusedSharedCheck *check = (UnusedSharedCheck *)self;
    /* A block is used again only once it has finished. */
    if (check->block == block)
        stop_watching(check, TRUE);
    if (block->number != 0 || check->block ||
        !ptx_hazards_is_new(check->hazards, PTX_SHARED_UNUSED, block->grid->kernel, NULL))
        return;
    check->block = block;
    check->bytes = block->grid->shared_bytes;
    check->stored_by = g_malloc0(check->bytes);
    check->is_read = g_malloc0(check->bytes);
}

static void on_end_grid(PtxObserver *self)
{
    UnusedSharedCheck *check = (UnusedSharedCheck *)self;
    stop_watching(check, check->block && check->block->state == PTX_BLOCK_FINISHED);
}

static guint number_store(UnusedSharedCheck *check, PtxWarp *warp, const PtxAccess *access,
                          guint lane, guint at)
{
    for (guint i = 0; i < check->store_count; i++)
        if (check->stores[i].instruction == warp->next - 1)
            return i + 1;
    if (check->store_count == MOST_STORES)
        return 0;
    PtxStray described = ptx_access_describe(warp, access, lane);
    check->stores[check->store_count] = (Store){
        .instruction = warp->next - 1, .access = described, .start = at - (guint)described.offset};
    return ++check->store_count;
}

static void on_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    UnusedSharedCheck *check = (UnusedSharedCheck *)self;
    if (warp->block != check->block)
        return;
    gboolean only_stores = access->is_write && (warp->next - 1)->opcode->role != PTX_IS_ATOMIC;
    FOR_LANES_IN (lane, access->lanes & ~access->strays) {
        if (access->addresses[lane] >> PTX_WINDOW_SHIFT << PTX_WINDOW_SHIFT != PTX_SHARED_WINDOW)
            continue;
        guint at = (guint)(access->at[lane] - warp->block->workspace->shared);
        memset(check->is_read + at, !only_stores, access->bytes);
        if (only_stores && at >= PTX_RESERVED_SHARED_BYTES)
            check->stored_by[at] = (guint8)number_store(check, warp, access, lane, at);
    }
}

PtxObserver *ptx_unused_shared_check_new(PtxHazards *hazards)
{
    UnusedSharedCheck *check = g_new0(UnusedSharedCheck, 1);
    check->observer =
        (PtxObserver){.start_block = on_start_block, .access = on_access, .end_grid = on_end_grid};
    check->hazards = hazards;
    return &check->observer;
}
