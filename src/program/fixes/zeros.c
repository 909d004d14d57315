/* Proposals for a sum that does not start at 0. Any other unset value needs data, and a 0 would
 * only hide that. */
#include "program/fixes/proposal.h"

#include <glib/gi18n.h>

/* Whether the statement adds to this variable, and not the variable to something else. */
static gboolean adds_to(const Proposing *proposing, const Statement *statement, const char *name)
{
    const Syntax *syntax = proposing->syntax;
    gssize atomic = syntax_find(syntax, statement->first, statement->last, "atomicAdd (");
    gssize first = atomic >= 0 ? atomic + 2 : statement->first;
    while (first < statement->last && lexemes_at(syntax->lexemes, first)->kind == LEXEME_MARK)
        first++;
    if (!lexemes_match(syntax->lexemes, first, name))
        return FALSE;
    g_autofree char *long_form = g_strconcat("= ", name, " +", NULL);
    const char *const forms[] = {"+ =", "- =", "+ + ;", "atomicAdd", long_form};
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        if (syntax_find(syntax, statement->first, statement->last, forms[i]) >= 0)
            return TRUE;
    return FALSE;
}

static void propose_initializer(const Proposing *proposing, const Statement *use, const char *name)
{
    const Syntax *syntax = proposing->syntax;
    gssize declared = syntax_find(syntax, statement_get_body(use)->first, use->first - 1, name);
    gssize end = declared + 1;
    while (lexemes_match(syntax->lexemes, end, "["))
        end = syntax_find_closing(syntax, end) + 1;
    if (declared < 0 ||
        (!lexemes_match(syntax->lexemes, end, ";") && !lexemes_match(syntax->lexemes, end, ",")))
        return;
    g_autofree char *written = proposing_quote(proposing, declared, end - 1);
    g_autofree char *zeroed = g_strconcat(written, end == declared + 1 ? " = 0" : " = {}", NULL);
    proposal_replace(proposal_add(proposing, _("Write %s on line %u."), zeroed,
                                  proposing_line_of(proposing, declared)),
                     syntax, declared, end - 1, zeroed);
}

/* The call that sets all of it to 0, and its cudaMalloc in `call`. NULL if that is not found. */
static char *spell_memset(const Proposing *proposing, const KnownAllocation *allocation,
                          const Statement **call)
{
    const Syntax *syntax = proposing->syntax;
    if (!allocation->name || g_strcmp0(allocation->where.file, proposing->finding->file) != 0)
        return NULL;
    g_autofree char *pointer = g_strconcat("& ", allocation->name, " ,", NULL);
    *call = syntax_find_at_line(syntax, allocation->where.line, pointer);
    gssize opening =
        *call ? syntax_find(syntax, (*call)->first, (*call)->last, "cudaMalloc (") + 1 : 0;
    if (opening <= 0)
        return NULL;
    gssize size = syntax_find(syntax, opening, (*call)->last, pointer) + 3;
    g_autofree char *bytes =
        proposing_quote(proposing, size, syntax_find_closing(syntax, opening) - 1);
    return g_strdup_printf("cudaMemset(%s, 0, %s);", allocation->name, bytes);
}

static void propose_memset(const Proposing *proposing, const KnownAllocation *allocation)
{
    const Statement *call;
    g_autofree char *fill = spell_memset(proposing, allocation, &call);
    if (fill)
        proposal_put_after(proposal_add(proposing, _("Put “%s” after line %u."), fill,
                                        proposing_line_of(proposing, call->last)),
                           proposing->syntax, call, fill);
}

/* The call that resets the total of a not-reset finding, and the launch to put it before. NULL if
 * either is not found in this file. */
static char *spell_reset(const Proposing *proposing, const Finding *total, const Statement **launch)
{
    const Evidence *evidence = &proposing->run->evidence;
    if (total->kind != FINDING_NOT_RESET || g_strcmp0(total->file, proposing->finding->file) != 0)
        return NULL;
    *launch = syntax_find_at_line(proposing->syntax, total->line, "< < <");
    if (!*launch || !statement_is_in_block(*launch))
        return NULL;
    for (guint i = 0; i < evidence->records->len; i++) {
        const JournalRecord *record = evidence->records->pdata[i];
        if (record->kind != JOURNAL_USAGE || record->usage.kind != JOURNAL_NOT_RESET)
            continue;
        const KnownAllocation *allocation = known_allocation(evidence, record->usage.allocation);
        const Statement *call;
        if (allocation && g_strcmp0(allocation->name, total->array) == 0)
            return spell_memset(proposing, allocation, &call);
    }
    return NULL;
}

/* The finding's total alone comes first, since another may be meant to run on. */
void propose_reset(const Proposing *proposing)
{
    const Statement *launch, *other_launch;
    g_autofree char *fill = spell_reset(proposing, proposing->finding, &launch);
    if (!fill)
        return;
    propose_line_before(proposing, launch, fill);
    const GPtrArray *findings = proposing->run->result->findings;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *other = findings->pdata[i];
        g_autofree char *other_fill =
            other == proposing->finding ? NULL : spell_reset(proposing, other, &other_launch);
        if (!other_fill)
            continue;
        Proposal *both =
            proposal_add(proposing, _("Put “%s” before line %u, and “%s” before line %u."), fill,
                         proposing_line_of(proposing, launch->first), other_fill,
                         proposing_line_of(proposing, other_launch->first));
        proposal_put_before(both, proposing->syntax, launch, fill);
        proposal_put_before(both, proposing->syntax, other_launch, other_fill);
    }
}

void propose_zero(const Proposing *proposing)
{
    const JournalHazard *unset =
        proposing_find_hazard(proposing, PTX_UNSET_DECIDES, PTX_UNSET_STORED);
    if (!unset)
        return;
    const JournalAccess *access = &unset->access;
    const char *name = *access->name ? access->name : access->parameter;
    g_autoptr(GPtrArray) statements =
        syntax_list_at_line(proposing->syntax, proposing->finding->line);
    for (guint i = 0; *name && i < statements->len; i++) {
        const Statement *use = statements->pdata[i];
        if (!adds_to(proposing, use, name))
            continue;
        const KnownAllocation *allocation =
            known_allocation(&proposing->run->evidence, access->allocation);
        if (unset->origin == PTX_FROM_VARIABLE)
            propose_initializer(proposing, use, name);
        else if (allocation)
            propose_memset(proposing, allocation);
        return;
    }
}
