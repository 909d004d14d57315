/* How a library's function is called, and the four of C's own: printf, assert, malloc and free. */
#include "device/ptx/instructions/library.h"

#include "device/ptx/instructions/instructions.h"
#include "device/ptx/instructions/printf.h"
#include "device/ptx/machine/grid.h"

#include <string.h>

static guint8 *slot_bytes(const PtxLibraryCall *call, PtxSlot slot)
{
    return ptx_warp_stack(call->warp, call->lane) + call->warp->frame->stack_base + slot.offset;
}

static PtxSlot slot_at(const GArray *slots, guint index)
{
    return index < slots->len ? g_array_index(slots, PtxSlot, index) : (PtxSlot){0};
}

void ptx_call_copy_argument(const PtxLibraryCall *call, guint index, gpointer bytes, gsize size)
{
    PtxSlot slot = slot_at(call->instruction->call->arguments, index);
    memset(bytes, 0, size);
    if (slot.size > 0)
        memcpy(bytes, slot_bytes(call, slot), MIN(slot.size, size));
}

guint64 ptx_call_argument(const PtxLibraryCall *call, guint index)
{
    guint64 value;
    ptx_call_copy_argument(call, index, &value, sizeof value);
    return value;
}

void ptx_execute_library_call(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    if (!ptx_block_claim_order(warp))
        return;
    PtxSlot slot = slot_at(instruction->call->results, 0);
    FOR_LANES_IN (lane, lanes) {
        PtxLibraryCall call = {.warp = warp, .instruction = instruction, .lane = lane};
        guint64 result = ((const PtxLibraryFunction *)instruction->opcode)->function(&call);
        if (slot.size > 0)
            memcpy(slot_bytes(&call, slot), &result, MIN(slot.size, sizeof result));
        ptx_block_forget_regions(warp->block);
    }
}

static void print(const PtxLibraryCall *call, const GString *text, gboolean is_error)
{
    const PtxRequest *request = call->warp->block->grid->request;
    if (request->services.print && !request->is_trial)
        request->services.print(request->services.data, text->str, text->len, is_error);
}

/* Its result is the number of arguments, and not of characters as in C. */
static guint64 call_printf(const PtxLibraryCall *call)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int count = ptx_printf(text, call->warp, call->lane, ptx_call_argument(call, 0),
                           ptx_call_argument(call, 1));
    print(call, text, FALSE);
    return (guint64)count;
}

static char *string_argument(const PtxLibraryCall *call, guint index)
{
    return ptx_read_string(call->warp, call->lane, ptx_call_argument(call, index));
}

static guint64 call_assert(const PtxLibraryCall *call)
{
    PtxWarp *warp = call->warp;
    g_autofree char *condition = string_argument(call, 0);
    g_autofree char *file = string_argument(call, 1);
    g_autofree char *function = string_argument(call, 3);
    PtxPlace place = ptx_warp_place(warp, warp->frame, call->instruction, call->lane);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                    file, (guint)ptx_call_argument(call, 2), function, place.block.x, place.block.y,
                    place.block.z, place.thread.x, place.thread.y, place.thread.z, condition);
    print(call, text, TRUE);
    if (warp->block->state == PTX_BLOCK_RUNNING)
        ptx_warp_stop(warp, call->lane, PTX_ASSERTION_FAILED, g_steal_pointer(&condition));
    return 0;
}

static guint64 call_malloc(const PtxLibraryCall *call)
{
    return ptx_family_allocate(call->warp->block->grid->family, ptx_call_argument(call, 0));
}

static guint64 call_free(const PtxLibraryCall *call)
{
    ptx_family_release(call->warp->block->grid->family, ptx_call_argument(call, 0));
    return 0;
}

static const PtxLibraryFunction c_functions[] = {
    PTX_LIBRARY_ROW("vprintf", call_printf),
    PTX_LIBRARY_ROW("__assertfail", call_assert),
    PTX_LIBRARY_ROW("malloc", call_malloc, .traits = PTX_TRAIT_READS_HARDWARE),
    PTX_LIBRARY_ROW("free", call_free),
    PTX_LIBRARY_ROW("__cudaCDP2Free", call_free),
    {.function = NULL},
};

const PtxOpcode *ptx_library_function_find(const char *name)
{
    const PtxLibraryFunction *const tables[] = {c_functions, ptx_launching_functions};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const PtxLibraryFunction *row = tables[i]; row->function; row++)
            if (g_str_equal(name, row->opcode.spelling))
                return &row->opcode;
    return NULL;
}
