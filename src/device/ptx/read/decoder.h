/* Private to the reader: the state of decoding one function, and the steps that share it. */
#pragma once

#include "device/ptx/read/declaration.h"
#include "device/ptx/read/module.h"

/* What a name means inside a function. */
typedef struct {
    enum {
        PTX_IS_REGISTER,
        PTX_IS_REGISTER_SERIES, /* the %r of %r<12> */
        PTX_IS_ON_STACK,
        PTX_IS_ARGUMENT, /* of the kernel */
        PTX_IS_SHARED,
        PTX_IS_LABEL,
        PTX_IS_LABEL_LIST,
    } kind;
    PtxType type;
    guint number; /* of a register; an offset; the length of a series; an instruction's index */
    guint size;
    PtxSharedArray *shared;
    GPtrArray *labels; /* names */
} PtxBinding;

/* What lies between a pair of braces. */
typedef struct PtxNesting {
    struct PtxNesting *outer;
    GHashTable *bindings; /* PtxBinding by name */
    GArray *jumps;        /* PtxJump: branches whose label has not been found yet */
    guint stack_bytes;    /* in use when it began */
} PtxNesting;

typedef struct {
    guint instruction;
    const char *label;
} PtxJump;

typedef struct {
    PtxProgram *program;
    PtxDefinition *definition;
    PtxLexer lexer;
    PtxNesting *nesting;
    GArray *code;           /* PtxInstruction */
    GByteArray *lane_bytes; /* of each register, by its number */
    guint stack_bytes;      /* in use now */
    guint own_lots;         /* a kernel's own shared arrays, which count down from the last lot */
    const PtxSource *source;
    GHashTable *sources;  /* the last PtxSource at each file, line and column */
    const char *spelling; /* of the instruction in hand */
    const char *lack;     /* what that needs and the emulator has not, or NULL */

    GHashTable *variables; /* by a register's name: which of the function's locals, from 1 */
    gboolean has_depot;
    guint depot_offset;
} PtxDecoder;

/* names.c */
void ptx_decoder_enter(PtxDecoder *decoder);
gboolean ptx_decoder_leave(PtxDecoder *decoder, GError **error);
void ptx_decoder_bind(PtxDecoder *decoder, const char *name, PtxBinding binding);
gboolean ptx_decoder_declare(PtxDecoder *decoder, PtxSpace space, gboolean is_register,
                             GError **error);
const PtxBinding *ptx_decoder_find(PtxDecoder *decoder, const char *name);
PtxOperand ptx_decoder_new_register(PtxDecoder *decoder, PtxType type);

/* operands.c. These fail only on bad syntax; what cannot be run sets `lack`. */
PtxOperand ptx_decoder_constant(PtxDecoder *decoder, PtxType type, guint64 bits);
gboolean ptx_decoder_read_source(PtxDecoder *decoder, PtxType type, GArray *operands,
                                 GError **error);
gboolean ptx_decoder_read_operands(PtxDecoder *decoder, PtxInstruction *instruction,
                                   GError **error);

/* variables.c. The depot is placed when it is declared, and `name` may be any local's. */
void ptx_decoder_begin_variables(PtxDecoder *decoder);
void ptx_decoder_place_depot(PtxDecoder *decoder, const char *name, guint offset, guint64 size);
guint16 ptx_decoder_find_variable(const PtxDecoder *decoder, const char *register_name);
void ptx_decoder_mark_stack_operands(PtxDecoder *decoder, const PtxInstruction *instruction,
                                     PtxOperand *operands);

/* statement.c */
gboolean ptx_decoder_read_instruction(PtxDecoder *decoder, GError **error);
void ptx_decoder_emit(PtxDecoder *decoder, PtxInstruction instruction, const PtxOperand *operands);
/* A NULL `lack` is the instruction itself. */
void ptx_decoder_note_lack(PtxDecoder *decoder, const char *lack);
void ptx_decoder_emit_lack(PtxDecoder *decoder, PtxInstruction instruction);

/* For the last three, `leaders` says of each instruction whether it starts a basic block. */

/* ptxas/rewrite.c: fuses what ptxas fuses. That moves instructions, and with them the leaders. */
void ptx_decoder_fuse(PtxDecoder *decoder, const gboolean *leaders);

/* registers.c: turns registers' numbers into offsets in the frame. */
void ptx_decoder_place_registers(PtxDecoder *decoder, const gboolean *leaders);

/* flow.c: gives the function its code, in the order in which divergent lanes meet again. */
void ptx_decoder_order_code(PtxDecoder *decoder, const gboolean *leaders);
