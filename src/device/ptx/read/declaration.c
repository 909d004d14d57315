/* Reads declarations, which have one syntax in every state space. */
#include "device/ptx/read/declaration.h"

#include "device/ptx/instructions/real.h"

#define MOST_ALIGNMENT (1U << 16)

static gboolean read_attribute(PtxLexer *lexer, PtxDeclaration *declaration, GError **error)
{
    for (; lexer->kind != PTX_END && !ptx_lexer_is_mark(lexer, ')'); ptx_lexer_advance(lexer))
        declaration->is_managed |= ptx_lexer_is(lexer, PTX_DIRECTIVE, "managed");
    return ptx_lexer_expect_mark(lexer, ')', error);
}

gboolean ptx_declaration_read_type(PtxLexer *lexer, PtxDeclaration *declaration, GError **error)
{
    *declaration = (PtxDeclaration){.vector_length = 1};
    guint64 alignment = 0;
    gboolean describes_target = FALSE; /* what follows .ptr is about the memory pointed at */
    while (lexer->kind == PTX_DIRECTIVE) {
        g_autofree char *word = g_strndup(lexer->start, lexer->length);
        ptx_lexer_advance(lexer);
        if (g_str_equal(word, "align")) {
            guint64 number;
            if (!ptx_lexer_expect_count(lexer, MOST_ALIGNMENT, &number, error))
                return FALSE;
            alignment = describes_target ? alignment : number;
        } else if (g_str_equal(word, "attribute")) {
            if (!read_attribute(lexer, declaration, error))
                return FALSE;
        } else if (g_str_equal(word, "ptr")) {
            describes_target = TRUE;
        } else if (g_str_equal(word, "v2") || g_str_equal(word, "v4")) {
            declaration->vector_length = word[1] - '0';
        } else if (ptx_type_named(word)) {
            declaration->type = ptx_type_named(word);
        }
    }
    declaration->alignment = alignment
                                 ? (guint)alignment
                                 : ptx_type_bytes(declaration->type) * declaration->vector_length;
    return TRUE;
}

gboolean ptx_declaration_read_name(PtxLexer *lexer, GStringChunk *strings,
                                   PtxDeclaration *declaration, GError **error)
{
    if (lexer->kind != PTX_NAME)
        return ptx_lexer_fail(lexer, "a name", error);
    declaration->name = ptx_lexer_take_text(lexer, strings);
    declaration->size = (guint64)ptx_type_bytes(declaration->type) * declaration->vector_length;
    declaration->register_count = 0;
    if (ptx_lexer_take_mark(lexer, '<'))
        return ptx_lexer_expect_count(lexer, G_MAXUINT32, &declaration->register_count, error) &&
               ptx_lexer_expect_mark(lexer, '>', error);
    while (ptx_lexer_take_mark(lexer, '[')) {
        guint64 length = 0, most = PTX_MOST_VARIABLE_BYTES / MAX(declaration->size, 1);
        if (!ptx_lexer_is_mark(lexer, ']') && !ptx_lexer_expect_count(lexer, most, &length, error))
            return FALSE;
        declaration->size *= length;
        if (!ptx_lexer_expect_mark(lexer, ']', error))
            return FALSE;
    }
    return TRUE;
}

guint64 ptx_literal_as(PtxLiteral literal, PtxType type)
{
    PtxType written = literal.kind == PTX_LITERAL_F32 ? PTX_F32 : PTX_F64;
    if (type != PTX_F32 && type != PTX_F64)
        return literal.bits;
    if (literal.kind == PTX_LITERAL_INTEGER)
        return ptx_real_to_bits(type, (double)(gint64)literal.bits, PTX_TO_NEAREST);
    if (type == written)
        return literal.bits;
    return ptx_real_to_bits(type, ptx_real_from_bits(written, literal.bits), PTX_TO_NEAREST);
}
