/* The words of an expression. */
#pragma once

#include "base/text.h"
#include "precision/expression/expression.h"

typedef enum { TOKEN_END, TOKEN_NUMBER, TOKEN_NAME, TOKEN_SIGN } TokenKind;

typedef struct {
    TokenKind kind;
    Span span;
    char sign[3]; /* in ASCII, so "×" is "*"; "" for a character that is no sign of ours */
} Token;

/* The first token at or after `text`, which is valid UTF-8. */
Token token_at(const char *text);

static inline Token token_after(Token token)
{
    return token_at(token.span.start + token.span.length);
}

static inline gboolean token_is(Token token, const char *sign)
{
    return token.kind == TOKEN_SIGN && g_str_equal(token.sign, sign);
}

/* Unlike span_equals(), this minds letter case. */
gboolean token_spells(Token token, const char *word);

/* Gives an input its value and its C type. Returns NULL, or why the token is not a number. */
const char *token_read_number(Token token, Node *node, gboolean *has_suffix);

/* The same for pi, FLT_MAX and the like. FALSE if the name is none of them. */
gboolean token_read_constant(Token token, Node *node);

/* Whether `function` is bits, f32, __uint_as_float or another that takes raw bits. */
gboolean token_takes_bits(Token function);

/* Gives an input the value that such a call spells. Returns NULL, or what is wrong. */
const char *token_read_bits(Token function, Token digits, Node *node);
