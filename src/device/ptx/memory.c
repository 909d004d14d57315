/* Keeps the regions of global memory in order of address, and the textures by handle. */
#include "device/ptx/memory.h"

struct PtxMemory {
    GPtrArray *regions; /* PtxRegion */
    GHashTable *textures;
};

PtxMemory *ptx_memory_new(void)
{
    PtxMemory *memory = g_new(PtxMemory, 1);
    memory->regions = g_ptr_array_new_with_free_func(g_free);
    memory->textures = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    return memory;
}

void ptx_memory_free(PtxMemory *memory)
{
    g_ptr_array_unref(memory->regions);
    g_hash_table_unref(memory->textures);
    g_free(memory);
}

static const PtxRegion *region_at(const PtxMemory *memory, guint index)
{
    return index < memory->regions->len ? memory->regions->pdata[index] : NULL;
}

static guint count_starting_by(const PtxMemory *memory, guint64 address)
{
    guint low = 0, high = memory->regions->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (region_at(memory, middle)->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void ptx_memory_add(PtxMemory *memory, PtxRegion region)
{
    g_ptr_array_insert(memory->regions, (gint)count_starting_by(memory, region.address),
                       g_memdup2(&region, sizeof region));
}

void ptx_memory_remove(PtxMemory *memory, guint64 address)
{
    guint index = count_starting_by(memory, address) - 1;
    const PtxRegion *region = region_at(memory, index);
    if (region && region->address == address)
        g_ptr_array_remove_index(memory->regions, index);
}

const PtxRegion *ptx_memory_find(const PtxMemory *memory, guint64 address)
{
    const PtxRegion *region = region_at(memory, count_starting_by(memory, address) - 1);
    return region && address - region->address < region->size ? region : NULL;
}

const PtxRegion *ptx_memory_find_all(const PtxMemory *memory, guint64 address, guint64 bytes)
{
    const PtxRegion *region = ptx_memory_find(memory, address);
    return region && bytes <= region->address + region->size - address ? region : NULL;
}

const PtxRegion *ptx_memory_find_nearest(const PtxMemory *memory, guint64 address, guint64 reach)
{
    guint index = count_starting_by(memory, address);
    const PtxRegion *below = region_at(memory, index - 1), *above = region_at(memory, index);
    guint64 past = below ? address - MIN(address, below->address + below->size) : G_MAXUINT64;
    guint64 before = above ? above->address - address : G_MAXUINT64;
    if (MIN(past, before) > reach)
        return NULL;
    return past <= before ? below : above;
}

void ptx_memory_add_texture(PtxMemory *memory, guint64 handle, const PtxTexture *texture)
{
    g_hash_table_insert(memory->textures, g_memdup2(&handle, sizeof handle),
                        g_memdup2(texture, sizeof *texture));
}

void ptx_memory_remove_texture(PtxMemory *memory, guint64 handle)
{
    g_hash_table_remove(memory->textures, &handle);
}

const PtxTexture *ptx_memory_find_texture(const PtxMemory *memory, guint64 handle)
{
    return g_hash_table_lookup(memory->textures, &handle);
}
