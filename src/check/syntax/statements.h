/* The statements of a function, as far as brackets and keywords show them. Macros are not expanded,
 * so whatever is concluded from this has to be tried, or worded with care. */
#pragma once

#include "device/compiler/mend/lexer.h"

typedef enum {
    STATEMENT_PLAIN, /* up to a semicolon */
    STATEMENT_BLOCK,
    STATEMENT_BRANCH, /* if, with any else, or switch */
    STATEMENT_LOOP,
} StatementKind;

typedef struct Statement Statement;
struct Statement {
    StatementKind kind;
    gssize first, last; /* lexemes */
    Statement *parent;  /* NULL for a function's body */
    GPtrArray *children;
};

/* One file. It borrows the text. */
typedef struct {
    const char *text;
    GArray *lexemes; /* without the preprocessor's lines */
    GPtrArray *bodies;
} Syntax;

Syntax *syntax_new(const char *text);
void syntax_free(Syntax *syntax);

/* The innermost statements that have part of this line, in order. Free the array alone. */
GPtrArray *syntax_list_at_line(const Syntax *syntax, guint line);

/* The first such statement that has this word, or with NULL any; or NULL. */
const Statement *syntax_find_at_line(const Syntax *syntax, guint line, const char *word);

/* The first lexeme from `first` to `last` that begins this pattern of lexemes_match(), or −1. */
gssize syntax_find(const Syntax *syntax, gssize first, gssize last, const char *pattern);

/* The statement's first "=" outside all brackets, or −1. */
gssize syntax_find_assignment(const Syntax *syntax, const Statement *statement);

/* Whether the lexemes from `first` to `last` come once more, from `again` on. */
gboolean syntax_repeats(const Syntax *syntax, gssize first, gssize last, gssize again);

/* The bracket that closes the one at `opening`, or the end of the file. */
gssize syntax_find_closing(const Syntax *syntax, gssize opening);

/* The text of these lexemes and all between them. */
Span syntax_get_span(const Syntax *syntax, gssize first, gssize last);

/* The nearest branch around it that only one warp takes, as "if (t < 32)"; or NULL. */
const Statement *syntax_find_one_warps_branch(const Syntax *syntax, const Statement *statement);

/* FALSE where it is all of a loop or a branch, with no braces. */
gboolean statement_is_in_block(const Statement *statement);

const Statement *statement_get_body(const Statement *statement);

/* The nearest around it of this kind, or NULL. */
const Statement *statement_find_around(const Statement *statement, StatementKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Syntax, syntax_free)
