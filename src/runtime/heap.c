/* Counts the heap against its limit, and takes back what a trial did to it. */
#include "runtime/heap.h"

#include "runtime/allocation.h"
#include "runtime/device-calls.h"

#define GRAIN 16

static guint64 used;

HeapUse heap_begin(gboolean leaves_no_trace)
{
    return (HeapUse){.to_undo = leaves_no_trace ? g_ptr_array_new() : NULL, .used_before = used};
}

void heap_end(HeapUse *use)
{
    if (!use->to_undo)
        return;
    for (guint i = 0; i < use->to_undo->len; i++)
        allocation_free(use->to_undo->pdata[i]);
    g_ptr_array_unref(use->to_undo);
    used = use->used_before;
}

guint64 heap_allocate(gpointer data, guint64 size)
{
    HeapUse *use = data;
    guint64 limit = device_get_limit(LIMIT_HEAP);
    if (size == 0 || size > limit - MIN(used, limit))
        return 0;
    Allocation *block = allocation_new_private(JOURNAL_MEMORY_HEAP, "malloc", size);
    if (!block)
        return 0;
    used += divide_up(size, GRAIN) * GRAIN;
    if (use->to_undo)
        g_ptr_array_add(use->to_undo, block);
    return block->about.address;
}

void heap_release(gpointer data, guint64 address)
{
    const HeapUse *use = data;
    Allocation *block = allocation_find(address);
    if (!block || block->about.kind != JOURNAL_MEMORY_HEAP || block->about.address != address)
        return;
    used -= MIN(used, divide_up(block->about.bytes, GRAIN) * GRAIN);
    if (!use->to_undo) /* a trial has yet to put back what it wrote there */
        allocation_free(block);
}

void heap_forget(void)
{
    used = 0;
}
