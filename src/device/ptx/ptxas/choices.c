/* Finds what ptxas chose for each instruction, and here for products and approximations. */
#include "device/ptx/ptxas/choices-private.h"

#include <math.h>

/* The one instruction that is made of the two counts for either line. */
static PtxChoice choose_for_scaling(const PtxValues *values, guint index, guint source)
{
    int exponent = 0;
    double scale = ptx_values_get_constant(values, index, 3 - source);
    if (!(scale > 0) || frexp(scale, &exponent) != 0.5 || abs(exponent - 1) > 3)
        return (PtxChoice){0};
    PtxChoice choice = ptx_trace_source(values, index, source);
    PtxMade own = ptx_values_get_made(values, index) &
                  (PTX_MADE_PRODUCT | PTX_MADE_RESCALING | PTX_MADE_SCALED_PRODUCT);
    if (choice.origin == PTX_NOWHERE ||
        !ptx_can_be_fused(&values->code[choice.origin], &values->code[index]))
        return (PtxChoice){0};
    PtxMade made = own ? own : ptx_values_get_made(values, choice.origin);
    choice.kind = made & PTX_MADE_SCALED_PRODUCT ? PTX_SCALES : PTX_AS_WRITTEN;
    return choice;
}

static gboolean is_plain_reciprocal(const PtxValues *values, guint index)
{
    const PtxInstruction *instruction = &values->code[index];
    return instruction->form.type == PTX_F32 && flushes(instruction) &&
           (is_spelt(instruction, "rcp.approx") ||
            (is_spelt(instruction, "div.approx") &&
             ptx_values_get_constant(values, index, 1) == 1));
}

/* `is_inverted` says of each register whether the unit is asked for its reciprocal. Divisions by
 * one value share that question, so that only one of their lines has it. */
static gboolean is_folded(const PtxValues *values, guint index, const gboolean *is_inverted)
{
    const PtxInstruction *instruction = &values->code[index];
    guint last = instruction->operand_count - 1U;
    if (!ptx_values_is_fixed(values, index, last) ||
        (ptx_values_get_made(values, index) & PTX_MADE_SPECIAL))
        return FALSE;
    if (instruction->operands[last].constant ||
        !isnan(ptx_values_get_constant(values, index, last)))
        return TRUE;
    return values->machine_lines &&
           !(ptx_is_quotient(instruction) && is_inverted[instruction->operands[last].offset]);
}

static PtxChoice choose_for_reciprocal(const PtxValues *values, guint index)
{
    const PtxInstruction *instruction = &values->code[index];
    PtxChoice choice = ptx_trace_source(values, index, instruction->operand_count - 1U);
    if (!flushes(instruction) || (ptx_values_get_made(values, index) & PTX_MADE_RECIPROCAL) ||
        choice.origin == PTX_NOWHERE || choice.is_negated)
        return (PtxChoice){0};
    const PtxInstruction *origin = &values->code[choice.origin];
    if (is_plain_reciprocal(values, choice.origin))
        choice.kind = PTX_CANCELS;
    else if (is_spelt(origin, "ex2.approx") && origin->form.type == PTX_F32 && flushes(origin) &&
             !(ptx_values_get_made(values, choice.origin) & PTX_MADE_SPECIAL))
        choice.kind = PTX_NEGATES_POWER;
    choice.is_guess = choice.kind && !values->machine_lines;
    return choice;
}

static PtxChoice choose_for_approximation(const PtxValues *values, guint index,
                                          const gboolean *is_inverted)
{
    const PtxInstruction *instruction = &values->code[index];
    if (instruction->form.type != PTX_F32 || is_spelt(instruction, "tanh.approx"))
        return (PtxChoice){0};
    if (is_folded(values, index, is_inverted)) {
        PtxChoice scaling =
            instruction->operand_count == 3 ? choose_for_scaling(values, index, 1) : (PtxChoice){0};
        return scaling.kind ? scaling : (PtxChoice){.kind = PTX_FOLDS};
    }
    return is_spelt(instruction, "rcp.approx") || is_spelt(instruction, "div.approx")
               ? choose_for_reciprocal(values, index)
               : (PtxChoice){0};
}

/* A call that launches a kernel has that trait too, among all the others. */
static gboolean is_approximation(const PtxInstruction *instruction)
{
    return instruction->opcode->traits == PTX_TRAIT_APPROXIMATES;
}

static PtxChoice choose(const PtxValues *values, guint index, const gboolean *is_inverted)
{
    const PtxInstruction *instruction = &values->code[index];
    if (ptx_may_fuse_as(instruction, PTX_ADDS))
        return ptx_choose_for_sum(values, index);
    if (is_approximation(instruction))
        return choose_for_approximation(values, index, is_inverted);
    if (instruction->form.type != PTX_F32 || instruction->opcode->role != PTX_MULTIPLIES)
        return (PtxChoice){0};
    PtxChoice choice = choose_for_scaling(values, index, 1);
    return choice.kind ? choice : choose_for_scaling(values, index, 2);
}

PtxChoice *ptx_choices_find(const PtxValues *values)
{
    g_autofree gboolean *is_inverted = g_new0(gboolean, values->register_count);
    for (guint i = 0; i < values->count; i++) {
        const PtxInstruction *instruction = &values->code[i];
        if (!is_approximation(instruction))
            continue;
        const PtxOperand *last = &instruction->operands[instruction->operand_count - 1];
        if (!last->constant && (ptx_values_get_made(values, i) & PTX_MADE_RECIPROCAL))
            is_inverted[last->offset] = TRUE;
    }
    PtxChoice *choices = g_new(PtxChoice, values->count);
    for (guint i = 0; i < values->count; i++)
        choices[i] = choose(values, i, is_inverted);
    ptx_choose_nans(values, choices);
    return choices;
}
