/* Finds which product, if any, ptxas fused into a sum. The sum's own line tells whether it became
 * an fma, and a product that was fused has no instruction on its line. */
#include "device/ptx/ptxas/choices-private.h"

#include <math.h>

/* How well a product would account for an fma. */
typedef enum {
    NO_PRODUCT,
    IS_MADE_ALONE,
    IS_NEEDLESS, /* it is not made, but it is of constants or has a factor of 1 */
    MAY_BE_GONE, /* the same product is made elsewhere, or it is the value only on some paths */
    IS_GONE,
} Fit;

gboolean ptx_is_quotient(const PtxInstruction *instruction)
{
    return instruction->form.type == PTX_F32 &&
           (is_spelt(instruction, "div.approx") || is_spelt(instruction, "div.full") ||
            (is_spelt(instruction, "rcp.approx") && !flushes(instruction)));
}

gboolean ptx_may_fuse_as(const PtxInstruction *instruction, PtxRole role)
{
    return instruction->opcode->role == role && !(instruction->form.modifiers & PTX_MOD_ROUNDING);
}

gboolean ptx_can_be_fused(const PtxInstruction *product, const PtxInstruction *into)
{
    return (ptx_may_fuse_as(product, PTX_MULTIPLIES) || ptx_is_quotient(product)) &&
           product->form.types[0] == into->form.types[0] && flushes(product) == flushes(into) &&
           !(product->form.modifiers & PTX_MOD_SAT);
}

static Fit fit_of(const PtxValues *values, guint product, const PtxInstruction *into)
{
    if (product == PTX_NOWHERE || !ptx_can_be_fused(&values->code[product], into))
        return NO_PRODUCT;
    const PtxInstruction *instruction = &values->code[product];
    guint last = instruction->operand_count - 1U;
    PtxMade alone = PTX_MADE_PRODUCT | PTX_MADE_SCALED_PRODUCT;
    /* A division scales its sources whether it is fused or not. */
    if (!ptx_is_quotient(instruction) || ptx_values_is_fixed(values, product, last))
        alone |= PTX_MADE_RESCALING;
    const PtxMachineLine *line = ptx_values_get_machine_line(values, product);
    if (line && (line->made & alone))
        return IS_MADE_ALONE;
    gboolean is_needless =
        (ptx_values_is_fixed(values, product, 1) && ptx_values_is_fixed(values, product, last)) ||
        fabs(ptx_values_get_constant(values, product, last)) == 1 ||
        (fabs(ptx_values_get_constant(values, product, 1)) == 1 &&
         (flushes(instruction) || !ptx_is_quotient(instruction)));
    return is_needless                                    ? IS_NEEDLESS
           : ptx_values_get_made(values, product) & alone ? MAY_BE_GONE
                                                          : IS_GONE;
}

PtxChoice ptx_choose_for_writer(const PtxValues *values, guint writer)
{
    PtxChoice choice = ptx_trace_result(values, writer);
    if (!values->code[writer].is_guarded &&
        !(ptx_values_get_made(values, writer) & PTX_MADE_PRODUCT) &&
        fit_of(values, choice.origin, &values->code[choice.origin]) == IS_GONE)
        choice.kind = PTX_FUSES;
    return choice;
}

static Fit consider_source(const PtxValues *values, guint index, guint source, PtxChoice *choice)
{
    const PtxInstruction *sum = &values->code[index];
    *choice = ptx_trace_source(values, index, source);
    choice->kind = PTX_FUSES;
    if (choice->origin != PTX_NOWHERE || sum->operands[source].constant)
        return fit_of(values, choice->origin, sum);
    choice->kind = PTX_FUSES_MERGED;
    const GArray *writers = values->writers[sum->operands[source].offset];
    Fit fit = NO_PRODUCT;
    for (guint i = 0; writers && writers->len <= PTX_MOST_WRITERS && i < writers->len; i++) {
        guint writer = g_array_index(writers, guint, i);
        PtxChoice own = ptx_choose_for_writer(values, writer);
        if (values->code[writer].result_count != 1 ||
            (own.kind == PTX_FUSES && !ptx_can_be_fused(&values->code[own.origin], sum)))
            return NO_PRODUCT;
        fit = own.kind == PTX_FUSES ? MAY_BE_GONE : fit;
    }
    return fit;
}

static guint count_uses(const PtxValues *values, PtxChoice choice)
{
    return choice.origin == PTX_NOWHERE
               ? G_MAXUINT
               : values->read_counts[values->code[choice.origin].operands[0].offset];
}

/* ptxas may then keep the result up to date by additions of its own, in place of computing it. */
static gboolean has_changing_factor(const PtxValues *values, guint product)
{
    for (guint source = 1; source < values->code[product].operand_count; source++)
        if (!values->code[product].operands[source].constant &&
            ptx_values_find_writer(values, product, source) == PTX_NOWHERE)
            return TRUE;
    return FALSE;
}

PtxChoice ptx_choose_for_sum(const PtxValues *values, guint index)
{
    PtxMade made = ptx_values_get_made(values, index) & (PTX_MADE_SUM | PTX_MADE_FMA);
    PtxChoice first, second;
    Fit first_fit = consider_source(values, index, 1, &first);
    Fit second_fit = consider_source(values, index, 2, &second), fit = MAX(first_fit, second_fit);
    /* A product that is neither made nor fused has been simplified away, as in 2·x − x. */
    if (made == PTX_MADE_SUM)
        return (PtxChoice){.is_guess = fit == IS_GONE};
    gboolean is_tie = first_fit == second_fit;
    if (fit == NO_PRODUCT)
        return (PtxChoice){.is_guess = made != 0};
    PtxChoice choice =
        (is_tie ? count_uses(values, second) < count_uses(values, first) : second_fit > first_fit)
            ? second
            : first;
    if (made != 0) {
        choice.is_guess =
            is_tie || (made != PTX_MADE_FMA && fit != IS_GONE && choice.kind == PTX_FUSES);
        return choice;
    }
    /* A sum has no instruction if it is dead, or if the cubin counts that for another line. But
     * two halves may also share one instruction, and then nothing can be told. */
    if (values->machine_lines && ptx_types[values->code[index].form.types[0]].bits > 16) {
        choice.is_guess = is_tie || fit == MAY_BE_GONE ||
                          (fit == IS_GONE && has_changing_factor(values, choice.origin));
        return fit == IS_GONE ? choice : (PtxChoice){0};
    }
    /* What ptxas mostly does. */
    choice.is_guess = TRUE;
    if (fit != IS_GONE || count_uses(values, choice) > 1 ||
        values->blocks[choice.origin] != values->blocks[index])
        choice.kind = PTX_AS_WRITTEN;
    return choice;
}
