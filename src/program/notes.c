/* Says what a verdict rests on: what was looked for, in which blocks, on what, and how confined. */
#include "program/verdict.h"

#include <glib/gi18n.h>

/* Every sentence about what is checked in kernels is made from this list. */
static const struct {
    const char *faults;
    gboolean is_checked;
} checks[] = {
    {.faults = N_("accesses outside global and shared arrays"), .is_checked = TRUE},
    {.faults = N_("illegal and misaligned addresses"), .is_checked = TRUE},
    {.faults = N_("deadlocks"), .is_checked = TRUE},
    {.faults = N_("failed assertions"), .is_checked = TRUE},
    {.faults = N_("races within a launch"), .is_checked = TRUE},
    {.faults = N_("unset values"), .is_checked = TRUE},
    {.faults = N_("races between streams")},
    {.faults = N_("overruns of local and host arrays")},
};

/* "a, b and c"; NULL if there are none. */
static char *list_checks(gboolean is_checked)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++)
        if (checks[i].is_checked == is_checked)
            g_ptr_array_add(names, (gpointer)_(checks[i].faults));
    if (names->len < 2)
        return g_strdup(names->pdata[0]);
    const char *last = g_ptr_array_steal_index(names, names->len - 1);
    g_autofree char *others = g_strjoinv(", ", (char **)names->pdata);
    return g_strdup_printf(C_("list", "%s and %s"), others, last);
}

/* "all 12 blocks of 3 launches", "4 of the 12 blocks of 3 launches". */
static char *describe_blocks(const JournalStatus *status, guint64 some)
{
    g_autofree char *count = text_count(status->launches);
    g_autofree char *launches =
        g_strdup_printf(ngettext("%s launch", "%s launches", status->launches), count);
    g_autofree char *part = text_count(some), *all = text_count(status->blocks);
    if (some < status->blocks)
        return g_strdup_printf(_("%s of the %s blocks of %s"), part, all, launches);
    if (status->blocks == 1)
        return g_strdup(_("the one block that was launched"));
    return g_strdup_printf(_("all %s blocks of %s"), all, launches);
}

char *program_describe_coverage(const ProgramRun *run)
{
    const JournalStatus *status = &run->status;
    if (status->launches == 0)
        return g_strdup(_("The program reported no failure, and launched no kernel to check."));
    if (status->blocks_checked == 0)
        return g_strdup(_("The program reported no failure, and no fault showed. Its kernels were "
                          "not checked."));
    g_autofree char *blocks = describe_blocks(status, status->blocks_checked);
    g_autofree char *found = g_strdup_printf(
        _("No fault was found in %s, and the program reported no failure."), blocks);
    g_autofree char *unchecked = list_checks(FALSE);
    g_autofree char *left_out =
        unchecked ? g_strdup_printf(_("Not checked: %s."), unchecked) : NULL;
    return g_strjoin(" ", found, left_out, NULL);
}

#define NOTE(run, ...) g_ptr_array_add((run)->result->notes, g_strdup_printf(__VA_ARGS__))

static gboolean has_passed_over_a_lack(const ProgramRun *run)
{
    for (guint i = 0; i < run->records->len; i++)
        if (((const JournalRecord *)run->records->pdata[i])->kind == JOURNAL_LACK)
            return TRUE;
    return FALSE;
}

static void note_checks(const ProgramRun *run)
{
    const JournalStatus *status = &run->status;
    if (run->compilation->settings.runtime == JOURNAL_RUNTIME_NVIDIA) {
        NOTE(run, "%s",
             _("It needs what Lockstep’s runtime lacks, so it was linked against NVIDIA’s. Only "
               "the errors that CUDA itself gave are known."));
        return;
    }
    if (status->blocks_checked > 0) {
        g_autofree char *blocks = describe_blocks(status, status->blocks_checked);
        g_autofree char *checked = list_checks(TRUE), *unchecked = list_checks(FALSE);
        NOTE(run, _("Lockstep watched every CUDA call for errors, and checked %s for %s."), blocks,
             checked);
        if (unchecked && run->result->verdict != VERDICT_CLEAN)
            NOTE(run, _("Not checked: %s."), unchecked);
    }
    if (status->blocks_checked >= status->blocks || run->result->ending != PROGRAM_ENDED)
        return;
    if (run->inputs->check == JOURNAL_CHECK_NONE)
        NOTE(run, "%s", _("CUDA calls were watched for errors. Checking blocks was switched off."));
    else if (!run->compilation->debug_ptx)
        NOTE(run, "%s", _("No block was checked, since the program does not compile with -G."));
    else if (run->inputs->check == JOURNAL_CHECK_AUTO && !has_passed_over_a_lack(run) &&
             !findings_first_fault(run->result->findings))
        NOTE(run, "%s",
             _("Some blocks ran without being checked. Checking all (--check all) takes longer."));
}

static void note_device(const ProgramRun *run)
{
    const JournalStatus *status = &run->status;
    if (!program_run_is_on_card(run)) {
        NOTE(run, "%s",
             _("It ran on the emulated GPU, so any times that it prints are not a card’s."));
        return;
    }
    NOTE(run, _("It ran on %s."), run->result->device->name);
    if (status->blocks_compared == 0)
        return;
    g_autofree char *blocks = describe_blocks(status, status->blocks_compared);
    g_autofree char *differing = text_count(status->launches_differing);
    if (status->launches_differing == 0)
        NOTE(run, _("The emulator also ran %s, and left the same bytes as the card."), blocks);
    else
        NOTE(run,
             ngettext("The emulator also ran %s, and differed from the card in %s launch.",
                      "The emulator also ran %s, and differed from the card in %s launches.",
                      status->launches_differing),
             blocks, differing);
}

static void note_substitutes(const ProgramRun *run)
{
    for (guint i = 0; i < run->records->len; i++) {
        const JournalRecord *record = run->records->pdata[i];
        if (record->kind == JOURNAL_STAND_IN)
            NOTE(run,
                 _("%s was computed by OpenBLAS on the CPU, so its last bits and its time are "
                   "not cuBLAS’s."),
                 record->stand_in.call);
        if (record->kind == JOURNAL_LACK && record->lack.is_passed_over && run->result->has_verdict)
            NOTE(run,
                 _("The emulator does not have %s, so the code that needs it was not checked."),
                 record->lack.what);
    }
    if (run->status.has_forgotten_accesses)
        NOTE(run, "%s",
             _("There was more than the checks can remember, so a race between distant blocks or "
               "an unset value may have been missed."));
    if (run->status.records_dropped > 0)
        NOTE(run, "%s", _("The record of the run filled up, so later faults may be missing."));
    if (run->inputs->expected && run->result->has_status &&
        !findings_have(run->result->findings, FINDING_UNEXPECTED_OUTPUT))
        NOTE(run, "%s", _("Its output is what was expected."));
}

static void note_confinement(const ProgramRun *run)
{
    const Workplace *workplace = run->workplace;
    if (!workplace->confinement) {
        NOTE(run, "%s", _("It was not confined, as you asked."));
        return;
    }
    g_autofree char *folder = g_filename_display_name(workplace->folder);
    if (!(run->outcome.gaps & (GAP_FILES | GAP_NETWORK)))
        NOTE(run, _("It was confined to %s, with no network."), folder);
    if (workplace->is_set_aside && run->has_left_files)
        NOTE(run, _("The files that it wrote are in %s."), folder);
    if (workplace->is_set_aside && run->result->verdict != VERDICT_CLEAN)
        NOTE(run, "%s",
             _("The folder above that holds your other files, so of those it could read "
               "only what its arguments name. If it needs more, put the program and its "
               "data in a folder of their own."));
    g_ptr_array_extend_and_steal(run->result->notes, confinement_describe_gaps(run->outcome.gaps));
}

void program_add_notes(const ProgramRun *run)
{
    note_checks(run);
    note_device(run);
    note_substitutes(run);
    note_confinement(run);
}
