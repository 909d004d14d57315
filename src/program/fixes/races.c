/* Proposals for a race: an atomic, or a barrier. */
#include "program/fixes/proposal.h"

#include "check/syntax/extremes.h"

#include <glib/gi18n.h>

#define BARRIER "__syncthreads();"

/* "total[0] += x[i];" */
typedef struct {
    gssize target_first, target_last;
    gssize amount_first, amount_last; /* none for ++ and -- */
    gboolean subtracts;
} Addition;

static gboolean matches(const Proposing *proposing, gssize index, const char *pattern)
{
    return lexemes_match(proposing->syntax->lexemes, index, pattern);
}

static gboolean read_addition(const Proposing *proposing, const Statement *statement, Addition *sum)
{
    gssize first = statement->first, last = statement->last - 1;
    gssize equals = syntax_find_assignment(proposing->syntax, statement), length = equals - first;
    if (equals < 0 && (matches(proposing, last - 1, "+ +") || matches(proposing, last - 1, "- -")))
        *sum = (Addition){.target_first = first,
                          .target_last = last - 2,
                          .subtracts = matches(proposing, last, "-")};
    else if (equals < 0 && (matches(proposing, first, "+ +") || matches(proposing, first, "- -")))
        *sum = (Addition){.target_first = first + 2,
                          .target_last = last,
                          .subtracts = matches(proposing, first, "-")};
    else if (equals > 0 &&
             (matches(proposing, equals - 1, "+") || matches(proposing, equals - 1, "-")))
        *sum = (Addition){.target_first = first,
                          .target_last = equals - 2,
                          .amount_first = equals + 1,
                          .amount_last = last,
                          .subtracts = matches(proposing, equals - 1, "-")};
    else if (equals > 0 && syntax_repeats(proposing->syntax, first, equals - 1, equals + 1) &&
             matches(proposing, equals + 1 + length, "+"))
        *sum = (Addition){.target_first = first,
                          .target_last = equals - 1,
                          .amount_first = equals + 2 + length,
                          .amount_last = last};
    else
        return FALSE;
    return sum->target_first <= sum->target_last;
}

static char *address_of_target(const Proposing *proposing, gssize first, gssize last)
{
    if (matches(proposing, first, "(") && syntax_find_closing(proposing->syntax, first) == last) {
        first++;
        last--;
    }
    if (matches(proposing, first, "*"))
        return proposing_quote(proposing, first + 1, last);
    g_autofree char *target = proposing_quote(proposing, first, last);
    return g_strconcat("&", target, NULL);
}

/* A sum by halving reads its own array, and needs a barrier instead. */
static gboolean reads_own_array(const Proposing *proposing, Addition sum)
{
    g_autofree char *name = proposing_quote(proposing, sum.target_first, sum.target_first);
    return sum.amount_first && g_ascii_isalpha(*name) &&
           syntax_find(proposing->syntax, sum.amount_first, sum.amount_last, name) >= 0;
}

void propose_atomic(const Proposing *proposing)
{
    const JournalHazard *race = proposing_find_hazard(proposing, PTX_RACE, PTX_RACE);
    if (!race || evidence_locate_thread(&proposing->run->evidence, &race->other, 0).line !=
                     proposing->finding->line)
        return;
    g_autoptr(GPtrArray) statements =
        syntax_list_at_line(proposing->syntax, proposing->finding->line);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        Addition sum;
        if (statement->kind != STATEMENT_PLAIN || !read_addition(proposing, statement, &sum) ||
            reads_own_array(proposing, sum))
            continue;
        g_autofree char *address = address_of_target(proposing, sum.target_first, sum.target_last);
        g_autofree char *amount =
            sum.amount_first ? proposing_quote(proposing, sum.amount_first, sum.amount_last)
                             : g_strdup("1");
        gboolean is_one_word = sum.amount_first == sum.amount_last;
        g_autofree char *call = g_strdup_printf(!sum.subtracts ? "atomicAdd(%s, %s)"
                                                : is_one_word  ? "atomicAdd(%s, -%s)"
                                                               : "atomicAdd(%s, -(%s))",
                                                address, amount);
        Proposal *proposal = proposal_add(proposing, _("Write %s on line %u."), call,
                                          proposing_line_of(proposing, statement->first));
        proposal_replace(proposal, proposing->syntax, statement->first, statement->last - 1, call);
    }
}

void propose_atomic_extreme(const Proposing *proposing)
{
    const JournalHazard *race = proposing_find_hazard(proposing, PTX_RACE, PTX_RACE);
    Extreme extreme;
    if (!race ||
        !extreme_find(proposing->syntax, proposing->finding->line,
                      evidence_locate_thread(&proposing->run->evidence, &race->other, 0).line,
                      &extreme))
        return;
    g_autofree char *address =
        address_of_target(proposing, extreme.target.first, extreme.target.last);
    g_autofree char *value = proposing_quote(proposing, extreme.value.first, extreme.value.last);
    g_autofree char *call = g_strdup_printf(
        "%s(%s, %s)", extreme.is_largest ? "atomicMax" : "atomicMin", address, value);
    g_autofree char *statement = g_strconcat(call, ";", NULL);
    Proposal *proposal =
        proposal_add(proposing, _("Write %s in place of the statement that begins on line %u."),
                     call, proposing_line_of(proposing, extreme.whole->first));
    proposal_replace(proposal, proposing->syntax, extreme.whole->first, extreme.whole->last,
                     statement);
}

static gboolean holds(const Statement *outer, const Statement *inner)
{
    return outer->first <= inner->first && inner->last <= outer->last;
}

/* The two accesses, within one function and in the order of the text. */
typedef struct {
    const Statement *first, *second;
} Pair;

static const Statement *statement_in_chain(const Proposing *proposing, const JournalPlace *place,
                                           guint step)
{
    SourceLine where = kernel_line_find(proposing->run->compilation->tree, &place->lines[step], 1);
    if (g_strcmp0(where.file, proposing->finding->file) != 0)
        return NULL;
    const Statement *named =
        proposing->finding->array
            ? syntax_find_at_line(proposing->syntax, where.line, proposing->finding->array)
            : NULL;
    return named ? named : syntax_find_at_line(proposing->syntax, where.line, NULL);
}

static Pair find_pair(const Proposing *proposing, const JournalHazard *race)
{
    for (guint i = 0; i < JOURNAL_PLACE_LINES * JOURNAL_PLACE_LINES; i++) {
        const Statement *one = statement_in_chain(proposing, &race->place, i / JOURNAL_PLACE_LINES);
        const Statement *other =
            one ? statement_in_chain(proposing, &race->other, i % JOURNAL_PLACE_LINES) : NULL;
        if (other && statement_get_body(one) == statement_get_body(other))
            return one->first <= other->first ? (Pair){.first = one, .second = other}
                                              : (Pair){.first = other, .second = one};
    }
    return (Pair){0};
}

/* The outermost statement that has the second access and not the first; NULL if it is no
 * neighbour of the first's, or a barrier is between them already. */
static const Statement *find_gap(const Proposing *proposing, Pair pair)
{
    const Statement *later = pair.second;
    if (holds(pair.first, later))
        return NULL;
    while (!holds(later->parent, pair.first))
        later = later->parent;
    gboolean has_barrier =
        syntax_find(proposing->syntax, pair.first->last, later->first, "__syncthreads") >= 0;
    return statement_is_in_block(later) && !has_barrier ? later : NULL;
}

/* The last statement of the innermost loop around both, or NULL. */
static const Statement *find_loop_end(Pair pair)
{
    const Statement *loop = statement_find_around(pair.second, STATEMENT_LOOP);
    while (loop && !holds(loop, pair.first))
        loop = statement_find_around(loop, STATEMENT_LOOP);
    const Statement *body = loop && loop->children->len ? loop->children->pdata[0] : NULL;
    if (!body || body->kind != STATEMENT_BLOCK)
        return body;
    return body->children->len ? body->children->pdata[body->children->len - 1] : NULL;
}

void propose_barriers(const Proposing *proposing)
{
    const JournalHazard *race = proposing_find_hazard(proposing, PTX_RACE, PTX_RACE);
    if (!race || !dim3_is_equal(race->place.block, race->other.block))
        return;
    Pair pair = find_pair(proposing, race);
    const Statement *gap = pair.first ? find_gap(proposing, pair) : NULL;
    const Statement *end = pair.first ? find_loop_end(pair) : NULL;
    guint before = gap ? proposing_line_of(proposing, gap->first) : 0;
    guint after = end ? proposing_line_of(proposing, end->last) : 0;
    const Syntax *syntax = proposing->syntax;
    if (gap)
        proposal_put_before(
            proposal_add(proposing, _("Put __syncthreads() before line %u."), before), syntax, gap,
            BARRIER);
    if (end)
        proposal_put_after(
            proposal_add(proposing, _("Put __syncthreads() at the end of the loop, after line %u."),
                         after),
            syntax, end, BARRIER);
    if (gap && end) {
        Proposal *both = proposal_add(
            proposing,
            _("Put __syncthreads() before line %u, and at the end of the loop, after line %u."),
            before, after);
        proposal_put_before(both, syntax, gap, BARRIER);
        proposal_put_after(both, syntax, end, BARRIER);
    }
}
