/* Unset values that pass from lane to lane, and those that a shuffle makes by reading a lane that
 * is not there. */
#include "device/ptx/checks/unset-private.h"

#include "device/ptx/instructions/instructions.h"

static PtxTaint *offered_by(const PtxUnsetCheck *check, const PtxWarp *warp)
{
    PtxBlockMarks *marks = warp->block->notes[check->observer.slot].data;
    return &marks->offered[warp->index];
}

/* Only a word that is unset in every bit counts, since a struct may be shuffled with its padding.
 */
void ptx_unset_offer(PtxUnsetCheck *check, PtxWarp *warp, const PtxInstruction *instruction,
                     PtxLanes lanes)
{
    const PtxFrameMarks *marks = ptx_frame_marks(check, warp->frame);
    const PtxOperand *source = &instruction->operands[instruction->result_count];
    PtxTaint *offered = offered_by(check, warp), taint = ptx_taint_of(marks, source);
    offered->lanes &= ~lanes;
    if (!(taint.lanes & lanes))
        return;
    guint64 bits[PTX_WARP_SIZE];
    ptx_unset_bits_read(marks, source, bits);
    FOR_LANES_IN (lane, lanes)
        offered->lanes |= bits[lane] == G_MAXUINT32 ? ptx_lane_bits[lane] : 0;
    offered->mark = taint.mark;
}

static PtxMark story_of_absence(PtxUnsetCheck *check, PtxWarp *warp, PtxFrame *frame,
                                const PtxInstruction *instruction, guint lane)
{
    gconstpointer key = ptx_call_path(frame, instruction);
    PtxMark known = ptx_story_find(check->memory, key);
    if (known)
        return known;
    PtxHazard hazard = {.origin = PTX_FROM_ABSENT_LANE,
                        .other = ptx_warp_place(warp, frame, instruction, lane)};
    return ptx_story_add(check->memory, key, (PtxStory){.hazard = hazard});
}

void ptx_unset_follow_shuffle(PtxObserver *self, PtxWarp *warp, PtxFrame *frame,
                              const PtxInstruction *instruction, PtxLanes lanes)
{
    PtxUnsetCheck *check = (PtxUnsetCheck *)self;
    PtxTaint offered = *offered_by(check, warp);
    PtxLanes all_there = warp->live;
    FOR_LANES_IN (lane, lanes)
        all_there &= warp->members[lane];
    if (instruction->opcode->role != PTX_SHUFFLES || (all_there == PTX_ALL_LANES && !offered.lanes))
        return;
    gint32 origins[PTX_WARP_SIZE];
    guint64 bits[PTX_WARP_SIZE] = {0};
    PtxMark mark = offered.mark;
    ptx_shuffle_find_origins(instruction, frame->registers, origins);
    FOR_LANES_IN (lane, lanes) {
        gboolean is_absent =
            !ptx_has_lane((warp->members[lane] & warp->live) | ptx_lane_bits[lane], origins[lane]);
        if (is_absent)
            mark = story_of_absence(check, warp, frame, instruction, lane);
        bits[lane] = is_absent || ptx_has_lane(offered.lanes, origins[lane]) ? G_MAXUINT32 : 0;
    }
    ptx_unset_bits_write(ptx_frame_marks(check, frame), instruction->operands, bits, lanes, mark);
}
