/* The heap, the undoing of a trial, and the work that kernels queue. The runtime owns the heap, and
 * a trial must leave it as it was. */
#include "device/ptx/machine/family.h"

#include "device/ptx/machine/observer.h"

#include <string.h>

#define MOST_OWN_REGIONS (1U << 20) /* one for each launch; a card's default is 2,048 at a time */
#define OWN_REGION_SPACING ((guint64)1 << 24)

void ptx_family_init(PtxFamily *family, const PtxRequest *request)
{
    *family = (PtxFamily){
        .request = request,
        .trial_heap = g_hash_table_new(NULL, NULL),
        .trial_freed = g_array_new(FALSE, FALSE, sizeof(guint64)),
        .own_regions = g_array_new(FALSE, FALSE, sizeof(PtxRegion)),
        .prepared = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .queued = g_array_new(FALSE, FALSE, sizeof(PtxWork)),
        .waiting = g_array_new(FALSE, FALSE, sizeof(PtxWork)),
    };
    ptx_lines_init(&family->undo);
    /* What grid.sync() needs of the driver: its own size, and then the barrier's count. */
    const guint32 workspace[2] = {sizeof workspace, 0};
    if (request->launch.cooperative)
        ptx_family_add_region(family, workspace, sizeof workspace);
}

static guint64 size_in_trial(const PtxFamily *family, guint64 address)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(family->trial_heap, GSIZE_TO_POINTER(address)));
}

guint64 ptx_family_allocate(PtxFamily *family, guint64 size)
{
    const PtxServices *services = &family->request->services;
    for (guint i = family->trial_freed->len; i-- > 0;) {
        guint64 address = g_array_index(family->trial_freed, guint64, i);
        if (size_in_trial(family, address) == size) {
            g_array_remove_index_fast(family->trial_freed, i);
            PTX_TELL(family->request->observers, reuse, address, size);
            return address;
        }
    }
    guint64 address = services->allocate ? services->allocate(services->data, size) : 0;
    if (address && family->request->is_trial)
        g_hash_table_insert(family->trial_heap, GSIZE_TO_POINTER(address), GSIZE_TO_POINTER(size));
    return address;
}

/* A trial's memory must last until its writes have been undone. */
void ptx_family_release(PtxFamily *family, guint64 address)
{
    const PtxServices *services = &family->request->services;
    if (size_in_trial(family, address))
        g_array_append_val(family->trial_freed, address);
    else if (address && !family->request->is_trial && services->release)
        services->release(services->data, address);
}

static void release_trial_heap(PtxFamily *family)
{
    const PtxServices *services = &family->request->services;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, family->trial_heap);
    for (gpointer address; services->release && g_hash_table_iter_next(&iterator, &address, NULL);)
        services->release(services->data, GPOINTER_TO_SIZE(address));
}

void ptx_family_clear(PtxFamily *family)
{
    ptx_lines_restore(&family->undo);
    release_trial_heap(family);
    for (guint i = family->own_regions->len; i-- > 0;) {
        PtxRegion region = g_array_index(family->own_regions, PtxRegion, i);
        ptx_memory_remove(family->request->memory, region.address);
        g_free(region.bytes);
    }
    ptx_lines_clear(&family->undo);
    g_hash_table_unref(family->trial_heap);
    g_array_unref(family->trial_freed);
    g_array_unref(family->own_regions);
    g_hash_table_unref(family->prepared);
    g_array_unref(family->queued);
    g_array_unref(family->waiting);
}

guint64 ptx_family_add_region(PtxFamily *family, gconstpointer bytes, gsize size)
{
    if (family->own_regions->len == MOST_OWN_REGIONS)
        return 0;
    PtxRegion region = {
        .address = PTX_OWN_ADDRESSES + family->own_regions->len * OWN_REGION_SPACING,
        .size = MAX(size, 1),
        .bytes = bytes ? g_memdup2(bytes, size) : g_malloc0(MAX(size, 1)),
    };
    g_array_append_val(family->own_regions, region);
    ptx_memory_add(family->request->memory, region);
    return region.address;
}

/* It was within memory when it was queued, and is left out if that has been freed since. */
static void copy(PtxFamily *family, const PtxWork *work)
{
    const PtxMemory *memory = family->request->memory;
    const PtxRegion *to = ptx_memory_find_all(memory, work->to, work->bytes);
    const PtxRegion *from = ptx_memory_find_all(memory, work->from, work->bytes);
    if (!to || !from)
        return;
    guint64 end = work->to + work->bytes;
    for (guint64 at = work->to; family->request->is_trial && at < end;
         at += PTX_LINE_BYTES - at % PTX_LINE_BYTES)
        ptx_lines_take(&family->undo, to, at);
    memmove(to->bytes + (work->to - to->address), from->bytes + (work->from - from->address),
            work->bytes);
}

static void put_in_line(PtxFamily *family, gboolean tails)
{
    for (guint i = family->queued->len; i-- > 0;)
        if (g_array_index(family->queued, PtxWork, i).is_tail == tails)
            g_array_append_val(family->waiting, g_array_index(family->queued, PtxWork, i));
}

gboolean ptx_family_next_launch(PtxFamily *family, PtxRequest *request)
{
    put_in_line(family, TRUE);
    put_in_line(family, FALSE);
    g_array_set_size(family->queued, 0);
    while (family->waiting->len > 0) {
        PtxWork work = g_array_index(family->waiting, PtxWork, family->waiting->len - 1);
        g_array_set_size(family->waiting, family->waiting->len - 1);
        if (!work.kernel) {
            copy(family, &work);
            continue;
        }
        *request = *family->request;
        request->kernel = work.kernel;
        request->launch = work.launch;
        request->arguments = ptx_memory_find(request->memory, work.arguments)->bytes;
        request->blocks = NULL;
        return TRUE;
    }
    return FALSE;
}
