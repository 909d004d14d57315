/* Calls and returns: a frame of registers for each call, and a stack for each lane. Whatever a
 * kernel could read before writing it starts as zero, so that every run is the same. */
#include "device/ptx/machine/grid.h"

#include <string.h>

#define REGISTER_ALIGNMENT 64
#define MOST_CALL_DEPTH 4096 /* a card's default stack of 1 KiB overflows long before */

static void frame_free(gpointer frame)
{
    ptx_notes_clear(((PtxFrame *)frame)->notes);
    g_aligned_free(((PtxFrame *)frame)->registers);
    g_free(frame);
}

void ptx_warp_clear(PtxWarp *warp)
{
    g_clear_pointer(&warp->frames, g_ptr_array_unref);
    g_clear_pointer(&warp->spare_frames, g_ptr_array_unref);
    g_free(warp->stack);
}

static void extend_stacks(PtxWarp *warp, guint32 end)
{
    if (end > warp->stack_stride) {
        guint32 stride = MAX(end, MIN(2 * warp->stack_stride, PTX_MOST_STACK_BYTES));
        guint8 *stack = g_malloc_n(PTX_WARP_SIZE, stride);
        for (gsize lane = 0; lane < PTX_WARP_SIZE && warp->stack_cleared > 0; lane++)
            memcpy(stack + lane * stride, ptx_warp_stack(warp, lane), warp->stack_cleared);
        g_free(warp->stack);
        warp->stack = stack;
        warp->stack_stride = stride;
    }
    FOR_EACH_LANE (lane)
        memset(ptx_warp_stack(warp, lane) + warp->stack_cleared, 0, end - warp->stack_cleared);
    warp->stack_cleared = end;
}

static PtxFrame *take_frame(PtxWarp *warp, guint register_bytes)
{
    PtxFrame *frame;
    if (warp->spare_frames->len > 0)
        frame = g_ptr_array_steal_index_fast(warp->spare_frames, warp->spare_frames->len - 1);
    else
        g_ptr_array_add(warp->frames, frame = g_new0(PtxFrame, 1));
    if (frame->register_capacity < register_bytes) {
        g_aligned_free(frame->registers);
        frame->registers = g_aligned_alloc0(1, register_bytes, REGISTER_ALIGNMENT);
        frame->register_capacity = register_bytes;
    }
    return frame;
}

/* NULL if the stack has no room. */
static PtxFrame *enter(PtxWarp *warp, PtxLanes lanes, const PtxFunction *function, PtxFrame *caller)
{
    guint32 base = caller ? caller->stack_base + caller->function->stack_bytes : 0;
    guint64 end = (guint64)base + function->stack_bytes;
    if (end > PTX_MOST_STACK_BYTES || (caller && caller->depth == MOST_CALL_DEPTH))
        return NULL;
    if (end > warp->stack_cleared)
        extend_stacks(warp, (guint32)end);
    PtxFrame *frame = take_frame(warp, function->register_bytes);
    frame->function = function;
    frame->caller = caller;
    frame->depth = caller ? caller->depth + 1 : 0;
    frame->stack_base = base;
    frame->lanes = lanes;
    memset(frame->registers, 0, function->lasting_bytes);
    return frame;
}

void ptx_warp_start(PtxWarp *warp, PtxBlock *block, guint index, PtxLanes lanes)
{
    const PtxFunction *kernel = block->grid->kernel->function;
    if (!warp->frames) {
        warp->frames = g_ptr_array_new_with_free_func(frame_free);
        warp->spare_frames = g_ptr_array_new();
    }
    warp->spare_frames->len = 0;
    g_ptr_array_extend(warp->spare_frames, warp->frames, NULL, NULL);
    warp->block = block;
    warp->index = index;
    warp->live = lanes;
    warp->active = warp->carry = warp->path_count = warp->stack_cleared = 0;
    warp->polled = warp->polled_before = warp->same_polls = warp->unbroken_slices = 0;
    memset(warp->arrived, 0, sizeof warp->arrived);
    memset(warp->last_errors, 0, sizeof warp->last_errors);
    if ((warp->frame = enter(warp, lanes, kernel, NULL))) {
        PTX_TELL(block->grid->observers, enter, warp, warp->frame);
        ptx_warp_set_aside(warp, lanes, kernel->code, PTX_READY);
        return;
    }
    block->state = PTX_BLOCK_STOPPED;
    block->outcome.ending = PTX_STACK_OVERFLOW;
    block->outcome.place = (PtxPlace){.block = block->index, .source = kernel->code->source};
}

static void copy_slots(PtxWarp *warp, PtxLanes lanes, const GArray *to, guint32 to_base,
                       const GArray *from, guint32 from_base)
{
    for (guint i = 0; i < MIN(to->len, from->len); i++) {
        PtxSlot target = g_array_index(to, PtxSlot, i), source = g_array_index(from, PtxSlot, i);
        guint size = MIN(target.size, source.size);
        if (size == 0)
            continue;
        FOR_LANES_IN (lane, lanes) {
            guint8 *stack = ptx_warp_stack(warp, lane);
            guint8 *into = stack + to_base + target.offset;
            const guint8 *out_of = stack + from_base + source.offset;
            /* Copies of a known size are single moves. */
            if (size == 8)
                memcpy(into, out_of, 8);
            else if (size == 4)
                memcpy(into, out_of, 4);
            else
                memcpy(into, out_of, size);
        }
    }
}

void ptx_warp_call(PtxWarp *warp, PtxLanes lanes, const PtxInstruction *call,
                   const PtxFunction *callee)
{
    PtxFrame *frame = enter(warp, lanes, callee, warp->frame);
    if (!frame) {
        ptx_warp_stop(warp, ptx_first_lane(lanes), PTX_STACK_OVERFLOW, NULL);
        return;
    }
    frame->call = call;
    copy_slots(warp, lanes, callee->parameters, frame->stack_base, call->call->arguments,
               warp->frame->stack_base);
    PTX_TELL(warp->block->grid->observers, enter, warp, frame);
    ptx_warp_set_aside(warp, lanes, callee->code, PTX_READY)->frame = frame;
}

void ptx_warp_return(PtxWarp *warp, PtxLanes lanes)
{
    PtxFrame *frame = warp->frame;
    if (!frame->caller) {
        ptx_warp_exit(warp, lanes);
        return;
    }
    copy_slots(warp, lanes, frame->call->call->results, frame->caller->stack_base,
               frame->function->results, frame->stack_base);
    PTX_TELL(warp->block->grid->observers, leave, warp, lanes);
    ptx_warp_set_aside(warp, lanes, frame->call + 1, PTX_READY)->frame = frame->caller;
    frame->lanes &= ~lanes;
    if (!frame->lanes)
        g_ptr_array_add(warp->spare_frames, frame);
}
