/* C++ source as tokens. Reading never fails: what is not C++ is left for the compiler to refuse. */
#pragma once

#include <glib.h>

typedef enum { TOKEN_NAME, TOKEN_NUMBER, TOKEN_LITERAL, TOKEN_SYMBOL } TokenKind;

typedef struct {
    const char *text;
    guint start, end; /* bytes of the source; for a macro's tokens, those of its use */
    guint line;
    TokenKind kind;
    gboolean starts_line, from_macro;
} Token;

/* A stretch of someone else's tokens. */
typedef struct {
    const Token *at, *end;
} Tokens;

/* An array of Token whose texts live in `strings`. Comments are dropped. */
GArray *tokens_read(const char *text, GStringChunk *strings);
Tokens tokens_of(const GArray *array);

static inline gboolean tokens_empty(Tokens tokens)
{
    return tokens.at >= tokens.end;
}

/* `words` is one text, or several with a blank between them. */
gboolean token_is(const Token *token, const char *words);
gboolean tokens_start_with(Tokens tokens, const char *words);

/* Steps over the first token if it is one of `words`. */
gboolean tokens_take(Tokens *tokens, const char *words);

/* The first of `words` at any depth, or outside all brackets. NULL if there is none. */
const Token *tokens_find(Tokens tokens, const char *words);
const Token *tokens_find_outside(Tokens tokens, const char *words);

/* Steps over one token, or over a whole (), [] or {} group, whose inside it returns. */
Tokens tokens_skip(Tokens *tokens);

/* The same for the <> of a template, which must come first. */
Tokens tokens_skip_angles(Tokens *tokens);

/* Takes what comes before the next comma outside brackets. FALSE when nothing is left. */
gboolean tokens_next_item(Tokens *list, Tokens *item);

/* The texts run together, with a blank only between two words. */
char *tokens_join(Tokens tokens);
