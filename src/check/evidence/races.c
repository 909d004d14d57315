/* Findings about how a kernel's threads work together: races, barriers and masks. */
#include "check/evidence/findings.h"

#include "check/syntax/extremes.h"

#include <glib/gi18n.h>

static gboolean same_index(Dim3 one, Dim3 other)
{
    return one.x == other.x && one.y == other.y && one.z == other.z;
}

static char *word_use(PtxUse use, const JournalPlace *place)
{
    g_autofree char *thread = thread_describe(place);
    return g_strdup_printf(use == PTX_READS    ? _("%s reads it")
                           : use == PTX_WRITES ? _("%s writes it")
                                               : _("%s changes it with an atomic"),
                           thread);
}

typedef enum {
    ON_TWO_LINES,
    ON_ONE_LINE,
    ON_ONE_LINE_OF_A_LOOP,
    IN_ONE_WARPS_BRANCH,
    KEEPING_AN_EXTREME
} RaceLines;

static const char *advise_on_race(const JournalHazard *race, RaceLines lines)
{
    gboolean in_one_block = same_index(race->place.block, race->other.block);
    if (race->use == PTX_UPDATES_ATOMICALLY && race->other_use == PTX_UPDATES_ATOMICALLY)
        return _("An atomic whose name ends in _block only works among the threads of one block. "
                 "Use the one without.");
    if (lines == KEEPING_AN_EXTREME)
        return _("Another thread may store between this one’s comparing and its storing, and no "
                 "barrier prevents that. Use atomicMax or atomicMin. Those take only whole "
                 "numbers, so with floats let each block write a result of its own, and combine "
                 "those afterwards.");
    if (race->use == PTX_WRITES && race->other_use == PTX_WRITES && lines != ON_TWO_LINES &&
        lines != IN_ONE_WARPS_BRANCH)
        return _("Give each thread a place of its own to write, or let just one of them write. To "
                 "gather a sum or a largest value in one place, use an atomic.");
    if (!in_one_block)
        return _(
            "__syncthreads() does not hold back other blocks. If the threads add to one total, "
            "use atomicAdd. Otherwise write to a second array, or end the launch between the "
            "two steps.");
    if (lines == IN_ONE_WARPS_BRANCH)
        return _(
            "Only one warp comes here, so __syncthreads() cannot be used, and a warp’s threads "
            "need not keep in step. Let only the threads that have work do each step, as in "
            "“if (t < 16) s[t] += s[t + 16];”, and put __syncwarp() after it.");
    if (lines == ON_ONE_LINE_OF_A_LOOP && race->access.kind == PTX_IN_SHARED &&
        race->access.array_bytes > race->access.bytes)
        return _("If each round of the loop uses what the last one wrote, put __syncthreads() "
                 "inside the loop, where every thread reaches it. If the threads add to one "
                 "total, use atomicAdd.");
    if (lines != ON_TWO_LINES)
        return _("If the threads add to one total, use atomicAdd. Otherwise they need a "
                 "__syncthreads() between one step’s writing and the next step’s reading.");
    if (race->access.kind != PTX_IN_SHARED || race->access.array_bytes == race->access.bytes)
        return _("If several threads read this place and then change it, use an atomic, such as "
                 "atomicAdd. Otherwise put __syncthreads() between the two lines, where every "
                 "thread of the block reaches it.");
    return _("Put __syncthreads() between the two lines, where every thread of the block reaches "
             "it.");
}

static Finding describe_race(const JournalHazard *race, const char *element, RaceLines lines)
{
    g_autofree char *first = word_use(race->other_use, &race->other);
    g_autofree char *second = word_use(race->use, &race->place);
    if (race->kind == PTX_SAME_VALUE_STORES)
        return (Finding){
            .kind = FINDING_DUPLICATE_WRITE,
            .severity = SEVERITY_WARNING,
            .title = g_strdup_printf(_("several threads store the same value in %s"), element),
            .detail = g_strdup_printf(_("Nothing says which comes first when %s and %s. That does "
                                        "no harm as long as the values are equal."),
                                      first, second),
        };
    if (race->kind == PTX_WARP_IN_STEP)
        return (Finding){
            .kind = FINDING_WARP_SYNCHRONOUS,
            .severity = SEVERITY_WARNING,
            .title = g_strdup_printf(_("the use of %s counts on a warp moving in step"), element),
            .detail =
                g_strdup_printf(_("Only volatile stands between the two when %s and %s. Cards "
                                  "since 2017 do not promise that a warp’s threads keep in step."),
                                first, second),
            .fix = g_strdup(
                _("Call __syncwarp() between each read and write, or use __shfl_down_sync.")),
        };
    return (Finding){
        .kind = FINDING_RACE,
        .title = g_strdup_printf(_("two threads race on %s"), element),
        .detail = g_strdup_printf(_("Nothing says which comes first when %s and %s. The result "
                                    "can depend on that, and may be right by luck."),
                                  first, second),
        .fix = g_strdup(advise_on_race(race, lines)),
    };
}

static gboolean is_same_array(const JournalAccess *one, const JournalAccess *other)
{
    return one->kind == other->kind && one->allocation == other->allocation &&
           g_str_equal(one->name, other->name);
}

/* One missing barrier makes many pairs of lines race, and so does a missing guard, which an overrun
 * has already shown. Each is one finding. */
static gboolean is_known(const Evidence *evidence, const JournalHazard *race)
{
    for (guint i = 0; i < evidence->records->len; i++) {
        const JournalRecord *record = evidence->records->pdata[i];
        if (&record->hazard == race && race->kind == PTX_RACE)
            return FALSE;
        if (record->kind == JOURNAL_STRAY && record->stray.launch == race->launch &&
            record->stray.access.is_write && is_same_array(&record->stray.access, &race->access))
            return TRUE;
        if (record->kind == JOURNAL_HAZARD &&
            hazard_is_race_on(&record->hazard, race->launch, &race->access))
            return TRUE;
    }
    return FALSE;
}

gboolean hazard_is_race_on(const JournalHazard *hazard, guint64 launch, const JournalAccess *access)
{
    return hazard->kind == PTX_RACE && (launch == 0 || hazard->launch == launch) &&
           is_same_array(&hazard->access, access);
}

static void mention_other(const Evidence *evidence, Finding *finding, const JournalHazard *hazard,
                          const char *words)
{
    SourceLine other = evidence_locate_thread(evidence, &hazard->other, hazard->launch);
    finding_add_place(finding, other.file, other.line, words);
}

static RaceLines relate_lines(const Evidence *evidence, SourceLine here, SourceLine there)
{
    if (g_strcmp0(here.file, there.file) != 0)
        return ON_TWO_LINES;
    const TreeFile *file = evidence_find_file(evidence, here.file);
    g_autoptr(Syntax) syntax = file ? syntax_new(file->copy) : NULL;
    if (syntax && extreme_find(syntax, here.line, there.line, &(Extreme){0}))
        return KEEPING_AN_EXTREME;
    const Statement *statement = syntax ? syntax_find_at_line(syntax, here.line, NULL) : NULL;
    const Statement *other = syntax ? syntax_find_at_line(syntax, there.line, NULL) : NULL;
    const Statement *branch = statement ? syntax_find_one_warps_branch(syntax, statement) : NULL;
    if (branch && other && branch == syntax_find_one_warps_branch(syntax, other))
        return IN_ONE_WARPS_BRANCH;
    if (here.line != there.line)
        return ON_TWO_LINES;
    return statement && statement_find_around(statement, STATEMENT_LOOP) ? ON_ONE_LINE_OF_A_LOOP
                                                                         : ON_ONE_LINE;
}

void find_in_race(const Evidence *evidence, const JournalHazard *race)
{
    if (is_known(evidence, race) || (race->kind == PTX_WARP_IN_STEP &&
                                     findings_have(evidence->findings, FINDING_WARP_SYNCHRONOUS)))
        return;
    SourceLine here = evidence_locate_thread(evidence, &race->place, race->launch);
    SourceLine there = evidence_locate_thread(evidence, &race->other, race->launch);
    g_autofree char *element = access_name_element(evidence, &race->access);
    g_autofree char *use = word_use(race->other_use, &race->other);
    g_autofree char *words = g_strdup_printf(C_("sentence", "%s."), use);
    Finding finding = describe_race(race, element, relate_lines(evidence, here, there));
    mention_other(evidence, &finding, race, words);
    finding_set_array(evidence, &finding, &race->access);
    finding_file_for_thread(evidence, finding, &race->place, race->launch);
}

static Finding describe_broken_rule(const JournalHazard *hazard)
{
    g_autofree char *thread = thread_describe(&hazard->place),
                    *other = thread_describe(&hazard->other);
    switch (hazard->kind) {
    case PTX_BARRIER_SPLIT:
        return (Finding){
            .kind = FINDING_DIVERGENT_BARRIER,
            .title = g_strdup(_("the threads of a block wait at different barriers")),
            .detail = g_strdup_printf(_("Every thread must reach the same __syncthreads(). But %s "
                                        "waits at this one while %s waits at another."),
                                      thread, other),
            .fix = g_strdup(
                _("Move __syncthreads() out of any branch or loop that only some threads take.")),
        };
    case PTX_BARRIER_LEFT:
        return (Finding){
            .kind = FINDING_DIVERGENT_BARRIER,
            .severity = SEVERITY_WARNING,
            .title = g_strdup(_("some threads of a block never reach this barrier")),
            .detail =
                g_strdup_printf(_("It is passed without %s, which has ended. Today’s cards "
                                  "allow that, but whatever that thread should have done before "
                                  "the barrier is left undone."),
                                other),
            .fix = g_strdup(_(
                "Let every thread reach __syncthreads(), and put only the work inside the test.")),
        };
    case PTX_OUTSIDE_OWN_MASK:
        return (Finding){
            .kind = FINDING_BAD_MASK,
            .title = g_strdup(_("a thread makes a _sync call whose mask leaves it out")),
            .detail = g_strdup_printf(
                _("The mask must name every lane that makes the call, and it does not name %s."),
                thread),
            .fix =
                g_strdup(_("Widen the mask, or let only the lanes that it names make the call.")),
        };
    default:
        return (Finding){
            .kind = FINDING_DIVISION_BY_ZERO,
            .title = g_strdup(_("a kernel divides a whole number by zero")),
            .detail = g_strdup_printf(
                _("The first to do so is %s. A card does not stop, and the result means nothing."),
                thread),
            .fix = g_strdup(_("Test the divisor first.")),
        };
    }
}

/* Whether the threads that missed the barrier went round it: it is within a branch or a loop, and
 * no function on the way there has a return for them to have left by. */
static gboolean is_skipped(const Evidence *evidence, const JournalPlace *barrier)
{
    gboolean is_nested = FALSE;
    for (guint i = 0; i < JOURNAL_PLACE_LINES; i++) {
        SourceLine where = kernel_line_find(evidence->compilation->tree, &barrier->lines[i], 1);
        const TreeFile *file = evidence_find_file(evidence, where.file);
        g_autoptr(Syntax) syntax = file ? syntax_new(file->copy) : NULL;
        const Statement *statement = syntax ? syntax_find_at_line(syntax, where.line, NULL) : NULL;
        if (!statement)
            continue;
        const Statement *body = statement_get_body(statement);
        if (syntax_find(syntax, body->first, body->last, "return ;") >= 0)
            return FALSE;
        is_nested |= statement->parent != body;
    }
    return is_nested;
}

static Finding describe_skipped_barrier(const JournalHazard *hazard)
{
    g_autofree char *thread = thread_describe(&hazard->place),
                    *other = thread_describe(&hazard->other);
    return (Finding){
        .kind = FINDING_DIVERGENT_BARRIER,
        .title = g_strdup(_("only some threads of a block reach this barrier")),
        .detail =
            g_strdup_printf(_("It is in a branch or a loop that %s takes and %s does not. CUDA "
                              "does not allow that, though a card often lets it pass."),
                            thread, other),
        .fix = g_strdup(
            _("Move __syncthreads() out of any branch or loop that only some threads take.")),
    };
}

void find_in_broken_rule(const Evidence *evidence, const JournalHazard *hazard)
{
    Finding finding = hazard->kind == PTX_BARRIER_LEFT && is_skipped(evidence, &hazard->place)
                          ? describe_skipped_barrier(hazard)
                          : describe_broken_rule(hazard);
    if (hazard->kind == PTX_BARRIER_SPLIT)
        mention_other(evidence, &finding, hazard, _("the other barrier."));
    finding_file_for_thread(evidence, finding, &hazard->place, hazard->launch);
}
