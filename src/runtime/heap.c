/* Counts the heap against its limit. */
#include "runtime/heap.h"

#include "runtime/allocation.h"
#include "runtime/device-calls.h"

#define GRAIN 16

static guint64 used;

guint64 heap_allocate(gpointer is_trial, guint64 size)
{
    /* A trial does not really free what earlier launches took, so that does not count. */
    guint64 limit = device_get_limit(LIMIT_HEAP) * (*(gboolean *)is_trial ? 2 : 1);
    if (size == 0 || size > limit - MIN(used, limit))
        return 0;
    Allocation *block = allocation_new_private(JOURNAL_MEMORY_HEAP, "malloc", size);
    if (!block)
        return 0;
    used += divide_up(size, GRAIN) * GRAIN;
    return block->about.address;
}

void heap_release(gpointer unused, guint64 address)
{
    Allocation *block = allocation_find(address);
    if (!block || block->about.kind != JOURNAL_MEMORY_HEAP || block->about.address != address)
        return;
    used -= divide_up(block->about.bytes, GRAIN) * GRAIN;
    allocation_free(block);
}

void heap_release_all(void)
{
    g_autoptr(GPtrArray) all = allocation_list();
    for (guint i = 0; i < all->len; i++)
        heap_release(NULL, ((Allocation *)all->pdata[i])->about.address);
}
