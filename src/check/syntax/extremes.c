/* Starts from an assignment, and looks for its two sides in a call or in the test around it. */
#include "check/syntax/extremes.h"

static gssize length_of(LexemeRange range)
{
    return range.last - range.first + 1;
}

static gboolean is_repeated_at(const Syntax *syntax, LexemeRange range, gssize again)
{
    return syntax_repeats(syntax, range.first, range.last, again);
}

/* The value is at first the whole call. */
static gboolean read_call(const Syntax *syntax, Extreme *found)
{
    static const char *const largest[] = {"max", "fmax", "fmaxf", NULL};
    static const char *const smallest[] = {"min", "fmin", "fminf", NULL};
    const Lexeme *name = lexemes_at(syntax->lexemes, found->value.first);
    gssize first = found->value.first + 2, last = found->value.last - 1;
    gssize length = length_of(found->target);
    found->is_largest = lexeme_is_any(name, largest);
    if ((!found->is_largest && !lexeme_is_any(name, smallest)) ||
        syntax_find_closing(syntax, first - 1) != last + 1)
        return FALSE;
    if (is_repeated_at(syntax, found->target, first) &&
        lexemes_match(syntax->lexemes, first + length, ","))
        found->value = (LexemeRange){.first = first + length + 1, .last = last};
    else if (is_repeated_at(syntax, found->target, last - length + 1) &&
             lexemes_match(syntax->lexemes, last - length, ","))
        found->value = (LexemeRange){.first = first, .last = last - length - 1};
    else
        return FALSE;
    return TRUE;
}

/* Whether the branch's test is just `left`, this sign with or without "=", and `right`. */
static gboolean tests(const Syntax *syntax, const Statement *branch, LexemeRange left,
                      const char *sign, LexemeRange right)
{
    gssize at_sign = branch->first + 2 + length_of(left);
    gssize at_right = at_sign + 1 + lexemes_match(syntax->lexemes, at_sign + 1, "=");
    return is_repeated_at(syntax, left, branch->first + 2) &&
           lexemes_match(syntax->lexemes, at_sign, sign) &&
           is_repeated_at(syntax, right, at_right) &&
           lexemes_match(syntax->lexemes, at_right + length_of(right), ")");
}

static gboolean read_branch(const Syntax *syntax, Extreme *found)
{
    const Statement *branch = found->whole->parent;
    if (branch->kind == STATEMENT_BLOCK && branch->children->len == 1 && branch->parent)
        branch = branch->parent;
    if (branch->kind != STATEMENT_BRANCH || branch->children->len != 1)
        return FALSE;
    found->whole = branch;
    found->is_largest = tests(syntax, branch, found->value, ">", found->target) ||
                        tests(syntax, branch, found->target, "<", found->value);
    return found->is_largest || tests(syntax, branch, found->value, "<", found->target) ||
           tests(syntax, branch, found->target, ">", found->value);
}

static gboolean reads_own_array(const Syntax *syntax, const Extreme *found)
{
    gssize name = found->target.first + lexemes_match(syntax->lexemes, found->target.first, "*");
    for (gssize i = found->value.first; i <= found->value.last; i++)
        if (syntax_repeats(syntax, name, name, i))
            return TRUE;
    return FALSE;
}

static gboolean has_line(const Syntax *syntax, const Statement *statement, guint line)
{
    return lexemes_at(syntax->lexemes, statement->first)->line <= line &&
           line <= lexemes_at(syntax->lexemes, statement->last)->line;
}

static gboolean read_extreme(const Syntax *syntax, const Statement *statement, Extreme *found)
{
    gssize equals = syntax_find_assignment(syntax, statement);
    *found = (Extreme){
        .whole = statement,
        .target = {.first = statement->first, .last = equals - 1},
        .value = {.first = equals + 1, .last = statement->last - 1},
    };
    return statement->kind == STATEMENT_PLAIN && equals > statement->first &&
           (read_call(syntax, found) || read_branch(syntax, found)) &&
           !reads_own_array(syntax, found);
}

gboolean extreme_find(const Syntax *syntax, guint line, guint other_line, Extreme *found)
{
    g_autoptr(GPtrArray) statements = syntax_list_at_line(syntax, MAX(line, other_line));
    for (guint i = 0; i < statements->len; i++)
        if (read_extreme(syntax, statements->pdata[i], found) &&
            has_line(syntax, found->whole, MIN(line, other_line)))
            return TRUE;
    return FALSE;
}
