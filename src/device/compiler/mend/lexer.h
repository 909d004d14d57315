/* Splits C++ into words, literals and marks, leaving out comments, so that a mend never touches the
 * inside of a string or a comment. It knows the quotation marks of a damaged text too. */
#pragma once

#include "base/text.h"

typedef enum {
    LEXEME_END, /* stands for whatever lies outside the text */
    LEXEME_WORD,
    LEXEME_NUMBER,
    LEXEME_STRING,
    LEXEME_CHARACTER,
    LEXEME_MARK, /* any other single character but an ASCII blank */
} LexemeKind;

typedef struct {
    LexemeKind kind;
    Span text;
    guint line;
    gboolean starts_line;
} Lexeme;

/* An array of Lexeme, which point into `text`. */
GArray *lexemes_split(const char *text);

/* Any index will do. */
const Lexeme *lexemes_at(const GArray *lexemes, gssize index);

/* Whether the lexemes from `index` on are these, which blanks separate: "# include <". */
gboolean lexemes_match(const GArray *lexemes, gssize index, const char *pattern);

gboolean lexeme_is(const Lexeme *lexeme, const char *text);

/* `texts` ends with NULL. */
gboolean lexeme_is_any(const Lexeme *lexeme, const char *const *texts);

/* The character at `at`, and the end of it. A byte that is not UTF-8 is read as Latin-1. */
gunichar character_at(const char *at, const char **end);

/* The ASCII quotation mark that a typographic one stands for. Other characters are unchanged. */
gunichar straighten_quote(gunichar character);
