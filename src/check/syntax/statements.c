/* A function's body is a brace that follows its parameters. Within one, statements nest. */
#include "check/syntax/statements.h"

#define MOST_DEPTH 200

static const Lexeme *at(const Syntax *syntax, gssize index)
{
    return lexemes_at(syntax->lexemes, index);
}

static gboolean is(const Syntax *syntax, gssize index, const char *text)
{
    return lexeme_is(at(syntax, index), text);
}

static gssize last_lexeme(const Syntax *syntax)
{
    return (gssize)syntax->lexemes->len - 1;
}

static int nesting_change(const Lexeme *lexeme)
{
    static const char *const opening[] = {"(", "[", "{", NULL}, *const closing[] = {")", "]", "}",
                                                                                    NULL};
    return lexeme_is_any(lexeme, opening) - lexeme_is_any(lexeme, closing);
}

gssize syntax_find_closing(const Syntax *syntax, gssize opening)
{
    gssize index = opening;
    for (int depth = 0; index < last_lexeme(syntax); index++)
        if ((depth += nesting_change(at(syntax, index))) <= 0)
            break;
    return index;
}

static void statement_free(gpointer data)
{
    g_ptr_array_unref(((Statement *)data)->children);
    g_free(data);
}

static gssize end_of_plain(const Syntax *syntax, gssize index, gssize limit)
{
    for (; index < limit && !is(syntax, index, ";"); index++)
        if (nesting_change(at(syntax, index)) > 0)
            index = syntax_find_closing(syntax, index);
    return MIN(index, limit);
}

static Statement *read_statement(const Syntax *syntax, gssize first, gssize limit, guint depth);

/* Returns its last lexeme. */
static gssize add_child(const Syntax *syntax, Statement *parent, gssize first, gssize limit,
                        guint depth)
{
    if (first > limit)
        return limit;
    Statement *child = read_statement(syntax, first, limit, depth + 1);
    child->parent = parent;
    g_ptr_array_add(parent->children, child);
    return child->last;
}

static Statement *read_statement(const Syntax *syntax, gssize first, gssize limit, guint depth)
{
    static const char *const branches[] = {"if", "switch", NULL}, *const loops[] = {"for", "while",
                                                                                    NULL};
    Statement *statement = g_new(Statement, 1);
    *statement =
        (Statement){.first = first, .children = g_ptr_array_new_with_free_func(statement_free)};
    const Lexeme *word = depth < MOST_DEPTH ? at(syntax, first) : at(syntax, -1);
    gssize last;
    if (lexeme_is(word, "{")) {
        statement->kind = STATEMENT_BLOCK;
        last = MIN(syntax_find_closing(syntax, first), limit);
        for (gssize next = first + 1; next < last;)
            next = add_child(syntax, statement, next, last - 1, depth) + 1;
    } else if (lexeme_is_any(word, branches) || lexeme_is_any(word, loops)) {
        statement->kind = lexeme_is_any(word, loops) ? STATEMENT_LOOP : STATEMENT_BRANCH;
        gssize opening = first + 1 + is(syntax, first + 1, "constexpr");
        last = add_child(syntax, statement, syntax_find_closing(syntax, opening) + 1, limit, depth);
        if (lexeme_is(word, "if") && is(syntax, last + 1, "else"))
            last = add_child(syntax, statement, last + 2, limit, depth);
    } else if (lexeme_is(word, "do")) {
        statement->kind = STATEMENT_LOOP;
        last =
            end_of_plain(syntax, add_child(syntax, statement, first + 1, limit, depth) + 1, limit);
    } else {
        last = end_of_plain(syntax, first, limit);
    }
    statement->last = last;
    return statement;
}

static GArray *split_without_directives(const char *text)
{
    g_autoptr(GArray) all = lexemes_split(text);
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Lexeme));
    gboolean is_directive = FALSE;
    for (gssize i = 0; i < all->len; i++) {
        const Lexeme *lexeme = lexemes_at(all, i);
        if (lexeme->starts_line && !lexeme_is(lexemes_at(all, i - 1), "\\"))
            is_directive = lexeme_is(lexeme, "#");
        if (!is_directive)
            g_array_append_vals(kept, lexeme, 1);
    }
    return kept;
}

Syntax *syntax_new(const char *text)
{
    static const char *const before_body[] = {")", "const", "noexcept", "override", NULL};
    Syntax *syntax = g_new(Syntax, 1);
    *syntax = (Syntax){.text = text,
                       .lexemes = split_without_directives(text),
                       .bodies = g_ptr_array_new_with_free_func(statement_free)};
    for (gssize i = 0; i <= last_lexeme(syntax); i++) {
        if (!is(syntax, i, "{") || !lexeme_is_any(at(syntax, i - 1), before_body))
            continue;
        Statement *body = read_statement(syntax, i, last_lexeme(syntax), 0);
        g_ptr_array_add(syntax->bodies, body);
        i = body->last;
    }
    return syntax;
}

void syntax_free(Syntax *syntax)
{
    g_array_unref(syntax->lexemes);
    g_ptr_array_unref(syntax->bodies);
    g_free(syntax);
}

/* A branch or a loop counts for the lines of its head. */
static void gather_at_line(const Syntax *syntax, const GPtrArray *statements, guint line,
                           GPtrArray *found)
{
    for (guint i = 0; i < statements->len; i++) {
        Statement *statement = statements->pdata[i];
        if (line < at(syntax, statement->first)->line || line > at(syntax, statement->last)->line)
            continue;
        guint before = found->len;
        gather_at_line(syntax, statement->children, line, found);
        if (found->len == before && statement->kind != STATEMENT_BLOCK)
            g_ptr_array_add(found, statement);
    }
}

GPtrArray *syntax_list_at_line(const Syntax *syntax, guint line)
{
    GPtrArray *found = g_ptr_array_new();
    gather_at_line(syntax, syntax->bodies, line, found);
    return found;
}

const Statement *syntax_find_at_line(const Syntax *syntax, guint line, const char *word)
{
    g_autoptr(GPtrArray) all = syntax_list_at_line(syntax, line);
    for (guint i = 0; i < all->len; i++) {
        const Statement *statement = all->pdata[i];
        if (!word || syntax_find(syntax, statement->first, statement->last, word) >= 0)
            return statement;
    }
    return NULL;
}

gssize syntax_find(const Syntax *syntax, gssize first, gssize last, const char *pattern)
{
    for (gssize i = first; i <= last; i++)
        if (lexemes_match(syntax->lexemes, i, pattern))
            return i;
    return -1;
}

gssize syntax_find_assignment(const Syntax *syntax, const Statement *statement)
{
    for (gssize i = statement->first; i < statement->last; i++) {
        if (lexemes_match(syntax->lexemes, i, "="))
            return i;
        if (lexemes_match(syntax->lexemes, i, "[") || lexemes_match(syntax->lexemes, i, "("))
            i = syntax_find_closing(syntax, i);
    }
    return -1;
}

gboolean syntax_repeats(const Syntax *syntax, gssize first, gssize last, gssize again)
{
    for (gssize i = first; i <= last; i++) {
        Span one = lexemes_at(syntax->lexemes, i)->text;
        Span other = lexemes_at(syntax->lexemes, again + i - first)->text;
        if (!spans_are_same(one, other))
            return FALSE;
    }
    return TRUE;
}

Span syntax_get_span(const Syntax *syntax, gssize first, gssize last)
{
    Span start = at(syntax, first)->text, end = at(syntax, last)->text;
    return (Span){.start = start.start,
                  .length = last < first ? 0 : (gsize)(end.start - start.start) + end.length};
}

const Statement *syntax_find_one_warps_branch(const Syntax *syntax, const Statement *statement)
{
    static const char *const tests[] = {"< 32 )", "< warpSize )", "< WARP_SIZE )"};
    for (const Statement *around = statement->parent; around; around = around->parent) {
        if (around->kind != STATEMENT_BRANCH)
            continue;
        gssize closing = syntax_find_closing(syntax, around->first + 1);
        for (gsize i = 0; i < G_N_ELEMENTS(tests); i++)
            if (lexemes_match(syntax->lexemes, closing - 2, tests[i]) &&
                around->last > statement->last)
                return around;
    }
    return NULL;
}

gboolean statement_is_in_block(const Statement *statement)
{
    return statement->parent && statement->parent->kind == STATEMENT_BLOCK;
}

const Statement *statement_get_body(const Statement *statement)
{
    while (statement->parent)
        statement = statement->parent;
    return statement;
}

const Statement *statement_find_around(const Statement *statement, StatementKind kind)
{
    do
        statement = statement->parent;
    while (statement && statement->kind != kind);
    return statement;
}
