/* Makes the lanes of a shuffle, a vote or __syncwarp() wait for those that their mask names. They
 * may arrive at different instructions, as long as those are of one kind and have the same mask. */
#include "device/ptx/machine/grid.h"

static PtxFinish finish_of(const PtxPath *path)
{
    return path->next[-1].opcode->finish;
}

/* The lanes of `path` whose members are all waiting too. */
static PtxLanes find_complete(const PtxWarp *warp, const PtxPath *path)
{
    PtxLanes waiting = 0, complete = 0;
    for (const PtxPath *other = warp->paths; other < warp->paths + warp->path_count; other++)
        if (other->state == PTX_AT_COLLECTIVE && finish_of(other) == finish_of(path))
            waiting |= other->lanes;
    for (PtxLanes left = path->lanes; left;) {
        PtxLanes members = warp->members[ptx_first_lane(left)], alike = 0;
        FOR_LANES_IN (lane, waiting)
            alike |= warp->members[lane] == members ? ptx_lane_bits[lane] : 0;
        if (!(members & warp->live & ~alike))
            complete |= alike & path->lanes;
        left &= ~alike;
    }
    return complete;
}

static void release_complete(PtxWarp *warp)
{
    PtxLanes complete[PTX_WARP_SIZE];
    guint count = warp->path_count;
    for (guint i = 0; i < count; i++)
        complete[i] =
            warp->paths[i].state == PTX_AT_COLLECTIVE ? find_complete(warp, &warp->paths[i]) : 0;
    for (guint i = 0; i < count; i++) {
        PtxPath *path = &warp->paths[i];
        if (!complete[i])
            continue;
        PTX_TELL(warp->block->grid->observers, collective, warp, path->frame, path->next - 1,
                 complete[i]);
        finish_of(path)(warp, path->next - 1, path->frame->registers, complete[i]);
        if (complete[i] != path->lanes) {
            PtxPath *rest = &warp->paths[warp->path_count++];
            *rest = *path;
            rest->lanes &= ~complete[i];
        }
        path->lanes = complete[i];
        path->state = PTX_READY;
    }
}

void ptx_collective_arrive(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    PtxLanes named = 0;
    FOR_EACH_LANE (lane)
        named |= warp->members[lane] & (PtxLanes)ptx_lane_filter(lanes, lane);
    if (!(named & warp->live & ~lanes)) {
        PTX_TELL(warp->block->grid->observers, collective, warp, warp->frame, instruction, lanes);
        instruction->opcode->finish(warp, instruction, warp->registers, lanes);
        return;
    }
    ptx_warp_set_aside(warp, lanes, warp->next, PTX_AT_COLLECTIVE);
    release_complete(warp);
}

void ptx_collective_notice_exit(PtxWarp *warp)
{
    release_complete(warp);
}
