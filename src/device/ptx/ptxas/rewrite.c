/* Rewrites a function as ptxas did, in ordinary instructions: a sum with a product fused into it
 * becomes an fma, and a division that is fused or has a constant divisor becomes a reciprocal and
 * a product. So nothing that runs or observes the code needs to know of it. */
#include "device/ptx/ptxas/choices.h"

#include "device/ptx/instructions/instructions.h"
#include "device/ptx/ptxas/emitter.h"

#include <math.h>

/* What later instructions take from one, in place of its result. */
typedef struct {
    gboolean is_taken;
    gboolean needs_copies; /* its sources' registers may change before then */
    PtxOperand sources[2]; /* of a quotient, the dividend and the divisor's reciprocal */
    PtxOperand argument;   /* a copy of the last source, for PTX_NEGATES_POWER and PTX_CANCELS */
    gboolean gives_argument;
} Parts;

typedef struct {
    PtxEmitter emitter;
    PtxValues *values;
    const PtxChoice *choices;
    Parts *parts;       /* of each instruction */
    GHashTable *merged; /* by a register's number: Parts, two factors of what it holds */
} Rewriting;

static void emit_reciprocal(Rewriting *rewriting, PtxChoice choice, PtxOperand result,
                            PtxOperand divisor)
{
    const PtxEmitter *emitter = &rewriting->emitter;
    if (choice.kind == PTX_CANCELS)
        PTX_EMIT(emitter, "mov", "", result, rewriting->parts[choice.origin].argument);
    else if (choice.kind == PTX_NEGATES_POWER)
        PTX_EMIT(emitter, "ex2.approx", ".ftz", result,
                 ptx_emit_negation(emitter, rewriting->parts[choice.origin].argument));
    else
        PTX_EMIT(emitter, choice.kind == PTX_FOLDS ? "rcp.rn" : "rcp.approx", ".ftz", result,
                 divisor);
}

static void emit_factors_of_quotient(Rewriting *rewriting, PtxChoice choice,
                                     const PtxOperand *factors)
{
    const PtxEmitter *emitter = &rewriting->emitter;
    const PtxInstruction *old = emitter->old;
    PtxOperand dividend =
        old->operand_count == 3 ? old->operands[1] : ptx_emitter_constant(emitter, 1);
    PtxOperand divisor = old->operands[old->operand_count - 1];
    gboolean scales_down = !g_str_equal(old->opcode->spelling, "div.approx");
    double known = ptx_values_get_constant(rewriting->values, old - rewriting->values->code,
                                           old->operand_count - 1);
    if ((scales_down || !*ptx_emitter_flushing(emitter)) &&
        !(isnormal((float)known) && isnormal((float)(1 / known)))) {
        PtxOperand scale = ptx_emit_scale(emitter, divisor, scales_down);
        PTX_EMIT(emitter, "mul.rn", ptx_emitter_flushing(emitter), factors[1], divisor, scale);
        PTX_EMIT(emitter, "mul.rn", ptx_emitter_flushing(emitter), factors[0], dividend, scale);
        divisor = factors[1];
    } else {
        PTX_EMIT(emitter, "mov", "", factors[0], dividend);
    }
    emit_reciprocal(rewriting, choice, factors[1], divisor);
}

static void emit_sum(Rewriting *rewriting, PtxChoice choice)
{
    const PtxEmitter *emitter = &rewriting->emitter;
    const PtxInstruction *old = emitter->old;
    const Parts *parts =
        choice.kind == PTX_FUSES
            ? &rewriting->parts[choice.origin]
            : g_hash_table_lookup(rewriting->merged,
                                  GUINT_TO_POINTER(old->operands[choice.source].offset));
    gboolean subtracts = g_str_equal(old->opcode->spelling, "sub");
    PtxOperand first = parts->sources[choice.is_swapped], term = old->operands[3 - choice.source];
    if (choice.is_negated != (subtracts && choice.source == 2))
        first = ptx_emit_negation(emitter, first);
    if (subtracts && choice.source == 1)
        term = ptx_emit_negation(emitter, term);
    g_autofree char *modifiers = g_strconcat(ptx_emitter_flushing(emitter),
                                             old->form.modifiers & PTX_MOD_SAT ? ".sat" : "", NULL);
    PTX_EMIT(emitter, "fma.rn", modifiers, old->operands[0], first,
             parts->sources[!choice.is_swapped], term);
}

static PtxOperand first_factor(Rewriting *rewriting, PtxChoice choice)
{
    const PtxEmitter *emitter = &rewriting->emitter;
    PtxOperand factor = rewriting->parts[choice.origin].sources[0];
    return choice.is_negated ? ptx_emit_negation(emitter, factor) : factor;
}

/* It stays a product of the first one and the scale, and has the first one's factors as well. */
static void emit_scaled_product(Rewriting *rewriting, guint index, PtxChoice choice)
{
    const PtxEmitter *emitter = &rewriting->emitter;
    const PtxInstruction *old = emitter->old;
    double scale = ptx_values_get_constant(rewriting->values, index, 3 - choice.source);
    PtxOperand first = first_factor(rewriting, choice);
    PtxInstruction *emitted =
        PTX_EMIT(emitter, "mul", "", old->operands[0], old->operands[choice.source],
                 ptx_emitter_constant(emitter, ptx_is_quotient(old) ? 1 / scale : scale), first,
                 rewriting->parts[choice.origin].sources[1]);
    emitted->form.modifiers = old->form.modifiers;
    emitted->execute = ptx_execute_scaled_product;
}

static void keep(Rewriting *rewriting, PtxChoice choice)
{
    const PtxInstruction *old = rewriting->emitter.old;
    PtxInstruction kept = *old;
    if (choice.kind == PTX_FOLDS) {
        kept.form.modifiers |= PTX_MOD_FOLDED;
        kept.execute = ptx_execute_by_lane;
    } else if (choice.kind == PTX_CHANGES_SIGN) {
        ptx_choose_nan_variant(&kept);
    } else if (choice.is_swapped && !ptx_choose_nan_variant(&kept)) {
        gsize bytes = kept.operand_count * sizeof *kept.operands;
        kept.operands = memcpy(ptx_program_allocate(rewriting->emitter.decoder->program, bytes),
                               old->operands, bytes);
        kept.operands[1] = old->operands[2];
        kept.operands[2] = old->operands[1];
    }
    g_array_append_val(rewriting->emitter.decoder->code, kept);
}

static gboolean is_split(const PtxInstruction *old, const Parts *parts, PtxChoice choice)
{
    return ptx_is_quotient(old) && (parts->is_taken || (choice.kind && choice.kind != PTX_SCALES));
}

static void emit_parts(Rewriting *rewriting, const Parts *parts, PtxChoice choice)
{
    const PtxEmitter *emitter = &rewriting->emitter;
    const PtxInstruction *old = emitter->old;
    if (parts->gives_argument)
        PTX_EMIT(emitter, "mov", "", parts->argument, old->operands[old->operand_count - 1]);
    if (is_split(old, parts, choice))
        emit_factors_of_quotient(rewriting, choice, parts->sources);
    else
        for (guint i = 0; i < 2 && parts->needs_copies; i++)
            ptx_emit_copy(emitter, parts->sources[i], old->operands[1 + i]);
}

static void emit_result(Rewriting *rewriting, guint index, const Parts *parts, PtxChoice choice)
{
    const PtxEmitter *emitter = &rewriting->emitter;
    const PtxInstruction *old = emitter->old;
    if (choice.kind == PTX_FUSES || choice.kind == PTX_FUSES_MERGED)
        emit_sum(rewriting, choice);
    else if (choice.kind == PTX_SCALES)
        emit_scaled_product(rewriting, index, choice);
    else if (is_split(old, parts, choice))
        PTX_EMIT(emitter, "mul.rn", ptx_emitter_flushing(emitter), old->operands[0],
                 parts->sources[0], parts->sources[1]);
    else if (choice.kind == PTX_CANCELS || choice.kind == PTX_NEGATES_POWER)
        emit_reciprocal(rewriting, choice, old->operands[0], old->operands[1]);
    else
        keep(rewriting, choice);
}

/* A value that is no product counts as one with a factor of 1. */
static void emit_merged_factors(Rewriting *rewriting, guint index, const PtxOperand *factors)
{
    const PtxEmitter *emitter = &rewriting->emitter;
    PtxChoice choice = ptx_choose_for_writer(rewriting->values, index);
    rewriting->emitter.type = factors[0].type;
    gboolean is_product = choice.kind == PTX_FUSES;
    ptx_emit_copy(emitter, factors[0],
                  is_product ? first_factor(rewriting, choice)
                             : rewriting->emitter.old->operands[0]);
    ptx_emit_copy(emitter, factors[1],
                  is_product ? rewriting->parts[choice.origin].sources[1]
                             : ptx_emitter_constant(emitter, 1));
}

static void rewrite(Rewriting *rewriting, guint index)
{
    const PtxInstruction *old = rewriting->emitter.old = &rewriting->values->code[index];
    const Parts *parts = &rewriting->parts[index];
    rewriting->emitter.type = old->form.types[0];
    emit_parts(rewriting, parts, rewriting->choices[index]);
    const Parts *merged =
        old->result_count == 1
            ? g_hash_table_lookup(rewriting->merged, GUINT_TO_POINTER(old->operands[0].offset))
            : NULL;
    if (merged || !parts->is_taken || rewriting->values->read_counts[old->operands[0].offset] > 0)
        emit_result(rewriting, index, parts, rewriting->choices[index]);
    if (merged)
        emit_merged_factors(rewriting, index, merged->sources);
}

static void take_factors(Rewriting *rewriting, guint product, guint taker)
{
    Parts *parts = &rewriting->parts[product];
    parts->is_taken = TRUE;
    for (guint i = 1; i < rewriting->values->code[product].operand_count; i++)
        parts->needs_copies |= !ptx_values_lasts(rewriting->values, product, i, taker);
}

static void plan_merging(Rewriting *rewriting, const PtxOperand *operand)
{
    if (g_hash_table_contains(rewriting->merged, GUINT_TO_POINTER(operand->offset)))
        return;
    Parts *merged = g_new0(Parts, 1);
    for (guint i = 0; i < 2; i++)
        merged->sources[i] = ptx_decoder_new_register(rewriting->emitter.decoder, operand->type);
    g_hash_table_insert(rewriting->merged, GUINT_TO_POINTER(operand->offset), merged);
    const GArray *writers = rewriting->values->writers[operand->offset];
    for (guint i = 0; i < writers->len; i++) {
        guint writer = g_array_index(writers, guint, i);
        PtxChoice choice = ptx_choose_for_writer(rewriting->values, writer);
        if (choice.kind == PTX_FUSES)
            take_factors(rewriting, choice.origin, choice.origin);
    }
}

static void plan(Rewriting *rewriting)
{
    const PtxEmitter *emitter = &rewriting->emitter;
    PtxValues *values = rewriting->values;
    for (guint i = 0; i < values->count; i++) {
        PtxChoice choice = rewriting->choices[i];
        if (choice.kind == PTX_FUSES || choice.kind == PTX_SCALES)
            take_factors(rewriting, choice.origin, i);
        if (choice.kind == PTX_FUSES)
            values->read_counts[values->code[i].operands[choice.source].offset]--;
        if (choice.kind == PTX_FUSES_MERGED)
            plan_merging(rewriting, &values->code[i].operands[choice.source]);
        if (choice.kind == PTX_CANCELS || choice.kind == PTX_NEGATES_POWER)
            rewriting->parts[choice.origin].gives_argument = TRUE;
    }
    for (guint i = 0; i < values->count; i++) {
        Parts *parts = &rewriting->parts[i];
        const PtxInstruction *old = &values->code[i];
        gboolean has_own = parts->needs_copies || is_split(old, parts, rewriting->choices[i]);
        rewriting->emitter.type = old->form.types[0];
        for (guint j = 0; j < 2 && (has_own || parts->is_taken); j++)
            parts->sources[j] = has_own ? ptx_emitter_new_register(emitter) : old->operands[1 + j];
        if (parts->gives_argument)
            parts->argument = ptx_emitter_new_register(emitter);
    }
}

static void note_traits(PtxFunction *function, const PtxValues *values, const PtxChoice *choices)
{
    gboolean has_product = FALSE, has_sum = FALSE;
    for (guint i = 0; i < values->count; i++) {
        const PtxInstruction *instruction = &values->code[i];
        has_product |= ptx_may_fuse_as(instruction, PTX_MULTIPLIES);
        has_sum |= ptx_may_fuse_as(instruction, PTX_ADDS);
        function->traits |= instruction->opcode->traits;
    }
    function->traits |= has_product && has_sum ? PTX_TRAIT_MAY_FUSE : 0;
    for (guint i = 0; i < values->count && !function->guess_at; i++)
        if (choices[i].is_guess)
            function->guess_at = values->code[i].source;
    function->traits |= function->guess_at ? PTX_TRAIT_GUESSES : 0;
}

void ptx_decoder_fuse(PtxDecoder *decoder, const gboolean *leaders)
{
    g_auto(PtxValues) values = ptx_values_find(decoder, leaders);
    g_autofree PtxChoice *choices = ptx_choices_find(&values);
    g_autofree PtxInstruction *old = g_array_steal(decoder->code, NULL);
    g_autofree Parts *parts = g_new0(Parts, values.count);
    g_autoptr(GHashTable) merged = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Rewriting rewriting = {.emitter = {.decoder = decoder},
                           .values = &values,
                           .choices = choices,
                           .parts = parts,
                           .merged = merged};
    note_traits(&decoder->definition->function, &values, choices);
    plan(&rewriting);

    g_autofree guint *new_indices = g_new(guint, values.count);
    for (guint i = 0; i < values.count; i++) {
        new_indices[i] = decoder->code->len;
        rewrite(&rewriting, i);
    }
    for (guint i = 0; i < values.count; i++)
        if (old[i].opcode->role == PTX_BRANCHES)
            g_array_index(decoder->code, PtxInstruction, new_indices[i]).target_index =
                new_indices[old[i].target_index];
}
