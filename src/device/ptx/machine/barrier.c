/* A block's barriers. As on a card, a barrier counts whole warps, a warp is there once all its
 * lanes that have not ended are, and it does not matter at which instruction each of them waits. */
#include "device/ptx/machine/grid.h"
#include "device/ptx/machine/operand.h"

static void release_warp(PtxWarp *warp, guint number, const PtxBarrier *barrier)
{
    for (PtxPath *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path->state != PTX_AT_BARRIER || path->barrier != number)
            continue;
        path->state = PTX_READY;
        const PtxInstruction *instruction = path->next - 1;
        if (instruction->result_count == 0)
            continue;
        guint64 result = instruction->opcode->meaning(&instruction->form, barrier->votes,
                                                      barrier->threads, 0, 0);
        ptx_write_same(path->frame->registers, instruction->operands, result, path->lanes);
    }
}

static void release_if_complete(PtxBlock *block, guint number)
{
    PtxBarrier *barrier = &block->barriers[number];
    gboolean is_complete = barrier->expected ? ptx_count_lanes(barrier->warps) >= barrier->expected
                                             : (block->live_warps & ~barrier->warps) == 0;
    if (!barrier->warps || !is_complete)
        return;
    PTX_TELL(block->grid->observers, barrier, block, number);
    FOR_LANES_IN (index, barrier->warps)
        release_warp(&block->workspace->warps[index], number, barrier);
    *barrier = (PtxBarrier){0};
}

static void count_warp_if_whole(PtxWarp *warp, guint number)
{
    if (!warp->arrived[number] || (warp->live & ~warp->arrived[number]))
        return;
    warp->arrived[number] = 0;
    warp->block->barriers[number].warps |= 1U << warp->index;
}

void ptx_barrier_arrive(PtxWarp *warp, PtxLanes lanes, guint number, guint threads, PtxLanes votes,
                        gboolean waits)
{
    PtxBarrier *barrier = &warp->block->barriers[number];
    barrier->expected = (guint)divide_up(threads, PTX_WARP_SIZE);
    barrier->threads += ptx_count_lanes(lanes);
    barrier->votes += ptx_count_lanes(lanes & votes);
    warp->arrived[number] |= lanes;
    if (waits)
        ptx_warp_set_aside(warp, lanes, warp->next, PTX_AT_BARRIER)->barrier = number;
    count_warp_if_whole(warp, number);
    release_if_complete(warp->block, number);
}

void ptx_barrier_notice_exit(PtxWarp *warp)
{
    for (guint number = 0; number < PTX_BARRIER_COUNT; number++) {
        if (warp->block->barriers[number].threads == 0)
            continue;
        count_warp_if_whole(warp, number);
        release_if_complete(warp->block, number);
    }
}
