/* A fix works if its finding goes, nothing new appears, and the copy did no less work. */
#include "program/fixes/fixes.h"

#include "program/fixes/proposal.h"
#include "program/rerun/rerun.h"

#include <glib/gi18n.h>

#define MOST_TRIES 3

static void propose(const Proposing *proposing)
{
    switch (proposing->finding->kind) {
    case FINDING_RACE:
        propose_warp_steps(proposing);
        propose_atomic(proposing);
        propose_atomic_extreme(proposing);
        propose_barriers(proposing);
        break;
    case FINDING_OUT_OF_BOUNDS_READ:
    case FINDING_OUT_OF_BOUNDS_WRITE:
        propose_guards(proposing);
        break;
    case FINDING_UNSET_VALUE:
        propose_zero(proposing);
        break;
    case FINDING_NEVER_WRITTEN:
    case FINDING_NEVER_READ:
        propose_more_blocks(proposing);
        break;
    case FINDING_SHARED_NEVER_USED:
    case FINDING_WRONG_RESULT:
    case FINDING_SIDES_DIFFER:
        propose_last_halving(proposing);
        break;
    case FINDING_NOT_RESET:
        propose_reset(proposing);
        break;
    case FINDING_NOT_WAITED_FOR:
        propose_wait(proposing);
        break;
    default:
        break;
    }
}

/* Lines move, so findings are told apart by their kind and their array. */
static guint count_like(const GPtrArray *findings, const Finding *model)
{
    guint count = 0;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        count += finding->kind == model->kind && finding->severity <= model->severity &&
                 g_strcmp0(finding->array, model->array) == 0;
    }
    return count;
}

static guint64 count_checked(const ProgramResult *result)
{
    guint64 blocks = 0;
    for (guint i = 0; i < result->events->len; i++)
        blocks += ((const ProgramEvent *)result->events->pdata[i])->blocks_checked;
    return blocks;
}

/* Differing answers, and the hints that come with them, are not looked for while there is a fault.
 */
static gboolean was_hidden_by_fault(const ProgramResult *after, const Finding *finding)
{
    return findings_have(after->findings, FINDING_SIDES_DIFFER) &&
           (finding->kind == FINDING_SIDES_DIFFER || finding_is_hint(finding));
}

static gboolean is_about_answer(const Finding *finding)
{
    return finding->kind == FINDING_WRONG_RESULT || finding->kind == FINDING_SIDES_DIFFER;
}

static gboolean shows_wrong_answer(const ProgramResult *result)
{
    return program_has_failed(result) || findings_have(result->findings, FINDING_SIDES_DIFFER);
}

static gboolean is_cure(const ProgramResult *before, const Finding *fault,
                        const ProgramResult *after)
{
    /* A fix takes a few instructions, and so some of the blocks that the budget pays for. */
    if (after->ending != PROGRAM_ENDED || after->launch_count == 0 ||
        count_checked(after) < count_checked(before) - count_checked(before) / 4 ||
        count_like(after->findings, fault) > 0)
        return FALSE;
    /* A running total may be meant, and a copy's rounding is not studied. So for these, only the
     * program's own answers can tell. */
    if ((fault->kind == FINDING_NOT_RESET || is_about_answer(fault)) &&
        (!shows_wrong_answer(before) || shows_wrong_answer(after)))
        return FALSE;
    for (guint i = 0; i < after->findings->len; i++) {
        const Finding *finding = after->findings->pdata[i];
        if (finding->severity != SEVERITY_NOTE && finding != after->suspicion &&
            !was_hidden_by_fault(after, finding) &&
            count_like(after->findings, finding) > count_like(before->findings, finding))
            return FALSE;
    }
    return TRUE;
}

static ProgramResult *run_copy(const ProgramRun *run, const char *name, const char *text)
{
    g_auto(Rerun) rerun = {0};
    if (!rerun_prepare(run, &rerun))
        return NULL;
    rerun_set_text(&rerun, name, text);
    rerun.inputs.phase = _("Trying a fix on a copy");
    return program_run(&rerun.inputs, run->result->device, NULL, run->progress, NULL);
}

static const char *word_outcome(const ProgramResult *after)
{
    if (findings_have(after->findings, FINDING_SIDES_DIFFER))
        return _("Lockstep tried that on a copy: this fault went, but the program still prints two "
                 "answers that differ.");
    if (after->verdict == VERDICT_CLEAN)
        return _("Lockstep tried that on a copy, and then found no fault.");
    if (program_has_failed(after))
        return _("Lockstep tried that on a copy: this fault went and nothing new appeared, but the "
                 "program’s own check still fails.");
    return _("Lockstep tried that on a copy: this fault went, and nothing new appeared.");
}

static gboolean try_proposal(const ProgramRun *run, Finding *fault, const TreeFile *file,
                             const Proposal *proposal)
{
    guint line;
    g_autofree char *text = proposal_apply(proposal, file->text, &line);
    g_autoptr(ProgramResult) after = run_copy(run, file->name, text);
    if (!after || !is_cure(run->result, fault, after))
        return FALSE;
    g_free(fault->fix);
    fault->fix = g_strjoin(" ", proposal->words, word_outcome(after), NULL);
    ProgramFix fix = {.finding = fault,
                      .file = g_strdup(file->name),
                      .text = g_steal_pointer(&text),
                      .line = line,
                      .verdict = after->verdict};
    run->result->fix = g_memdup2(&fix, sizeof fix);
    return TRUE;
}

/* Returns how many of the tries are left. A fix that works leaves none. */
static guint try_to_fix(const ProgramRun *run, Finding *fault, guint tries)
{
    const SourceFile *first = run->result->sources->pdata[0];
    const TreeFile *file =
        evidence_find_file(&run->evidence, is_about_answer(fault) ? first->path : fault->file);
    if (!file || !g_utf8_validate(file->text, -1, NULL))
        return tries;
    g_autoptr(Syntax) syntax = syntax_new(file->text);
    g_autoptr(GPtrArray) proposals = proposals_new();
    propose(&(Proposing){.run = run, .finding = fault, .syntax = syntax, .proposals = proposals});
    double slowest = MAX(run->result->compile_seconds, run->result->run_seconds);
    if (proposals->len > 0 && slowest > RERUN_QUICK_SHARE * run->limits.seconds) {
        run->result->was_too_slow_to_fix = fault != run->result->suspicion;
        return 0;
    }
    guint count = MIN(proposals->len, tries);
    for (guint i = 0; i < count; i++)
        if (try_proposal(run, fault, file, proposals->pdata[i]))
            return 0;
    return tries - count;
}

static void try_each(const ProgramRun *run)
{
    const GPtrArray *findings = run->result->findings;
    Finding *fault = (Finding *)findings_first_fault(findings);
    if (fault && fault->kind != FINDING_WRONG_RESULT) {
        try_to_fix(run, fault, MOST_TRIES);
        return;
    }
    /* A wrong result has no line of its own, but any of the hints may have it. */
    guint tries = MOST_TRIES;
    for (guint i = 0; i < findings->len && tries > 0; i++)
        if (finding_is_hint(findings->pdata[i]))
            tries = try_to_fix(run, findings->pdata[i], tries);
    for (guint i = 0; i < findings->len && tries > 0; i++)
        if (is_about_answer(findings->pdata[i]) && shows_wrong_answer(run->result)) {
            try_to_fix(run, findings->pdata[i], tries);
            return;
        }
}

void program_try_fixes(const ProgramRun *run)
{
    ProgramResult *result = run->result;
    if (run->inputs->is_run_once)
        return;
    if (!run->inputs->skips_fixes)
        try_each(run);
    gboolean is_borne_out = (result->fix && result->fix->finding == result->suspicion) ||
                            findings_have(result->findings, FINDING_WRONG_RESULT);
    if (result->suspicion && !is_borne_out)
        g_ptr_array_remove(result->findings, (gpointer)g_steal_pointer(&result->suspicion));
}
