/* The declaration of a variable, a parameter or a register, as in ".align 4 .b8 tile[1024]". */
#pragma once

#include "device/ptx/form.h"
#include "device/ptx/read/lexer.h"

/* More than any card's memory, and small enough that sums of sizes cannot overflow. */
#define PTX_MOST_VARIABLE_BYTES ((guint64)1 << 40)

typedef struct {
    PtxType type; /* PTX_NO_TYPE for a texture reference and its like */
    guint vector_length, alignment;
    gboolean is_managed;

    const char *name;
    guint64 size;           /* 0 for an array that does not say */
    guint64 register_count; /* the 12 of %r<12>; else 0 */
} PtxDeclaration;

/* Reads what stands between the state space and the first name. */
gboolean ptx_declaration_read_type(PtxLexer *lexer, PtxDeclaration *declaration, GError **error);

/* Reads one name, with its dimensions. */
gboolean ptx_declaration_read_name(PtxLexer *lexer, GStringChunk *strings,
                                   PtxDeclaration *declaration, GError **error);

/* The bits that a literal has as a value of `type`. */
guint64 ptx_literal_as(PtxLiteral literal, PtxType type);

static inline guint64 ptx_align(guint64 offset, guint64 alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}
