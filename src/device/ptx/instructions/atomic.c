/* Atomics. Each meaning gives the new value from the old one, `a`. Lanes take turns in order. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/instructions/real.h"
#include "device/ptx/machine/access.h"

#include <string.h>

#define MOST_ELEMENTS 8

static gboolean is_less(const PtxForm *form, guint64 a, guint64 b)
{
    if (ptx_type_is(form->type, PTX_FLOATS))
        return ptx_real_from_bits(form->type, a) < ptx_real_from_bits(form->type, b);
    return ptx_type_is(form->type, PTX_SIGNED) ? (gint64)a < (gint64)b : a < b;
}

MEANING(add)
{
    if (!ptx_type_is(form->type, PTX_FLOATS))
        return a + b;
    return ptx_real_result(form, ptx_real_source(form, form->type, a) +
                                     ptx_real_source(form, form->type, b));
}

MEANING(minimum)
{
    return is_less(form, b, a) ? b : a;
}

MEANING(maximum)
{
    return is_less(form, a, b) ? b : a;
}

MEANING(count_up_to)
{
    return a >= b ? 0 : a + 1;
}

MEANING(count_down_from)
{
    return a == 0 || a > b ? b : a - 1;
}

MEANING(bitwise_and)
{
    return a & b;
}

MEANING(bitwise_or)
{
    return a | b;
}

MEANING(bitwise_xor)
{
    return a ^ b;
}

MEANING(exchange)
{
    return b;
}

MEANING(compare_and_swap)
{
    return a == b ? c : a;
}

static guint count_elements(const PtxInstruction *instruction)
{
    return instruction->group_sizes[instruction->result_count ? 2 : 1];
}

static void update_element(PtxWarp *warp, const PtxInstruction *instruction,
                           const PtxAccess *access, guint element)
{
    const PtxOperand *sources = instruction->operands + instruction->result_count + 1;
    PtxForm form = instruction->form;
    guint bytes = ptx_type_bytes(form.types[0]);
    /* A card adds floats in global memory in its cache, which has no subnormals. */
    if (access->is_global && form.type == PTX_F32)
        form.modifiers |= PTX_MOD_FTZ;
    guint64 b[PTX_WARP_SIZE], c[PTX_WARP_SIZE] = {0}, old[PTX_WARP_SIZE] = {0};
    ptx_read(warp->registers, &sources[element], b);
    if (instruction->opcode->meaning == compare_and_swap)
        ptx_read(warp->registers, &sources[1], c);
    FOR_LANES_IN (lane, access->lanes) {
        guint8 *at = access->at[lane] + (gsize)element * bytes;
        memcpy(&old[lane], at, bytes);
        guint64 new =
            ptx_apply_meaning(instruction->opcode->meaning, &form,
                              ptx_type_extend(form.types[0], old[lane]), b[lane], c[lane], 0);
        memcpy(at, &new, bytes);
        if (!instruction->result_is_unused)
            ptx_warp_note_poll(warp, old[lane] + access->addresses[lane]);
    }
    if (instruction->result_count)
        ptx_write(warp->registers, &instruction->operands[element], old, access->lanes);
}

static void update(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint count = count_elements(instruction);
    PtxAccess access;
    ptx_access_begin(&access, warp, &instruction->operands[instruction->result_count],
                     instruction->form.spaces[0],
                     count * ptx_type_bytes(instruction->form.types[0]), lanes);
    access.is_write = access.is_ordered = TRUE;
    if (!ptx_access_locate(warp, &access))
        return;
    warp->block->has_polled_global |= access.is_global && !instruction->result_is_unused;
    for (guint element = 0; element < count; element++)
        update_element(warp, instruction, &access, element);
}

static gboolean prepare_atomic(PtxInstruction *instruction)
{
    guint count = count_elements(instruction);
    /* With no .sem word, an atomic is relaxed. */
    if (instruction->form.order == PTX_WEAK)
        instruction->form.order = PTX_RELAXED;
    return (count & (count - 1)) == 0 && count <= MOST_ELEMENTS &&
           count * ptx_type_bytes(instruction->form.types[0]) <= PTX_MOST_ACCESS_BYTES &&
           (instruction->result_count == 0 || instruction->result_count == count);
}

#define ATOMIC                                                                                     \
    .execute = update, .heeds = PTX_MOD_SPACE | PTX_MOD_ORDER | PTX_MOD_SCOPE | PTX_MOD_VECTOR,    \
    .role = PTX_IS_ATOMIC, .prepare = prepare_atomic
#define ORDERED .traits = PTX_TRAIT_ORDER_MATTERS
#define HALVES (PTX_ONLY(PTX_F16) | PTX_ONLY(PTX_BF16) | PTX_ONLY(PTX_F16X2) | PTX_ONLY(PTX_BF16X2))
#define NUMBERS (PTX_INTEGERS | HALVES | PTX_ONLY(PTX_F32) | PTX_ONLY(PTX_F64))

/* "red" is an atomic with no result. */
const PtxOpcode ptx_atomic_opcodes[] = {
    {"atom.add", NUMBERS, "T*=AT*?q", add, ATOMIC},
    {"atom.min", NUMBERS, "T*=AT*?q", minimum, ATOMIC},
    {"atom.max", NUMBERS, "T*=AT*?q", maximum, ATOMIC},
    {"atom.inc", PTX_INTEGERS, "T=AT?q", count_up_to, ATOMIC},
    {"atom.dec", PTX_INTEGERS, "T=AT?q", count_down_from, ATOMIC},
    {"atom.and", PTX_BITS, "T=AT?q", bitwise_and, ATOMIC},
    {"atom.or", PTX_BITS, "T=AT?q", bitwise_or, ATOMIC},
    {"atom.xor", PTX_BITS, "T=AT?q", bitwise_xor, ATOMIC},
    {"atom.exch", PTX_BITS, "T=AT?q", exchange, ATOMIC, ORDERED},
    {"atom.cas", PTX_BITS, "T=ATT?q", compare_and_swap, ATOMIC, ORDERED},
    {"red.add", NUMBERS, "=AT*?q", add, ATOMIC},
    {"red.min", NUMBERS, "=AT*?q", minimum, ATOMIC},
    {"red.max", NUMBERS, "=AT*?q", maximum, ATOMIC},
    {"red.inc", PTX_INTEGERS, "=AT?q", count_up_to, ATOMIC},
    {"red.dec", PTX_INTEGERS, "=AT?q", count_down_from, ATOMIC},
    {"red.and", PTX_BITS, "=AT?q", bitwise_and, ATOMIC},
    {"red.or", PTX_BITS, "=AT?q", bitwise_or, ATOMIC},
    {"red.xor", PTX_BITS, "=AT?q", bitwise_xor, ATOMIC},
    {0},
};
