/* Comparing two values, and choosing between two. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/instructions/real.h"
#include "device/ptx/machine/operand.h"
#include "device/ptx/machine/warp.h"

#define OUTCOME(a, b)                                                                              \
    ((a) < (b) ? PTX_LESS : (a) == (b) ? PTX_EQUAL : (a) > (b) ? PTX_GREATER : PTX_UNORDERED)

static gboolean holds(const PtxForm *form, PtxType type, guint64 a, guint64 b)
{
    guint outcome;
    if (ptx_type_is(type, PTX_FLOATS)) {
        double first = ptx_real_source(form, type, a), second = ptx_real_source(form, type, b);
        outcome = OUTCOME(first, second);
    } else {
        outcome = ptx_type_is(type, PTX_SIGNED) ? OUTCOME((gint64)a, (gint64)b) : OUTCOME(a, b);
    }
    return (form->comparison & outcome) != 0;
}

static gboolean combine(const PtxForm *form, gboolean own, gboolean other)
{
    return form->combiner == PTX_AND   ? own && other
           : form->combiner == PTX_OR  ? own || other
           : form->combiner == PTX_XOR ? own != other
                                       : own;
}

MEANING(compare)
{
    return combine(form, holds(form, form->type, a, b), c != 0);
}

/* The second result is for the upper halves of a pair, and else for the opposite comparison. */
static void compare_twice(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    const PtxForm *form = &instruction->form;
    guint64 a[PTX_WARP_SIZE], b[PTX_WARP_SIZE], c[PTX_WARP_SIZE] = {0};
    ptx_read(warp->registers, &instruction->operands[2], a);
    ptx_read(warp->registers, &instruction->operands[3], b);
    if (instruction->operand_count > 4)
        ptx_read(warp->registers, &instruction->operands[4], c);
    FOR_LANES_IN (lane, lanes) {
        gboolean first = holds(form, form->type, a[lane], b[lane]);
        gboolean second = form->type == form->types[0]
                              ? !first
                              : holds(form, form->type, a[lane] >> 16, b[lane] >> 16);
        a[lane] = combine(form, first, c[lane] != 0);
        b[lane] = combine(form, second, c[lane] != 0);
    }
    ptx_write(warp->registers, &instruction->operands[0], a, lanes);
    ptx_write(warp->registers, &instruction->operands[1], b, lanes);
}

static gboolean prepare_comparison(PtxInstruction *instruction)
{
    if (instruction->result_count == 2)
        instruction->execute = compare_twice;
    return TRUE;
}

/* Truth is 1.0 in a float, and all ones in a whole number. */
MEANING(compare_to_value)
{
    PtxType half = ptx_types[form->types[1]].half;
    guint64 truth = ptx_type_is(form->type, PTX_FLOATS)
                        ? ptx_real_to_bits(form->type, 1, PTX_TO_NEAREST)
                        : G_MAXUINT64;
    guint64 low =
        combine(form, holds(form, half ? half : form->types[1], a, b), c != 0) ? truth : 0;
    if (!half)
        return low;
    guint64 high = combine(form, holds(form, half, a >> 16, b >> 16), c != 0) ? truth : 0;
    return (low & G_MAXUINT16) | high << 16;
}

/* The meaning above deals with pairs itself, since its result need not be one. */
static gboolean take_pairs_whole(PtxInstruction *instruction)
{
    instruction->form.types[0] = instruction->form.type;
    return TRUE;
}

MEANING(select_by_predicate)
{
    return c ? a : b;
}

MEANING(select_by_sign)
{
    gboolean is_not_negative =
        form->types[1] == PTX_F32 ? ptx_real_source(form, PTX_F32, c) >= 0 : (gint64)c >= 0;
    return is_not_negative ? a : b;
}

#define COMPARES .heeds = (PTX_MOD_COMPARISON | PTX_MOD_COMBINER | PTX_MOD_FTZ)

const PtxOpcode ptx_comparison_opcodes[] = {
    {"setp", PTX_VALUES, "p|=TT?p", compare, COMPARES, .prepare = prepare_comparison},
    {"set", PTX_VALUES, "T=SS?p", compare_to_value, COMPARES, .prepare = take_pairs_whole},
    {"selp", PTX_VALUES, "T=TTp", select_by_predicate, .role = PTX_MOVES_BITS},
    {"slct", PTX_VALUES, "T=TTS", select_by_sign, .heeds = PTX_MOD_FTZ},
    {0},
};
