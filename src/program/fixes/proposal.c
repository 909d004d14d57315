/* Edits, laid out as the code around them is. */
#include "program/fixes/proposal.h"

#include <glib/gi18n.h>

static void edit_clear(gpointer edit)
{
    g_free(((Edit *)edit)->inserted);
}

static void proposal_free(gpointer data)
{
    Proposal *proposal = data;
    g_array_unref(proposal->edits);
    g_free(proposal->words);
    g_free(proposal);
}

GPtrArray *proposals_new(void)
{
    return g_ptr_array_new_with_free_func(proposal_free);
}

Proposal *proposal_add(const Proposing *proposing, const char *words, ...)
{
    Proposal *proposal = g_new(Proposal, 1);
    va_list arguments;
    va_start(arguments, words);
    *proposal = (Proposal){.edits = g_array_new(FALSE, FALSE, sizeof(Edit)),
                           .words = g_strdup_vprintf(words, arguments)};
    va_end(arguments);
    g_array_set_clear_func(proposal->edits, edit_clear);
    g_ptr_array_add(proposing->proposals, proposal);
    return proposal;
}

static int compare_edits(gconstpointer first, gconstpointer second)
{
    gsize one = ((const Edit *)first)->offset, other = ((const Edit *)second)->offset;
    return (one > other) - (one < other);
}

/* Takes `inserted`. */
static void add_edit(Proposal *proposal, const Syntax *syntax, const char *at, gsize removed,
                     char *inserted)
{
    Edit edit = {.offset = (gsize)(at - syntax->text), .removed = removed, .inserted = inserted};
    g_array_append_val(proposal->edits, edit);
    g_array_sort(proposal->edits, compare_edits);
}

char *proposal_apply(const Proposal *proposal, const char *text, guint *first_line)
{
    GString *changed = g_string_new(NULL);
    gsize done = 0, first = 0;
    for (guint i = 0; i < proposal->edits->len; i++) {
        const Edit *edit = &g_array_index(proposal->edits, Edit, i);
        g_string_append_len(changed, text + done, (gssize)(edit->offset - done));
        if (i == 0)
            first = changed->len + strspn(edit->inserted, "\r\n");
        g_string_append(changed, edit->inserted);
        done = edit->offset + edit->removed;
    }
    g_string_append(changed, text + done);
    *first_line = 1;
    for (gsize i = 0; i < first; i++)
        *first_line += changed->str[i] == '\n';
    return g_string_free(changed, FALSE);
}

void proposal_replace(Proposal *proposal, const Syntax *syntax, gssize first, gssize last,
                      const char *text)
{
    Span span = syntax_get_span(syntax, first, last);
    add_edit(proposal, syntax, span.start, span.length, g_strdup(text));
}

/* What stands between the statement and a neighbour: a new line and its indentation, or a blank. */
static char *separator_of(const Syntax *syntax, const Statement *statement)
{
    const Lexeme *first = lexemes_at(syntax->lexemes, statement->first);
    const char *start = first->text.start;
    while (start > syntax->text && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    if (start == syntax->text || start[-1] != '\n')
        return g_strdup(" ");
    return g_strdup_printf("%s%.*s", start - 1 > syntax->text && start[-2] == '\r' ? "\r\n" : "\n",
                           (int)(first->text.start - start), start);
}

void proposal_put_before(Proposal *proposal, const Syntax *syntax, const Statement *statement,
                         const char *text)
{
    g_autofree char *separator = separator_of(syntax, statement);
    const char *at = syntax_get_span(syntax, statement->first, statement->last).start;
    /* A #pragma unroll has to stay next to its loop. */
    Span before = syntax_get_span(syntax, statement->first - 1, statement->first - 1);
    const char *pragma = g_strstr_len(before.start, at - before.start, "#pragma");
    if (pragma)
        add_edit(proposal, syntax, before.start + before.length, 0,
                 g_strconcat(separator, text, NULL));
    else
        add_edit(proposal, syntax, at, 0, g_strconcat(text, separator, NULL));
}

/* After any comment on its last line, if nothing else is there. */
static const char *end_of(const Syntax *syntax, const Statement *statement, const char *separator)
{
    Span span = syntax_get_span(syntax, statement->first, statement->last);
    const char *end = span.start + span.length, *rest = end + strspn(end, " \t");
    return *separator != ' ' && g_str_has_prefix(rest, "//") ? rest + strcspn(rest, "\r\n") : end;
}

void proposal_put_after(Proposal *proposal, const Syntax *syntax, const Statement *statement,
                        const char *text)
{
    g_autofree char *separator = separator_of(syntax, statement);
    const char *end = end_of(syntax, statement, separator);
    if (statement_is_in_block(statement)) {
        add_edit(proposal, syntax, end, 0, g_strconcat(separator, text, NULL));
        return;
    }
    /* It was the whole of a branch or a loop, which now needs braces. */
    g_autofree char *outer = separator_of(syntax, statement->parent);
    Span head = syntax_get_span(syntax, statement->first - 1, statement->first - 1);
    add_edit(proposal, syntax, head.start + head.length, 0, g_strdup(" {"));
    add_edit(proposal, syntax, end, 0,
             g_strconcat(separator, text, *separator == ' ' ? " " : outer, "}", NULL));
}

void propose_line_before(const Proposing *proposing, const Statement *statement, const char *text)
{
    if (statement_is_in_block(statement))
        proposal_put_before(proposal_add(proposing, _("Put “%s” before line %u."), text,
                                         proposing_line_of(proposing, statement->first)),
                            proposing->syntax, statement, text);
}

void propose_replacement(const Proposing *proposing, gssize first, gssize last, const char *better)
{
    g_autofree char *written = proposing_quote(proposing, first, last);
    proposal_replace(proposal_add(proposing, _("Change “%s” to “%s” on line %u."), written, better,
                                  proposing_line_of(proposing, first)),
                     proposing->syntax, first, last, better);
}

const JournalHazard *proposing_find_hazard(const Proposing *proposing, PtxHazardKind first,
                                           PtxHazardKind last)
{
    const ProgramRun *run = proposing->run;
    for (guint i = 0; i < run->evidence.records->len; i++) {
        const JournalRecord *record = run->evidence.records->pdata[i];
        const JournalHazard *hazard = &record->hazard;
        if (record->kind != JOURNAL_HAZARD || hazard->kind < first || hazard->kind > last)
            continue;
        SourceLine where = evidence_locate_thread(
            &run->evidence, hazard->kind == PTX_RACE ? &hazard->place : &hazard->other, 0);
        if (where.line == proposing->finding->line &&
            g_strcmp0(where.file, proposing->finding->file) == 0)
            return hazard;
    }
    return NULL;
}

char *proposing_quote(const Proposing *proposing, gssize first, gssize last)
{
    Span span = syntax_get_span(proposing->syntax, first, last);
    return g_strndup(span.start, span.length);
}

guint proposing_line_of(const Proposing *proposing, gssize lexeme)
{
    return lexemes_at(proposing->syntax->lexemes, lexeme)->line;
}
