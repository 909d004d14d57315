/* The experiment here fills a buffer with nonsense, and then makes a plain run as a control. Only a
 * change in something on which the first run and the control agree is put down to the nonsense. */
#include "program/rerun/rerun.h"

#include "device/child/scratch.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* Of the time limit: what another run may take. */
#define RERUN_SHARE 0.5

gboolean rerun_is_quick(const ProgramRun *first)
{
    return first->result->run_seconds <= RERUN_QUICK_SHARE * first->limits.seconds;
}

gboolean rerun_prepare_in_full(const ProgramRun *first, Rerun *rerun)
{
    *rerun = (Rerun){0};
    if (first->inputs->is_run_once || first->result->ending != PROGRAM_ENDED)
        return FALSE;
    rerun->scratch = scratch_folder_new((ScratchRequest){
        .folder = first->workplace->folder,
        .changed_since = first->started_at,
        .may_link = first->workplace->confinement && !(first->outcome.gaps & ~GAP_SIGNALS),
    });
    if (!rerun->scratch)
        return FALSE;
    ProgramInputs *inputs = &rerun->inputs;
    *inputs = program_inputs_copy(first->inputs);
    inputs->scratch_folder = g_strdup(rerun->scratch);
    inputs->is_run_once = TRUE;
    inputs->is_unconfined = inputs->keeps_buffers = FALSE;
    if (first->piped_input) {
        g_free(inputs->input);
        inputs->input = g_strdup(first->piped_input);
    }
    /* What came from the keyboard is gone. */
    inputs->inherits_input =
        first->input_start >= 0 && lseek(STDIN_FILENO, first->input_start, SEEK_SET) >= 0;
    return TRUE;
}

gboolean rerun_prepare(const ProgramRun *first, Rerun *rerun)
{
    *rerun = (Rerun){0};
    if (!rerun_is_quick(first) || !rerun_prepare_in_full(first, rerun))
        return FALSE;
    rerun->inputs.seconds = RERUN_SHARE * first->limits.seconds;
    return TRUE;
}

void rerun_set_text(Rerun *rerun, const char *name, const char *text)
{
    Source *source = &rerun->inputs.source;
    for (guint i = 0; i < source->files->len; i++) {
        SourceFile *file = source->files->pdata[i];
        if (!g_str_equal(file->path, name))
            continue;
        g_free(file->text);
        file->text = g_strdup(text);
        return;
    }
    source_add_file(source, name, text);
}

void rerun_clear(Rerun *rerun)
{
    program_inputs_clear(&rerun->inputs);
    g_clear_pointer(&rerun->scratch, temporary_folder_free);
}

/* NULL if it could not be made, or did not do the first run's work. */
static ProgramResult *run_with_poison(const ProgramRun *first, Rerun *rerun, guint64 ordinal)
{
    if (!rerun_prepare(first, rerun))
        return NULL;
    rerun->inputs.check = JOURNAL_CHECK_NONE;
    rerun->inputs.poisoned_allocation = ordinal;
    g_autoptr(ProgramResult) result = program_result_new(first->result->device);
    g_auto(ProgramRun) run = {.inputs = &rerun->inputs,
                              .compilation = first->compilation,
                              .progress = first->progress,
                              .result = result};
    progress_phase(first->progress, _("Running it again, as an experiment"), 1, 1);
    gboolean has_ended = program_run_perform(&run, NULL) && (run.outcome.ending == CHILD_EXITED ||
                                                             run.outcome.ending == CHILD_SIGNALLED);
    return has_ended && result->launch_count > 0 ? g_steal_pointer(&result) : NULL;
}

static gboolean ends_alike(const ProgramResult *one, const ProgramResult *other)
{
    return one->has_status == other->has_status && one->status == other->status;
}

/* Coarse times agree twice and then differ, by chance. */
static gboolean may_tell_time(Span line)
{
    g_autofree char *text = g_utf8_make_valid(line.start, (gssize)line.length);
    return g_regex_match_simple("time|elapsed|took|speed|flop|/s|sec|cycle|[\\d\\s(][mµun]?s\\b",
                                text, G_REGEX_CASELESS, 0);
}

static gboolean only_poison_differs(const GString *first, const GString *control,
                                    const GString *poisoned)
{
    Lines lines[] = {lines_of(span_of_string(first)), lines_of(span_of_string(control)),
                     lines_of(span_of_string(poisoned))};
    for (Span own, again, spoilt; lines_next(&lines[0], &own) && lines_next(&lines[1], &again);) {
        if (!lines_next(&lines[2], &spoilt))
            return spans_are_same(own, again);
        if (spans_are_same(own, again) && !spans_are_same(own, spoilt) && !may_tell_time(own))
            return TRUE;
    }
    Span more;
    return g_string_equal(first, control) && lines_next(&lines[2], &more);
}

static gboolean a_file_differs(const char *first, const char *control, const char *poisoned)
{
    g_auto(GStrv) names = scratch_list_own_files(poisoned);
    for (char **name = names; *name; name++)
        if (scratch_files_match(*name, first, control) &&
            !scratch_files_match(*name, first, poisoned))
            return TRUE;
    return FALSE;
}

gboolean rerun_depends_on_unset(const ProgramRun *first, guint64 ordinal)
{
    g_auto(Rerun) experiment = {0}, check = {0};
    const ProgramResult *own = first->result;
    g_autoptr(ProgramResult) poisoned = run_with_poison(first, &experiment, ordinal);
    g_autoptr(ProgramResult) control = poisoned ? run_with_poison(first, &check, 0) : NULL;
    if (!control || !ends_alike(own, control) || control->launch_count != own->launch_count)
        return FALSE;
    return !ends_alike(own, poisoned) ||
           only_poison_differs(own->output, control->output, poisoned->output) ||
           only_poison_differs(own->errors, control->errors, poisoned->errors) ||
           a_file_differs(first->workplace->folder, check.scratch, experiment.scratch);
}
