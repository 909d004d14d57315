/* Device malloc and free. The runtime owns the heap, and a trial must leave it as it was. */
#include "device/ptx/machine/grid.h"

static guint64 size_in_trial(const PtxGrid *grid, guint64 address)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(grid->trial_heap, GSIZE_TO_POINTER(address)));
}

guint64 ptx_grid_allocate(PtxGrid *grid, guint64 size)
{
    const PtxServices *services = &grid->request->services;
    for (guint i = grid->trial_freed->len; i-- > 0;) {
        guint64 address = g_array_index(grid->trial_freed, guint64, i);
        if (size_in_trial(grid, address) == size) {
            g_array_remove_index_fast(grid->trial_freed, i);
            return address;
        }
    }
    guint64 address = services->allocate ? services->allocate(services->data, size) : 0;
    if (address && grid->request->is_trial)
        g_hash_table_insert(grid->trial_heap, GSIZE_TO_POINTER(address), GSIZE_TO_POINTER(size));
    return address;
}

/* A trial's memory must last until its writes have been undone. */
void ptx_grid_release(PtxGrid *grid, guint64 address)
{
    const PtxServices *services = &grid->request->services;
    if (size_in_trial(grid, address))
        g_array_append_val(grid->trial_freed, address);
    else if (address && !grid->request->is_trial && services->release)
        services->release(services->data, address);
}

void ptx_grid_release_trial_heap(PtxGrid *grid)
{
    const PtxServices *services = &grid->request->services;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, grid->trial_heap);
    for (gpointer address; services->release && g_hash_table_iter_next(&iterator, &address, NULL);)
        services->release(services->data, GPOINTER_TO_SIZE(address));
}
