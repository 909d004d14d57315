/* Chooses the verdict. Only a fault makes it wrong, and only an experiment makes it rounding. A
 * failure that nothing explains is undecided. */
#include "program/verdict.h"

#include "program/findings/findings.h"

#include <glib/gi18n.h>

const char *program_file_to_name(const ProgramResult *result, const char *file)
{
    return result->sources->len > 1 ? file : NULL;
}

static char *locate_message(const ProgramResult *result, const SourceMessage *message)
{
    g_autofree char *first_line = g_strndup(message->text, strcspn(message->text, "\n"));
    return message->line ? finding_locate(program_file_to_name(result, message->file),
                                          message->line, first_line)
                         : g_steal_pointer(&first_line);
}

static char *locate_finding(const ProgramResult *result, const Finding *finding)
{
    return finding_locate(program_file_to_name(result, finding->file), finding->line,
                          finding->title);
}

static void judge_lack(ProgramResult *result)
{
    g_autofree char *lack = locate_message(result, messages_first(result->messages, MESSAGE_LACK));
    result->sentence =
        g_strdup_printf(_("%s That is Lockstep’s limit, and no mistake in the program."), lack);
}

void program_judge_unbuilt(ProgramResult *result)
{
    /* Errors beside a lack mostly follow from it. */
    if (messages_first(result->messages, MESSAGE_LACK)) {
        result->ending = PROGRAM_UNSUPPORTED;
        judge_lack(result);
        return;
    }
    g_autofree char *first =
        locate_message(result, messages_first(result->messages, MESSAGE_ERROR));
    result->ending = PROGRAM_NOT_COMPILED;
    result->sentence = result->device->model
                           ? g_strdup_printf(_("The program does not compile for the %s. %s"),
                                             result->device->model->name, first)
                           : g_strdup_printf(_("The program does not compile. %s"), first);
}

static guint count_findings(const ProgramResult *result, FindingSeverity severity)
{
    guint count = 0;
    for (guint i = 0; i < result->findings->len; i++)
        count += ((const Finding *)result->findings->pdata[i])->severity == severity;
    return count;
}

static char *word_faults(const ProgramResult *result)
{
    g_autofree char *first = locate_finding(result, findings_first_fault(result->findings));
    guint more = count_findings(result, SEVERITY_FAULT) - 1;
    if (more == 0)
        return g_strdup_printf(C_("verdict", "%s."), first);
    return g_strdup_printf(
        ngettext("%s. There is %u more fault.", "%s. There are %u more faults.", more), first,
        more);
}

static const Finding *find_warning(const ProgramResult *result, FindingKind kind)
{
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        if (finding->kind == kind && finding->severity == SEVERITY_WARNING)
            return finding;
    }
    return NULL;
}

/* The warning that keeps a run with no fault from being clean, or NULL. */
static const Finding *find_doubt(const ProgramResult *result)
{
    static const FindingKind doubts[] = {
        FINDING_TIMEOUT,          FINDING_PAST_LIMIT,        FINDING_CRASH,
        FINDING_REPORTED_FAILURE, FINDING_UNEXPECTED_OUTPUT, FINDING_CARD_DIFFERS};
    const Finding *doubt = NULL;
    for (gsize kind = 0; kind < G_N_ELEMENTS(doubts) && !doubt; kind++)
        doubt = find_warning(result, doubts[kind]);
    return doubt;
}

static char *word_doubt(const ProgramResult *result, const Finding *doubt)
{
    g_autofree char *heading = locate_finding(result, doubt);
    if (result->ending == PROGRAM_STOPPED)
        return g_strdup_printf(_("%s, so it was stopped."), heading);
    const ProgramFix *cure =
        program_has_failed(result) && result->fix && result->fix->verdict == VERDICT_CLEAN
            ? result->fix
            : NULL;
    const Finding *hint = cure && finding_is_hint(cure->finding)
                              ? cure->finding
                              : findings_first_hint(result->findings);
    g_autofree char *unexplained =
        hint ? g_strdup_printf(_("%s. No rule was broken, but %s."), heading, hint->title)
             : g_strdup_printf(_("%s, and the checks found no fault that would explain it."),
                               heading);
    const Rounding *rounding = result->rounding;
    const char *next = cure ? _("With the likely fix, a copy of the program no longer fails.")
                       : rounding_is_undecided(rounding) ? rounding->sentence
                                                         : NULL;
    return g_strjoin(" ", unexplained, next, NULL);
}

/* A study speaks only to the program's own check, and to --expect. */
static gboolean is_settled_by_study(const ProgramResult *result, const Finding *doubt)
{
    const Rounding *rounding = result->rounding;
    if (!rounding || !rounding->has_verdict)
        return FALSE;
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        if (finding->severity == SEVERITY_WARNING &&
            (finding->kind == FINDING_CARD_DIFFERS || finding->kind == FINDING_CRASH))
            return FALSE;
    }
    return !doubt || rounding->verdict != VERDICT_UNDECIDED;
}

/* A slip has no line of its own, but a hint may point to it. NULL if there is none. */
static char *word_hint(const ProgramResult *result)
{
    const Finding *hint = findings_first_hint(result->findings);
    g_autofree char *heading = hint ? locate_finding(result, hint) : NULL;
    return hint ? g_strdup_printf(C_("verdict", "%s."), heading) : NULL;
}

static char *word_study(const ProgramResult *result)
{
    g_autofree char *hint = result->rounding->verdict == VERDICT_WRONG ? word_hint(result) : NULL;
    return g_strjoin(" ", result->rounding->sentence, hint, NULL);
}

static char *word_card_failure(const ProgramResult *result)
{
    const Finding *last = NULL;
    for (guint i = 0; i < result->findings->len; i++)
        if (((const Finding *)result->findings->pdata[i])->kind == FINDING_CALL_FAILED)
            last = result->findings->pdata[i];
    g_autofree char *heading = locate_finding(result, last);
    return g_strdup_printf(_("%s. That says nothing about the program."), heading);
}

static char *word_clean(const ProgramRun *run)
{
    g_autofree char *coverage = program_describe_coverage(run);
    const Finding *differing = find_warning(run->result, FINDING_SIDES_DIFFER);
    if (differing) {
        g_autofree char *heading = finding_heading(differing), *hint = word_hint(run->result);
        g_autofree char *first = g_strdup_printf(C_("verdict", "%s."), heading);
        return g_strjoin(" ", first, coverage, hint, NULL);
    }
    if (run->result->suspicion) {
        g_autofree char *hint = word_hint(run->result);
        return g_strjoin(" ", hint, _("So the answer may be wrong, though no rule was broken."),
                         coverage, NULL);
    }
    guint warnings = count_findings(run->result, SEVERITY_WARNING);
    g_autofree char *warned = g_strdup_printf(
        ngettext("There is %u warning.", "There are %u warnings.", warnings), warnings);
    return g_strjoin(" ", coverage, warnings ? warned : NULL, NULL);
}

static void decide(ProgramResult *result, Verdict verdict, char *sentence)
{
    result->has_verdict = TRUE;
    result->verdict = verdict;
    result->sentence = sentence;
}

void program_judge(const ProgramRun *run)
{
    ProgramResult *result = run->result;
    const Finding *doubt = find_doubt(result);
    if (result->ending == PROGRAM_CARD_FAILED)
        result->sentence = word_card_failure(result);
    else if (is_settled_by_study(result, doubt))
        decide(result, result->rounding->verdict, word_study(result));
    else if (findings_first_fault(result->findings))
        decide(result, VERDICT_WRONG, word_faults(result));
    else if (result->ending == PROGRAM_UNSUPPORTED)
        judge_lack(result);
    else if (journal_reader_is_damaged(run->evidence.journal))
        decide(result, VERDICT_UNDECIDED,
               g_strdup(_("The program wrote over Lockstep’s record of its run, so what it did is "
                          "not known. Look for a stray pointer in the host code.")));
    else if (doubt)
        decide(result, VERDICT_UNDECIDED, word_doubt(result, doubt));
    else
        decide(result, VERDICT_CLEAN, word_clean(run));
}
