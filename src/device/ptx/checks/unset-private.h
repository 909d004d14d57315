/* What the check of unset values shares between registers and memory. */
#pragma once

#include "device/ptx/checks/unset.h"

typedef struct {
    PtxObserver observer;
    PtxUnsetMemory *memory;
} PtxUnsetCheck;

typedef struct {
    PtxLanes lanes; /* in which any bit is unset */
    PtxMark mark;
} PtxTaint;

/* A frame's. Both are laid out as its registers are; `bits` counts only in tainted lanes. */
typedef struct {
    guint capacity;
    guint8 *bits;
    PtxTaint *taints; /* one for each four bytes */
} PtxFrameMarks;

/* Laid out as a warp's stacks are. */
typedef struct {
    PtxMark *marks;
    guint32 stride;
} PtxStackMarks;

typedef struct {
    PtxMark *shared;
    PtxStackMarks stacks[PTX_WARP_SIZE];
    PtxTaint offered[PTX_WARP_SIZE]; /* to each warp's shuffles */
} PtxBlockMarks;

PTX_INLINE PtxFrameMarks *ptx_frame_marks(const PtxUnsetCheck *check, const PtxFrame *frame)
{
    return frame->notes[check->observer.slot].data;
}

PTX_INLINE PtxTaint ptx_taint_of(const PtxFrameMarks *marks, const PtxOperand *operand)
{
    return operand->constant ? (PtxTaint){0} : marks->taints[operand->offset / 4];
}

/* Each lane's unset bits, among those that the operand's type has. */
void ptx_unset_bits_read(const PtxFrameMarks *marks, const PtxOperand *operand, guint64 *bits);
void ptx_unset_bits_write(PtxFrameMarks *marks, const PtxOperand *operand, const guint64 *bits,
                          PtxLanes lanes, PtxMark mark);

/* The same story, once something has been computed from it. A variable that was never set gets its
 * story here, at its first use. */
PtxMark ptx_story_compute(PtxUnsetCheck *check, PtxWarp *warp, guint lane, PtxMark mark);

/* unset-accesses.c */
void ptx_unset_follow_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access);
void ptx_unset_start_block(PtxObserver *self, PtxBlock *block);
void ptx_unset_enter_stack(PtxUnsetCheck *check, PtxWarp *warp, const PtxFrame *frame);
void ptx_unset_leave_stack(PtxObserver *self, PtxWarp *warp, PtxLanes lanes);
void ptx_unset_follow_library_call(PtxUnsetCheck *check, PtxWarp *warp, const PtxCall *call,
                                   PtxLanes lanes);

/* unset-shuffles.c */
void ptx_unset_offer(PtxUnsetCheck *check, PtxWarp *warp, const PtxInstruction *instruction,
                     PtxLanes lanes);
void ptx_unset_follow_shuffle(PtxObserver *self, PtxWarp *warp, PtxFrame *frame,
                              const PtxInstruction *instruction, PtxLanes lanes);
