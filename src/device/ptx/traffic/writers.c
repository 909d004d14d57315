/* Keeps a word for each entry of the regions that are written. */
#include "device/ptx/traffic/writers.h"

#include "device/ptx/machine/access.h"
#include "device/ptx/machine/grid.h"

#define MOST_REGIONS 8

struct PtxWriters {
    PtxObserver observer;
    GPtrArray *list;
    PtxWritten *latest;
    gboolean has_given_up;
};

static void written_free(gpointer data)
{
    g_free(((PtxWritten *)data)->entries);
    g_free(data);
}

static void narrow_entries(PtxWritten *written, guint bytes)
{
    g_autofree guint32 *wide = written->entries;
    written->count = (guint)MIN(divide_up(written->size, bytes), PTX_MOST_WRITTEN_ENTRIES);
    written->entries = g_new0(guint32, written->count);
    for (guint i = 0; wide && i < written->count; i++)
        written->entries[i] = wide[i / (written->entry_bytes / bytes)];
    written->entry_bytes = bytes;
}

static PtxWritten *find_region(PtxWriters *writers, const PtxMemory *memory, guint64 address)
{
    if (writers->latest && address - writers->latest->address < writers->latest->size)
        return writers->latest;
    for (guint i = 0; i < writers->list->len; i++) {
        PtxWritten *known = writers->list->pdata[i];
        if (address - known->address < known->size)
            return writers->latest = known;
    }
    const PtxRegion *region =
        writers->list->len < MOST_REGIONS ? ptx_memory_find(memory, address) : NULL;
    if (!region || !region->owner)
        return NULL;
    PtxWritten *added = g_new(PtxWritten, 1);
    *added = (PtxWritten){.owner = region->owner, .address = region->address, .size = region->size};
    g_ptr_array_add(writers->list, added);
    return writers->latest = added;
}

static void note_write(PtxWritten *written, guint64 address, guint bytes, guint32 writer)
{
    if (!written->entries || bytes < written->entry_bytes)
        narrow_entries(written, bytes);
    guint shift = g_bit_storage(written->entry_bytes) - 1;
    guint64 first = (address - written->address) >> shift;
    for (guint64 i = first; i < MIN(first + (bytes >> shift), written->count); i++) {
        guint32 before = written->entries[i];
        written->entries[i] = writer | (before && before != writer ? PTX_SEVERAL_WRITERS : 0);
    }
}

static void on_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    PtxWriters *writers = (PtxWriters *)self;
    const PtxGrid *grid = warp->block->grid;
    if (!access->is_write || !access->is_global || writers->has_given_up)
        return;
    if (grid->request != grid->family->request ||
        dim3_volume(grid->request->launch.grid) >= PTX_SEVERAL_WRITERS / grid->thread_count) {
        writers->has_given_up = TRUE;
        g_ptr_array_set_size(writers->list, 0);
        return;
    }
    guint32 first = (guint32)warp->block->number * grid->thread_count + warp->index * PTX_WARP_SIZE;
    FOR_LANES_IN (lane, access->lanes & ~access->strays) {
        PtxWritten *written = find_region(writers, grid->request->memory, access->addresses[lane]);
        if (written)
            note_write(written, access->addresses[lane], access->bytes, first + lane + 1);
    }
}

PtxWriters *ptx_writers_new(void)
{
    PtxWriters *writers = g_new0(PtxWriters, 1);
    writers->observer.access = on_access;
    writers->list = g_ptr_array_new_with_free_func(written_free);
    return writers;
}

void ptx_writers_free(PtxWriters *writers)
{
    g_ptr_array_unref(writers->list);
    g_free(writers);
}

PtxObserver *ptx_writers_get_observer(PtxWriters *writers)
{
    return &writers->observer;
}

const GPtrArray *ptx_writers_list(const PtxWriters *writers)
{
    return writers->list;
}
