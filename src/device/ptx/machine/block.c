/* Runs a block's warps one after another, each until it must wait or has had its slice. */
#include "device/ptx/machine/grid.h"

#include <string.h>

/* In warp instructions. A turn takes a few milliseconds. */
#define SLICE 4096
#define TURN ((guint64)128 * SLICE)
#define MOST_PENDING_LINES 16384
#define SHARED_ALIGNMENT 64

PtxBlock *ptx_block_new(PtxGrid *grid)
{
    PtxBlock *block = g_new0(PtxBlock, 1);
    block->grid = grid;
    block->strays = g_array_new(FALSE, FALSE, sizeof(PtxStrayRecord));
    ptx_lines_init(&block->pending);
    return block;
}

void ptx_block_free(PtxBlock *block)
{
    g_clear_pointer(&block->workspace, ptx_workspace_free);
    ptx_notes_clear(block->notes);
    ptx_lines_clear(&block->pending);
    g_array_unref(block->strays);
    ptx_outcome_clear(&block->outcome);
    g_free(block);
}

void ptx_workspace_free(PtxWorkspace *workspace)
{
    for (guint i = 0; i < workspace->warp_count; i++)
        ptx_warp_clear(&workspace->warps[i]);
    g_aligned_free(workspace->shared);
    g_free(workspace);
}

void ptx_block_reset(PtxBlock *block, guint64 number)
{
    *block = (PtxBlock){
        .grid = block->grid,
        .number = number,
        .index = ptx_grid_place(block->grid, number, 0, NULL).block,
        .clock = block->grid->clock,
        .pending = block->pending,
        .strays = block->strays,
    };
}

static PtxWorkspace *take_workspace(PtxGrid *grid)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&grid->lock);
    if (grid->spare_workspaces->len > 0)
        return g_ptr_array_steal_index(grid->spare_workspaces, grid->spare_workspaces->len - 1);
    guint warp_count = (guint)divide_up(grid->thread_count, PTX_WARP_SIZE);
    PtxWorkspace *workspace = g_malloc0(sizeof *workspace + warp_count * sizeof(PtxWarp));
    workspace->warp_count = warp_count;
    workspace->shared = g_aligned_alloc(1, grid->shared_bytes, SHARED_ALIGNMENT);
    return workspace;
}

static void start(PtxBlock *block)
{
    PtxGrid *grid = block->grid;
    PtxWorkspace *workspace = block->workspace = take_workspace(grid);
    memset(workspace->shared, 0, grid->shared_bytes);
    PTX_TELL(grid->observers, start_block, block);
    for (guint i = 0; i < workspace->warp_count; i++) {
        guint lanes = MIN(grid->thread_count - i * PTX_WARP_SIZE, PTX_WARP_SIZE);
        block->live_warps |= 1U << i;
        ptx_warp_start(&workspace->warps[i], block, i, PTX_ALL_LANES >> (PTX_WARP_SIZE - lanes));
    }
}

static void finish(PtxBlock *block)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&block->grid->lock);
    g_ptr_array_add(block->grid->spare_workspaces, g_steal_pointer(&block->workspace));
    ptx_notes_clear(block->notes);
    block->state = PTX_BLOCK_FINISHED;
}

/* A lane that waits in a collective says more about a deadlock than those at the barrier. */
static int interest_of(PtxPathState state)
{
    static const int interests[] = {
        [PTX_AT_BARRIER] = 1, [PTX_AT_COLLECTIVE] = 2, [PTX_SPINNING] = 3, [PTX_READY] = 3};
    return interests[state];
}

PtxPlace ptx_block_place(const PtxBlock *block)
{
    const PtxWarp *warp = NULL;
    const PtxPath *best = NULL;
    for (guint i = 0; block->workspace && i < block->workspace->warp_count; i++) {
        const PtxWarp *each = &block->workspace->warps[i];
        for (const PtxPath *path = each->paths; path < each->paths + each->path_count; path++) {
            if (best && interest_of(path->state) <= interest_of(best->state))
                continue;
            best = path;
            warp = each;
        }
    }
    if (!best)
        return (PtxPlace){.block = block->index,
                          .source = block->grid->kernel->function->code[0].source};
    return ptx_warp_place(warp, best->frame, best->next - (best->state >= PTX_AT_BARRIER),
                          ptx_first_lane(best->lanes));
}

/* Gives each warp a slice. Returns how many instructions they ran. */
static guint64 run_each_warp(PtxBlock *block, gboolean *all_spin)
{
    PtxWorkspace *workspace = block->workspace;
    guint64 executed = 0;
    for (guint i = 0; i < workspace->warp_count; i++) {
        PtxWarp *warp = &workspace->warps[block->next_warp];
        guint count = warp->live ? ptx_warp_run(warp, SLICE) : 0;
        executed += count;
        block->executed += count;
        if (block->state != PTX_BLOCK_RUNNING)
            break;
        *all_spin &= count == 0 || warp->has_spun;
        block->next_warp = (block->next_warp + 1) % workspace->warp_count;
        if (block->pending.count > MOST_PENDING_LINES && executed > 0)
            break;
    }
    return executed;
}

void ptx_block_take_turn(PtxBlock *block, gboolean is_alone)
{
    block->state = PTX_BLOCK_RUNNING;
    block->is_alone = is_alone;
    ptx_block_forget_regions(block);
    if (!block->workspace)
        start(block);
    guint64 most = block->grid->request->most_instructions;
    guint64 end = block->executed + (most ? MIN(most, TURN) : TURN);
    while (block->state == PTX_BLOCK_RUNNING && block->executed < end &&
           block->pending.count <= MOST_PENDING_LINES) {
        gboolean all_spin = TRUE;
        block->has_polled_global = FALSE;
        guint64 executed = run_each_warp(block, &all_spin);
        if (block->state != PTX_BLOCK_RUNNING)
            return;
        if (!block->live_warps) {
            finish(block);
        } else if (executed == 0) {
            block->state = PTX_BLOCK_STOPPED;
            block->outcome.ending = PTX_DEADLOCK;
            block->outcome.place = ptx_block_place(block);
        } else if (all_spin && block->has_polled_global) {
            block->state = PTX_BLOCK_SPINNING;
        }
    }
}

gboolean ptx_block_claim_order(PtxWarp *warp)
{
    if (warp->block->is_alone)
        return TRUE;
    warp->block->state = PTX_BLOCK_NEEDS_ALONE;
    warp->next--;
    warp->limit = 0;
    return FALSE;
}

void ptx_block_forget_regions(PtxBlock *block)
{
    memset(block->recent_regions, 0, sizeof block->recent_regions);
}
