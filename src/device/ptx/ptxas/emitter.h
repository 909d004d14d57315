/* Adds instructions to a function that is being decoded, in the place of one that it had. */
#pragma once

#include "device/ptx/read/decoder.h"

typedef struct {
    PtxDecoder *decoder;
    const PtxInstruction *old; /* whose line and guard they get */
    PtxType type;              /* theirs */
} PtxEmitter;

/* The spelling is the opcode, the modifiers and the type. The result is valid until the next. */
PtxInstruction *ptx_emit(const PtxEmitter *emitter, const char *opcode, const char *modifiers,
                         const PtxOperand *operands, guint count);

#define PTX_EMIT(emitter, opcode, modifiers, ...)                                                  \
    ptx_emit(emitter, opcode, modifiers, (const PtxOperand[]){__VA_ARGS__},                        \
             sizeof((const PtxOperand[]){__VA_ARGS__}) / sizeof(PtxOperand))

/* ".ftz" if the old instruction has it, and else "". */
const char *ptx_emitter_flushing(const PtxEmitter *emitter);

PtxOperand ptx_emitter_new_register(const PtxEmitter *emitter);
PtxOperand ptx_emitter_constant(const PtxEmitter *emitter, double value);

void ptx_emit_copy(const PtxEmitter *emitter, PtxOperand to, PtxOperand from);
PtxOperand ptx_emit_negation(const PtxEmitter *emitter, PtxOperand operand);

/* The power of two by which a card brings a divisor to where its reciprocal is a normal number. */
PtxOperand ptx_emit_scale(const PtxEmitter *emitter, PtxOperand divisor, gboolean scales_down);
