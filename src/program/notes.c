/* Says what a verdict rests on: what was looked for, in which blocks, on what, and how confined. */
#include "program/verdict.h"

#include "program/self-check.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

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

/* What was looked for in the blocks that had no trial. NULL if there are none. */
static char *describe_other_blocks(const JournalStatus *status)
{
    if (status->blocks_checked >= status->blocks)
        return NULL;
    guint64 others = status->blocks - status->blocks_checked;
    if (status->with_shared_bounds == others)
        return g_strdup(_("In the others, only the bounds of global and shared arrays were "
                          "checked."));
    if (status->with_global_bounds == others)
        return g_strdup(_("In the others, only the bounds of global arrays were checked."));
    if (status->with_global_bounds == 0)
        return g_strdup(_("In the others, only the card’s own errors would show."));
    g_autofree char *count = text_count(others - status->with_global_bounds);
    return g_strdup_printf(_("In the others, only the bounds of global arrays were checked, and in "
                             "%s not even those."),
                           count);
}

char *program_describe_coverage(const ProgramRun *run)
{
    const JournalStatus *status = &run->evidence.status;
    if (status->launches == 0)
        return g_strdup(_("The program reported no failure, and launched no kernel to check."));
    if (status->blocks_checked == 0 && status->with_global_bounds == status->blocks)
        return g_strdup(_("The program reported no failure, and stayed within its global arrays. "
                          "Its kernels were otherwise not checked."));
    if (status->blocks_checked == 0)
        return g_strdup(_("The program reported no failure, and no fault showed. Its kernels were "
                          "not checked."));
    g_autofree char *blocks = describe_blocks(status, status->blocks_checked);
    g_autofree char *found = g_strdup_printf(
        _("No fault was found in %s, and the program reported no failure."), blocks);
    g_autofree char *others = describe_other_blocks(status);
    return g_strjoin(" ", found, others, NULL);
}

#define NOTE(run, ...) g_ptr_array_add((run)->result->notes, g_strdup_printf(__VA_ARGS__))

static gboolean has_passed_over_a_lack(const ProgramRun *run)
{
    for (guint i = 0; i < run->evidence.records->len; i++)
        if (((const JournalRecord *)run->evidence.records->pdata[i])->kind == JOURNAL_LACK)
            return TRUE;
    return FALSE;
}

static gboolean has_failed_launch(const ProgramResult *result)
{
    for (guint i = 0; i < result->events->len; i++)
        if (((const ProgramEvent *)result->events->pdata[i])->has_failed)
            return TRUE;
    return FALSE;
}

static void note_checks(const ProgramRun *run)
{
    const JournalStatus *status = &run->evidence.status;
    if (run->compilation->settings.runtime == JOURNAL_RUNTIME_NVIDIA) {
        NOTE(run, "%s",
             _("It needs what Lockstep’s runtime lacks, so it was linked against NVIDIA’s. Only "
               "the errors that CUDA itself gave are known."));
        return;
    }
    if (status->blocks_checked > 0) {
        g_autofree char *blocks = describe_blocks(status, status->blocks_checked);
        NOTE(run,
             _("Lockstep watched every CUDA call, and checked %s for accesses outside arrays, bad "
               "addresses, races, unset values, barriers, division by zero and NaNs."),
             blocks);
        g_autofree char *others = describe_other_blocks(status);
        if (others && run->result->verdict != VERDICT_CLEAN &&
            run->result->ending == PROGRAM_ENDED && !has_failed_launch(run->result))
            NOTE(run, "%s", others);
        if (run->compilation->checks_host)
            NOTE(run, "%s",
                 _("On the host it checked arrays, copies, waits, streams, timers and formats."));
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
    const JournalStatus *status = &run->evidence.status;
    if (!program_run_is_on_card(run)) {
        NOTE(run, "%s",
             _("It ran on the emulated GPU, so any times that it prints are not a card’s."));
        char *model = compilation_describe_model(run->compilation);
        if (model)
            g_ptr_array_add(run->result->notes, model);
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

static void note_guess(const ProgramRun *run, const JournalGuess *guess)
{
    SourceLine where = evidence_locate_thread(&run->evidence, &guess->place, guess->launch);
    const JournalLaunch *launch = evidence_find_launch(&run->evidence, guess->launch);
    if (!launch || !where.file)
        return;
    NOTE(run,
         _("The emulator had to guess how a card works out the product and the sum on line %u of "
           "%s, so the last bits of %s may not be a card’s."),
         where.line, where.file, launch->kernel);
}

static void note_substitutes(const ProgramRun *run)
{
    for (guint i = 0; i < run->evidence.records->len; i++) {
        const JournalRecord *record = run->evidence.records->pdata[i];
        if (record->kind == JOURNAL_GUESS)
            note_guess(run, &record->guess);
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
    if (run->evidence.status.has_forgotten_accesses)
        NOTE(run, "%s",
             _("There was more than the checks can remember, so a race between distant blocks or "
               "launches, an unset value or a NaN may have been missed."));
    if (run->evidence.status.records_dropped > 0)
        NOTE(run, "%s", _("The record of the run filled up, so later faults may be missing."));
    if (run->inputs->expected && run->result->has_status &&
        !findings_have(run->result->findings, FINDING_UNEXPECTED_OUTPUT))
        NOTE(run, "%s", _("Its output is what was expected."));
}

/* Reports are posted in public, and the home folder's path has the user's name in it. */
static char *name_folder(const char *path)
{
    g_autoptr(GFile) home = g_file_new_for_path(g_get_home_dir());
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    g_autofree char *within = g_file_get_relative_path(home, folder);
    g_autofree char *shorter = within ? g_build_filename("~", within, NULL) : NULL;
    return g_filename_display_name(shorter ? shorter : path);
}

static void note_confinement(const ProgramRun *run)
{
    const Workplace *workplace = run->workplace;
    if (!workplace->confinement) {
        NOTE(run, "%s", _("It was not confined, as you asked."));
        return;
    }
    g_autofree char *folder = name_folder(workplace->folder);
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

static void note_unchecked_answer(const ProgramRun *run)
{
    const ProgramResult *result = run->result;
    Span output = span_of_string(result->output);
    if (result->has_verdict && result->verdict == VERDICT_CLEAN && result->launch_count > 0 &&
        output.length > 0 && !run->inputs->expected && !result->prints_pairs &&
        !output_tells_of_success(output))
        NOTE(run, "%s",
             _("Lockstep cannot know which answer you meant. To have it compared, work it out on "
               "the CPU too, and print both as “cpu … gpu …”."));
}

void program_add_notes(const ProgramRun *run)
{
    note_checks(run);
    note_unchecked_answer(run);
    note_device(run);
    note_substitutes(run);
    note_confinement(run);
    if (run->result->was_too_slow_to_fix)
        NOTE(run, "%s",
             _("No fix was tried, since the program took more than a sixth of the time limit."));
}
