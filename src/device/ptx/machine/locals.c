/* Finds the frame and the variable that a local address belongs to. */
#include "device/ptx/machine/locals.h"

#include "device/ptx/machine/grid.h"

static guint32 offset_in_stack(guint64 address)
{
    return (guint32)address - PTX_STACK_START;
}

static guint64 distance(PtxLocalPlace place, guint64 address)
{
    gint64 offset = (gint64)(gint32)offset_in_stack(address) - place.start;
    return offset < 0 ? (guint64)-offset
                      : (guint64)offset - MIN((guint64)offset, place.local->shape->size - 1);
}

/* Under recursion a function has several frames, and the nearest is meant. */
PtxLocalPlace ptx_locals_find_tagged(const PtxWarp *warp, guint64 address)
{
    const PtxLocal *local =
        ptx_program_find_tagged(warp->block->grid->kernel->program, ptx_address_tag(address));
    PtxLocalPlace best = {0};
    for (const PtxFrame *frame = warp->frame; local && frame; frame = frame->caller) {
        PtxLocalPlace place = {.local = local, .start = frame->stack_base + local->offset};
        if (frame->function != local->function)
            continue;
        if (distance(place, address) == 0)
            return place;
        if (!best.local || distance(place, address) < distance(best, address))
            best = place;
    }
    return best;
}

const PtxOperand *ptx_locals_get_fixed_address(const PtxWarp *warp)
{
    const PtxInstruction *instruction = warp->next - 1;
    for (guint i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].is_in_depot)
            return &instruction->operands[i];
    return NULL;
}

static const PtxLocal *local_of(const PtxWarp *warp, const PtxOperand *operand)
{
    return operand && operand->variable
               ? &g_array_index(warp->frame->function->locals, PtxLocal, operand->variable - 1)
               : NULL;
}

PtxLocalPlace ptx_locals_find(const PtxWarp *warp, guint64 address)
{
    const PtxLocal *local = local_of(warp, ptx_locals_get_fixed_address(warp));
    if (local)
        return (PtxLocalPlace){.local = local, .start = warp->frame->stack_base + local->offset};
    return ptx_locals_find_tagged(warp, address);
}

const char *ptx_locals_name_operand(const PtxWarp *warp, const PtxOperand *operand)
{
    const PtxLocal *local = local_of(warp, operand);
    return local ? local->name : NULL;
}

void ptx_locals_describe(PtxStray *access, PtxLocalPlace place)
{
    access->has_array = TRUE;
    access->offset = (gint64)(gint32)offset_in_stack(access->address) - place.start;
    access->array_bytes = place.local->shape->size;
    access->name = place.local->name;
    access->shape = place.local->shape;
}
