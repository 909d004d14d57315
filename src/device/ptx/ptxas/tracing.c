/* Follows a value back to the instruction that computed it. */
#include "device/ptx/ptxas/choices-private.h"

#include <math.h>

#define MOST_COPIES 16

guint ptx_find_copied(const PtxValues *values, guint index, gboolean *is_negated)
{
    const PtxInstruction *instruction = &values->code[index];
    if (is_spelt(instruction, "neg") && ptx_type_is(instruction->form.type, PTX_FLOATS)) {
        *is_negated ^= TRUE;
        return 1;
    }
    if (instruction->opcode->role != PTX_MULTIPLIES)
        return instruction->opcode->role == PTX_MOVES && instruction->operand_count == 2;
    if (ptx_values_get_made(values, index) || (instruction->form.modifiers & PTX_MOD_SAT))
        return 0;
    for (guint source = 1; source <= 2; source++) {
        double factor = ptx_values_get_constant(values, index, source);
        if (fabs(factor) == 1) {
            *is_negated ^= factor < 0;
            return 3 - source;
        }
    }
    return 0;
}

/* The value must be the origin's latest when `reader` gets it. In a loop a copy may be older, so
 * the way back stays within basic blocks but for one step, and within them goes only upwards. */
static PtxChoice trace(const PtxValues *values, guint reader, guint writer)
{
    PtxChoice choice = {.origin = PTX_NOWHERE};
    gboolean is_negated = FALSE;
    for (guint step = 0, crossings = 0; step < MOST_COPIES && writer != PTX_NOWHERE; step++) {
        gboolean crosses = values->blocks[writer] != values->blocks[reader];
        if (crosses ? ++crossings > 1 : writer > reader)
            break;
        choice = (PtxChoice){.origin = writer, .is_negated = is_negated};
        guint copied = ptx_find_copied(values, writer, &is_negated);
        reader = writer;
        writer = copied ? ptx_values_find_writer(values, reader, copied) : PTX_NOWHERE;
    }
    return choice;
}

PtxChoice ptx_trace_result(const PtxValues *values, guint writer)
{
    return trace(values, writer, writer);
}

PtxChoice ptx_trace_source(const PtxValues *values, guint index, guint source)
{
    PtxChoice choice = trace(values, index, ptx_values_find_writer(values, index, source));
    choice.source = source;
    return choice;
}
