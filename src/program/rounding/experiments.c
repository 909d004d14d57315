/* The reruns of a study: the program as it is, and its changed copies. */
#include "program/rounding/study.h"

#include <glib/gi18n.h>

/* Of a rerun's time limit, what shadows may take when nobody asked for them. */
#define UNASKED_SHARE (1.0 / 3)

static gboolean prepare(const Study *study, Rerun *rerun, JournalStudyKind kind)
{
    const ProgramRun *run = study->run;
    if (!progress_check(run->progress, NULL) ||
        !(run->inputs->studies_rounding ? rerun_prepare_in_full : rerun_prepare)(run, rerun))
        return FALSE;
    rerun->inputs.study.kind = kind;
    return TRUE;
}

static void list_swaps(const StudyTrial *baseline, JournalStudy *settings)
{
    for (guint i = 0, count = 0; i < baseline->results->len && count < JOURNAL_MOST_SWAPS; i++) {
        const TrialResult *result = baseline->results->pdata[i];
        if (result->answer)
            settings->swaps[count++] = result->digest;
    }
}

/* A program may take another path on another model. */
static const Device *emulator_for(const ProgramRun *run)
{
    return program_run_is_on_card(run) ? device_emulator() : run->result->device;
}

static StudyTrial *run_as_written(const Study *study, JournalStudyKind kind, TrialEnding *ending)
{
    const ProgramRun *run = study->run;
    g_auto(Rerun) rerun = {0};
    *ending = TRIAL_BROKEN;
    if (!prepare(study, &rerun, kind))
        return NULL;
    if (kind == JOURNAL_STUDY_SWAP)
        list_swaps(study->baseline, &rerun.inputs.study);
    gboolean has_shadows = kind == JOURNAL_STUDY_SHADOWS;
    if (has_shadows && !run->inputs->studies_rounding)
        rerun.inputs.seconds *= UNASKED_SHARE;
    return study_trial_new(run, &rerun, has_shadows ? emulator_for(run) : run->result->device, TRUE,
                           ending);
}

/* Whether the check passes once the host's own arrays stand in for the GPU's. */
gboolean study_passes_with_answers(const Study *study)
{
    TrialEnding ending;
    g_autoptr(StudyTrial) swapped = run_as_written(study, JOURNAL_STUDY_SWAP, &ending);
    return swapped && !swapped->has_failed;
}

/* An array that is far from a result is the CPU's answer only if the check is content with it. */
static void doubt_far_answers(const Study *study)
{
    const GPtrArray *results = study->baseline->results;
    gboolean has_far = FALSE;
    for (guint i = 0; i < results->len; i++)
        has_far |= ((const TrialResult *)results->pdata[i])->is_far;
    if (!has_far || (study->baseline->has_failed && study_passes_with_answers(study)))
        return;
    for (guint i = 0; i < results->len; i++) {
        TrialResult *result = results->pdata[i];
        if (result->is_far) {
            g_clear_pointer(&result->answer, g_free);
            result->differing = 0;
        }
    }
}

gboolean study_run_baseline(Study *study)
{
    const ProgramRun *run = study->run;
    TrialEnding ending;
    progress_phase(run->progress, _("Following the rounding"), 1, 1);
    study->shadowed = run_as_written(study, JOURNAL_STUDY_SHADOWS, &ending);
    if (!study->shadowed)
        study_add_note(study,
                       ending == TRIAL_TOO_SLOW
                           ? _("Following each rounding took too long on the emulator, so exact "
                               "values are not known. Use a smaller input, or a longer time limit.")
                           : _("The program could not be run again on the emulator, so exact "
                               "values are not known."));
    gboolean is_enough = study->shadowed && !program_run_is_on_card(run);
    study->baseline =
        is_enough ? study->shadowed : run_as_written(study, JOURNAL_STUDY_RESULTS, &ending);
    if (!study->baseline)
        return FALSE;
    if (study->shadowed && !is_enough) {
        trial_borrow_shadows(study->baseline, study->shadowed);
        study_add_note(
            study,
            _("Errors and their lines are from the emulator. The experiments ran on the card."));
    }
    doubt_far_answers(study);
    if (study->baseline->has_failed)
        pairs_list_steady(run->result, study->baseline->result, study->steady);
    trial_find_pairs(study->baseline, run->inputs->expected, study->steady);
    for (guint i = 0; i < study->baseline->pairs->len && !study->worst; i++)
        if (pairs_need_explaining(study->baseline->pairs->pdata[i]))
            study->worst = study->baseline->pairs->pdata[i];
    return TRUE;
}

gboolean study_kernels_have(const Study *study, const char *pattern)
{
    const GPtrArray *ptx = study->run->compilation->ptx;
    for (guint i = 0; i < ptx->len; i++)
        if (g_regex_match_simple(pattern, ptx->pdata[i], G_REGEX_RAW, 0))
            return TRUE;
    return FALSE;
}

static char *change_text(Study *study, ExperimentKind kind, const char *text)
{
    gboolean prints_in_full = !study->run->inputs->expected;
    switch (kind) {
    case EXPERIMENT_NO_FAST_MATHS:
        return variant_without_intrinsics(text);
    case EXPERIMENT_DOUBLES: {
        g_autofree char *widened = study->widens_sizes ? variant_with_wide_sizes(text) : NULL;
        return variant_in_doubles(widened ? widened : text, prints_in_full);
    }
    case EXPERIMENT_FLOATS:
        return variant_in_floats(text, prints_in_full);
    case EXPERIMENT_HOST_SUMS:
        return study->sums_file ? NULL : variant_with_double_sums(text, study->sums);
    default:
        return NULL;
    }
}

/* Returns whether that changed anything. */
static gboolean change_options(const Study *study, ExperimentKind kind, Source *source)
{
    g_autofree char *options = source->options ? g_strjoinv(" ", source->options) : g_strdup("");
    char *changed = NULL;
    if (kind == EXPERIMENT_NO_FMA && study_kernels_have(study, "\\s(fma|mul)\\.\\S*f(16|32|64)") &&
        !compilation_has_option(study->run->compilation, "fmad"))
        changed = g_strconcat(options, " --fmad=false", NULL);
    if (kind == EXPERIMENT_NO_FAST_MATHS || kind == EXPERIMENT_DOUBLES)
        changed = variant_without_fast_options(options);
    if (!changed)
        return FALSE;
    g_strfreev(source->options);
    source->options = g_memdup2((char *[]){changed, NULL}, 2 * sizeof(char *));
    return TRUE;
}

/* As in -D REAL=float. */
static void change_definitions(Study *study, ExperimentKind kind, GStrv definitions)
{
    for (; definitions && *definitions; definitions++) {
        char *changed = change_text(study, kind, *definitions);
        if (changed) {
            g_free(*definitions);
            *definitions = changed;
        }
    }
}

static Hindrance change_program(Study *study, ExperimentKind kind, Rerun *rerun)
{
    const GPtrArray *files = study->run->compilation->tree->files;
    gboolean changes_precision = kind == EXPERIMENT_DOUBLES || kind == EXPERIMENT_FLOATS;
    gboolean is_changed = change_options(study, kind, &rerun->inputs.source);
    for (guint i = 0; i < files->len; i++) {
        const TreeFile *file = files->pdata[i];
        if (changes_precision && variant_needs_own_floats(file->text))
            return HINDRANCE_OWN_FLOATS;
        g_autofree char *text = change_text(study, kind, file->text);
        if (text)
            rerun_set_text(rerun, file->name, text);
        if (text && kind == EXPERIMENT_HOST_SUMS)
            study->sums_file = g_strdup(file->name);
        is_changed |= text != NULL;
    }
    if (changes_precision)
        change_definitions(study, kind, rerun->inputs.source.definitions);
    return is_changed ? HINDRANCE_NONE : HINDRANCE_NOTHING_TO_CHANGE;
}

static Hindrance try_experiment(Study *study, ExperimentKind kind, Experiment *experiment)
{
    const ProgramRun *run = study->run;
    g_auto(Rerun) rerun = {0};
    if (!prepare(study, &rerun, JOURNAL_STUDY_RESULTS))
        return HINDRANCE_OTHER_WORK;
    Hindrance hindrance = change_program(study, kind, &rerun);
    if (hindrance)
        return hindrance;
    progress_phase(run->progress, _("Running it again, as an experiment"), 1, 1);
    TrialEnding ending;
    g_autoptr(StudyTrial) trial = study_trial_new(run, &rerun, run->result->device, FALSE, &ending);
    if (ending == TRIAL_NOT_BUILT || ending == TRIAL_TOO_SLOW)
        return ending == TRIAL_NOT_BUILT ? HINDRANCE_NOT_BUILT : HINDRANCE_TOO_SLOW;
    if (!trial || !trial_does_same_work(study->baseline, trial))
        return HINDRANCE_OTHER_WORK;
    trial_find_pairs(trial, run->inputs->expected, study->steady);
    experiment->effect = effect_measure(study->baseline, trial, kind);
    experiment->trial = g_steal_pointer(&trial);
    return HINDRANCE_NONE;
}

/* Where the experiment in doubles leaves a doubt, its own rounding is followed too. */
void study_shadow_doubles(Study *study)
{
    Experiment *doubles = &study->experiments[EXPERIMENT_DOUBLES];
    g_auto(Rerun) rerun = {0};
    if (doubles->effect.effect != EFFECT_UNCLEAR || !study->worst || !study->shadowed ||
        !prepare(study, &rerun, JOURNAL_STUDY_SHADOWS) ||
        change_program(study, EXPERIMENT_DOUBLES, &rerun))
        return;
    TrialEnding ending;
    g_autoptr(StudyTrial) shadowed =
        study_trial_new(study->run, &rerun, emulator_for(study->run), FALSE, &ending);
    if (!shadowed)
        return;
    trial_borrow_shadows(doubles->trial, shadowed);
    trial_find_pairs(doubles->trial, study->run->inputs->expected, study->steady);
    doubles->effect = effect_measure(study->baseline, doubles->trial, EXPERIMENT_DOUBLES);
}

static gboolean has_sizes_as_numbers(const Study *study)
{
    const GPtrArray *files = study->run->compilation->tree->files;
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *widened =
            variant_with_wide_sizes(((const TreeFile *)files->pdata[i])->text);
        if (widened)
            return TRUE;
    }
    return FALSE;
}

void study_make_experiment(Study *study, ExperimentKind kind)
{
    Experiment *experiment = &study->experiments[kind];
    experiment->is_considered = TRUE;
    if (kind == EXPERIMENT_EXACT) {
        experiment->effect = effect_measure(study->baseline, study->baseline, kind);
        if (experiment->effect.effect == EFFECT_NOT_MADE)
            experiment->hindrance = HINDRANCE_NO_EXACT_VALUES;
    } else {
        experiment->hindrance = try_experiment(study, kind, experiment);
    }
    /* A 4 may as well be the size of an int, so it is changed only where the copy broke without. */
    if (kind == EXPERIMENT_DOUBLES && experiment->hindrance == HINDRANCE_OTHER_WORK &&
        has_sizes_as_numbers(study)) {
        study->widens_sizes = TRUE;
        experiment->hindrance = try_experiment(study, kind, experiment);
    }
    if (experiment->hindrance)
        experiment->effect = (Effect){.effect = experiment->hindrance == HINDRANCE_NOTHING_TO_CHANGE
                                                    ? EFFECT_NOT_NEEDED
                                                    : EFFECT_NOT_MADE,
                                      .difference = NAN};
}
