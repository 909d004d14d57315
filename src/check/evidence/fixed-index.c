/* An overrun of a local array by a fixed index, as in p[4] of a p[4]. The compiler folds that into
 * the place of the variable next door, so it takes both the access and the line's text to tell. */
#include "check/evidence/findings.h"

#include "check/syntax/statements.h"

static gboolean is(const Syntax *syntax, gssize index, const char *text)
{
    return lexemes_match(syntax->lexemes, index, text);
}

/* Not a declaration of the array, and not the address of its end. */
static gboolean is_use(const Syntax *syntax, const Statement *statement, gssize name)
{
    gboolean is_in_value = name == statement->first;
    for (gssize i = statement->first; i < name; i++) {
        if (is(syntax, i, "(") && syntax_find_closing(syntax, i) > name) {
            is_in_value = TRUE;
            break;
        }
        if (is(syntax, i, "(") || is(syntax, i, "{"))
            i = syntax_find_closing(syntax, i);
        is_in_value =
            (is_in_value || is(syntax, i, "=") || is(syntax, i, "return")) && !is(syntax, i, ",");
    }
    return is_in_value && !is(syntax, name - 1, "&") && !is(syntax, name - 1, ".");
}

static Span index_after(const Syntax *syntax, gssize name)
{
    return syntax_get_span(syntax, name + 1, syntax_find_closing(syntax, name + 1));
}

/* The very number, or for one past the end, the words that the array was declared with. */
static gboolean is_that_index(const Syntax *syntax, gssize name, gssize declaration,
                              const JournalAccess *access)
{
    Span index = index_after(syntax, name), length = index_after(syntax, declaration);
    return strncmp(access->part, index.start, index.length) == 0 ||
           ((guint64)access->offset == access->array_bytes && spans_are_same(index, length));
}

static gboolean is_written_so(const TreeFile *file, guint line, const JournalAccess *access)
{
    g_autoptr(Syntax) syntax = syntax_new(file->copy);
    g_autofree char *pattern = g_strconcat(access->name, " [", NULL);
    const Statement *statement = syntax_find_at_line(syntax, line, pattern);
    /* A choice may leave that side out, and use the neighbour. */
    if (!statement || syntax_find(syntax, statement->first, statement->last, "?") >= 0)
        return FALSE;
    gssize declaration =
        syntax_find(syntax, statement_get_body(statement)->first, statement->last, pattern);
    for (gssize at = statement->first;
         (at = syntax_find(syntax, at, statement->last, pattern)) >= 0; at++)
        if (at != declaration && lexemes_at(syntax->lexemes, at)->line == line &&
            is_use(syntax, statement, at) && is_that_index(syntax, at, declaration, access))
            return TRUE;
    return FALSE;
}

void find_in_fixed_index(const Evidence *evidence, const JournalHazard *hazard)
{
    SourceLine where = evidence_locate_thread(evidence, &hazard->place, 0);
    const TreeFile *file = evidence_find_file(evidence, where.file);
    if (file && is_written_so(file, where.line, &hazard->access))
        find_overrun(evidence, &(JournalStray){.launch = hazard->launch,
                                               .place = hazard->place,
                                               .access = hazard->access,
                                               .count = 1});
}
