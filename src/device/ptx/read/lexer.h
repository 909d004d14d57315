/* Splits PTX into tokens. A lexer is a plain value: copy one to look ahead, or to come back. */
#pragma once

#include <glib.h>

typedef enum {
    PTX_END,
    PTX_NAME,      /* add, %r1, $L__BB0_2 */
    PTX_DIRECTIVE, /* .reg, or a modifier such as .f32; its text leaves the dot out */
    PTX_NUMBER,
    PTX_STRING, /* its text leaves the quotation marks out */
    PTX_MARK,   /* one character of punctuation */
} PtxTokenKind;

typedef struct {
    PtxTokenKind kind; /* of the token in hand */
    const char *start;
    gsize length;
    guint line;
    const char *rest;
} PtxLexer;

/* A literal as it was written. */
typedef struct {
    enum { PTX_LITERAL_INTEGER, PTX_LITERAL_F32, PTX_LITERAL_F64 } kind;
    guint64 bits;
} PtxLiteral;

PtxLexer ptx_lexer_start(const char *text);
void ptx_lexer_advance(PtxLexer *lexer);

gboolean ptx_lexer_is(const PtxLexer *lexer, PtxTokenKind kind, const char *text);
gboolean ptx_lexer_is_mark(const PtxLexer *lexer, char mark);

/* These move on only if the token is the one asked for. */
gboolean ptx_lexer_take(PtxLexer *lexer, PtxTokenKind kind, const char *text);
gboolean ptx_lexer_take_mark(PtxLexer *lexer, char mark);

/* The token's text, kept in `strings`, and moves on. Equal texts give equal pointers. */
const char *ptx_lexer_take_text(PtxLexer *lexer, GStringChunk *strings);

/* These fail with the line, and what was found instead. */
gboolean ptx_lexer_fail(const PtxLexer *lexer, const char *expected, GError **error);
gboolean ptx_lexer_expect_mark(PtxLexer *lexer, char mark, GError **error);
gboolean ptx_lexer_expect_literal(PtxLexer *lexer, PtxLiteral *literal, GError **error);
gboolean ptx_lexer_expect_count(PtxLexer *lexer, guint64 most, guint64 *count, GError **error);

/* Any "+8", "+-4" or "-4" that follow a name or a register. */
gboolean ptx_lexer_read_offset(PtxLexer *lexer, gint64 *offset, GError **error);

/* Moves past the next semicolon. */
gboolean ptx_lexer_skip_statement(PtxLexer *lexer, GError **error);

/* From an opening brace to past the one that closes it. */
gboolean ptx_lexer_skip_braces(PtxLexer *lexer, GError **error);
