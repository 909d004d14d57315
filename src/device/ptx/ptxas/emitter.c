/* Spells instructions, and hands them to the decoder as if it had read them. */
#include "device/ptx/ptxas/emitter.h"

#include "device/ptx/instructions/instructions.h"
#include "device/ptx/instructions/real.h"

#include <float.h>

const char *ptx_emitter_flushing(const PtxEmitter *emitter)
{
    return emitter->old->form.modifiers & PTX_MOD_FTZ ? ".ftz" : "";
}

PtxInstruction *ptx_emit(const PtxEmitter *emitter, const char *opcode, const char *modifiers,
                         const PtxOperand *operands, guint count)
{
    PtxDecoder *decoder = emitter->decoder;
    const PtxInstruction *old = emitter->old;
    g_autofree char *spelling =
        g_strconcat(opcode, modifiers, ".", ptx_types[emitter->type].name, NULL);
    PtxInstruction instruction = {.guard = old->guard,
                                  .is_guarded = old->is_guarded,
                                  .result_count = 1,
                                  .operand_count = (guint8)count,
                                  .group_count = (guint8)count};
    memset(instruction.group_sizes, 1, count);
    instruction.opcode = ptx_opcode_find(spelling, &instruction.form);
    decoder->spelling = g_string_chunk_insert_const(decoder->program->strings, spelling);
    decoder->source = old->source;
    ptx_decoder_emit(decoder, instruction, operands);
    return &g_array_index(decoder->code, PtxInstruction, decoder->code->len - 1);
}

PtxOperand ptx_emitter_new_register(const PtxEmitter *emitter)
{
    return ptx_decoder_new_register(emitter->decoder, emitter->type);
}

PtxOperand ptx_emitter_constant(const PtxEmitter *emitter, double value)
{
    PtxType half = ptx_types[emitter->type].half;
    guint64 bits = ptx_real_to_bits(half ? half : emitter->type, value, PTX_TO_NEAREST);
    return ptx_decoder_constant(emitter->decoder, emitter->type, half ? bits << 16 | bits : bits);
}

/* Halves are moved as plain bits. */
void ptx_emit_copy(const PtxEmitter *emitter, PtxOperand to, PtxOperand from)
{
    PtxEmitter plain = *emitter;
    if (emitter->type != PTX_F32 && emitter->type != PTX_F64)
        plain.type = ptx_types[emitter->type].bits == 16 ? PTX_B16 : PTX_B32;
    from.type = emitter->type;
    PTX_EMIT(&plain, "mov", "", to, from);
}

PtxOperand ptx_emit_negation(const PtxEmitter *emitter, PtxOperand operand)
{
    PtxOperand negated = ptx_emitter_new_register(emitter);
    PTX_EMIT(emitter, "neg", "", negated, operand);
    return negated;
}

PtxOperand ptx_emit_scale(const PtxEmitter *emitter, PtxOperand divisor, gboolean scales_down)
{
    PtxOperand size = ptx_emitter_new_register(emitter), scale = ptx_emitter_new_register(emitter);
    PtxOperand is_outside = ptx_decoder_new_register(emitter->decoder, PTX_PRED);
    PTX_EMIT(emitter, "abs", "", size, divisor);
    PTX_EMIT(emitter, "setp.lt", "", is_outside, size, ptx_emitter_constant(emitter, FLT_MIN));
    PTX_EMIT(emitter, "selp", "", scale,
             ptx_emitter_constant(emitter, *ptx_emitter_flushing(emitter) ? 1 : 0x1p24F),
             ptx_emitter_constant(emitter, 1), is_outside);
    if (scales_down) {
        PTX_EMIT(emitter, "setp.gt", "", is_outside, size,
                 ptx_emitter_constant(emitter, 1 / FLT_MIN));
        PTX_EMIT(emitter, "selp", "", scale, ptx_emitter_constant(emitter, 0.25F), scale,
                 is_outside);
    }
    return scale;
}
