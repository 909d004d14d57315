/* The functions that a kernel calls and CUDA's driver supplies: printf, assert, malloc and free.
 * Their arguments are on the caller's stack, and each runs with its block alone. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/instructions/printf.h"
#include "device/ptx/machine/access.h"
#include "device/ptx/machine/grid.h"

#include <string.h>

static guint8 *slot_bytes(const PtxWarp *warp, guint lane, PtxSlot slot)
{
    return ptx_warp_stack(warp, lane) + warp->frame->stack_base + slot.offset;
}

static guint64 argument(const PtxWarp *warp, const PtxInstruction *call, guint lane, guint index)
{
    guint64 value = 0;
    const GArray *slots = call->call->arguments;
    PtxSlot slot = index < slots->len ? g_array_index(slots, PtxSlot, index) : (PtxSlot){0};
    if (slot.size > 0)
        memcpy(&value, slot_bytes(warp, lane, slot), MIN(slot.size, sizeof value));
    return value;
}

static void give_result(PtxWarp *warp, const PtxInstruction *call, guint lane, guint64 value)
{
    const GArray *slots = call->call->results;
    PtxSlot slot = slots->len > 0 ? g_array_index(slots, PtxSlot, 0) : (PtxSlot){0};
    if (slot.size > 0)
        memcpy(slot_bytes(warp, lane, slot), &value, MIN(slot.size, sizeof value));
}

static void print(const PtxWarp *warp, const char *text, gsize length, gboolean is_error)
{
    const PtxRequest *request = warp->block->grid->request;
    if (request->services.print && !request->is_trial)
        request->services.print(request->services.data, text, length, is_error);
}

/* Its result is the number of arguments, and not of characters as in C. */
static void call_printf(PtxWarp *warp, const PtxInstruction *call, PtxLanes lanes)
{
    if (!ptx_block_claim_order(warp))
        return;
    FOR_LANES_IN (lane, lanes) {
        g_autoptr(GString) text = g_string_new(NULL);
        int count = ptx_printf(text, warp, lane, argument(warp, call, lane, 0),
                               argument(warp, call, lane, 1));
        print(warp, text->str, text->len, FALSE);
        give_result(warp, call, lane, (guint64)count);
    }
}

static void call_assert(PtxWarp *warp, const PtxInstruction *call, PtxLanes lanes)
{
    if (!ptx_block_claim_order(warp))
        return;
    FOR_LANES_IN (lane, lanes) {
        g_autofree char *condition = ptx_read_string(warp, lane, argument(warp, call, lane, 0));
        g_autofree char *file = ptx_read_string(warp, lane, argument(warp, call, lane, 1));
        g_autofree char *function = ptx_read_string(warp, lane, argument(warp, call, lane, 3));
        PtxPlace place = ptx_warp_place(warp, warp->frame, call, lane);
        g_autofree char *text = g_strdup_printf(
            "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
            (guint)argument(warp, call, lane, 2), function, place.block.x, place.block.y,
            place.block.z, place.thread.x, place.thread.y, place.thread.z, condition);
        print(warp, text, strlen(text), TRUE);
        if (lane == ptx_first_lane(lanes))
            ptx_warp_stop(warp, lane, PTX_ASSERTION_FAILED, g_steal_pointer(&condition));
    }
}

static void call_malloc(PtxWarp *warp, const PtxInstruction *call, PtxLanes lanes)
{
    if (!ptx_block_claim_order(warp))
        return;
    FOR_LANES_IN (lane, lanes)
        give_result(warp, call, lane,
                    ptx_grid_allocate(warp->block->grid, argument(warp, call, lane, 0)));
    ptx_block_forget_regions(warp->block);
}

static void call_free(PtxWarp *warp, const PtxInstruction *call, PtxLanes lanes)
{
    if (!ptx_block_claim_order(warp))
        return;
    FOR_LANES_IN (lane, lanes)
        ptx_grid_release(warp->block->grid, argument(warp, call, lane, 0));
    ptx_block_forget_regions(warp->block);
}

static const PtxOpcode functions[] = {
    {"vprintf", .execute = call_printf},
    {"__assertfail", .execute = call_assert},
    {"malloc", .execute = call_malloc, .traits = PTX_TRAIT_READS_HARDWARE},
    {"free", .execute = call_free},
};

const PtxOpcode *ptx_library_function_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
        if (g_str_equal(name, functions[i].spelling))
            return &functions[i];
    return NULL;
}
