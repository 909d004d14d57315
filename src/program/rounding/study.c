/* The order of a study: the program again with shadows, the experiments, and what they prove. */
#include "program/rounding/study.h"

#include "program/findings/findings.h"
#include "program/self-check.h"

#include <glib/gi18n.h>

#define SMALL_REST 0.1 /* of a difference */

static void study_clear(Study *study)
{
    if (study->shadowed != study->baseline)
        study_trial_free(study->shadowed);
    study_trial_free(study->baseline);
    for (guint kind = 0; kind < EXPERIMENT_KINDS; kind++)
        study_trial_free(study->experiments[kind].trial);
    g_hash_table_unref(study->steady);
    g_array_unref(study->sums);
    g_free(study->sums_file);
    rounding_free(study->rounding);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, study_clear)

void study_add_note(Study *study, const char *note)
{
    g_ptr_array_add(study->rounding->notes, g_strdup(note));
}

static guint64 count_printed(const StudyTrial *trial, const TrialResult *result)
{
    guint64 count = 0;
    for (guint i = 0; i < trial->pairs->len; i++) {
        const Pairs *pairs = trial->pairs->pdata[i];
        count += pairs->kind == PAIRS_PRINTED && pairs->result == result ? pairs->entries : 0;
    }
    return count;
}

/* A check for equality fails at any precision. But a check may also fail for a reason that is not
 * among the pairs, so those have to account for every number that came back. A printed number that
 * did not come back as it is may be the total of one result. */
static gboolean pairs_explain_failure(const Study *study, const StudyTrial *trial)
{
    const StudyTrial *baseline = study->baseline;
    if (baseline->is_incomplete || trial->is_incomplete || baseline->has_other_differences)
        return FALSE;
    if (!findings_have(baseline->result->findings, FINDING_REPORTED_FAILURE))
        return TRUE;
    gboolean has_arrays = FALSE;
    guint unprinted = 0;
    for (guint i = 0; i < baseline->results->len; i++) {
        const TrialResult *result = baseline->results->pdata[i];
        has_arrays |= result->differing > 0;
        unprinted += trial_is_last_of_series(baseline, i) &&
                     count_printed(baseline, result) < result->entries;
    }
    return has_arrays ? study_passes_with_answers(study)
                      : unprinted <= count_printed(baseline, NULL);
}

static gboolean proves_rounding(const Study *study, ExperimentKind kind)
{
    const Experiment *experiment = &study->experiments[kind];
    ExperimentEffect effect = experiment->effect.effect;
    if (!experiment->is_considered || effect > EFFECT_PASSES ||
        (effect == EFFECT_PASSES && study->baseline->has_misread))
        return FALSE;
    const StudyTrial *trial = experiment->trial ? experiment->trial : study->baseline;
    if (!study->baseline->has_failed || !trial->has_failed)
        return TRUE;
    /* A check that fails with no difference left objects to something else. */
    return (effect == EFFECT_SHRINKS || kind == EXPERIMENT_EXACT) &&
           pairs_explain_failure(study, trial);
}

static ExperimentKind choose_precision(const Study *study)
{
    gboolean has_doubles = study_kernels_have(study, "\\s(add|sub|mul|fma|div|atom|red)\\.\\S*f64");
    gboolean has_floats =
        study_kernels_have(study, "\\s(add|sub|mul|fma|div|atom|red|st|ld)\\.\\S*f(16|32)");
    return has_doubles && !has_floats ? EXPERIMENT_FLOATS : EXPERIMENT_DOUBLES;
}

/* The experiment that shows the difference to be rounding, or EXPERIMENT_KINDS. */
static ExperimentKind find_proof(const Study *study, ExperimentKind precision)
{
    const Experiment *decisive = &study->experiments[precision];
    /* The same bits from both sides settle it. A check that just passes may hide a small slip. */
    for (ExperimentKind kind = EXPERIMENT_NO_FMA; kind <= EXPERIMENT_NO_FAST_MATHS; kind++)
        if (study->experiments[kind].effect.effect == EFFECT_REMOVES &&
            proves_rounding(study, kind))
            return kind;
    if (proves_rounding(study, precision))
        return precision;
    if (decisive->effect.effect == EFFECT_STAYS)
        return EXPERIMENT_KINDS;
    for (ExperimentKind kind = EXPERIMENT_NO_FMA; kind <= EXPERIMENT_NO_FAST_MATHS; kind++)
        if (proves_rounding(study, kind) &&
            !(decisive->trial && decisive->effect.difference > 0 && !decisive->trial->has_failed))
            return kind;
    gboolean is_left_to_shadows = !decisive->trial || study_kernels_have(study, "\\.b?f16");
    return is_left_to_shadows && proves_rounding(study, EXPERIMENT_EXACT) ? EXPERIMENT_EXACT
                                                                          : EXPERIMENT_KINDS;
}

static void conclude(Study *study, Verdict verdict, char *sentence)
{
    study->rounding->has_verdict = TRUE;
    study->rounding->verdict = verdict;
    study->rounding->sentence = sentence;
    /* The study's own advice takes the place of that warning's. */
    const GPtrArray *findings = study->run->result->findings;
    for (guint i = 0; i < findings->len && verdict != VERDICT_UNDECIDED; i++) {
        Finding *finding = findings->pdata[i];
        if (finding->kind == FINDING_SIDES_DIFFER)
            g_clear_pointer(&finding->fix, g_free);
    }
}

/* It may compare with another method on purpose, and allow for that. */
static gboolean accepts_difference(const Study *study)
{
    const GString *output = study->baseline->result->output;
    return !study->baseline->has_failed && (study->worst->kind == PAIRS_IN_ARRAYS ||
                                            output_tells_of_success(span_of_string(output)));
}

static void report_staying(Study *study, ExperimentKind proof)
{
    Finding finding = study_describe_staying(study, proof);
    const TrialResult *result = study->worst->result;
    if (accepts_difference(study))
        finding.severity = SEVERITY_WARNING;
    else
        conclude(study, VERDICT_WRONG, study_word_staying(study, &finding, proof));
    if (result && result->file)
        finding_add_place(&finding, result->file, result->line,
                          _("the GPU’s numbers come from here."));
    finding_file(&study->run->evidence, finding, (SourceLine){0});
}

static gboolean has_only_whole_numbers(const Study *study)
{
    const GPtrArray *files = study->run->compilation->tree->files;
    for (guint i = 0; i < files->len; i++)
        if (variant_may_have_fractions(((const TreeFile *)files->pdata[i])->copy))
            return FALSE;
    return !study_kernels_have(study, "\\.b?f(16|32|64)");
}

/* A line is named only if making its sum a double took most of the difference away. */
static void blame_cpu(Study *study, ExperimentKind proof)
{
    Rounding *rounding = study->rounding;
    const Experiment *sums = &study->experiments[EXPERIMENT_HOST_SUMS];
    if (study->nearer < NEARER_GPU || study->worst->kind == PAIRS_EXPECTED)
        return;
    rounding->is_cpu_less_exact = proof != EXPERIMENT_NO_FMA;
    gboolean has_helped =
        experiment_has_worked(study, EXPERIMENT_HOST_SUMS) ||
        (sums->trial && sums->effect.difference < SMALL_REST * study->worst->largest_gap);
    if (study->sums->len != 1 || !has_helped)
        return;
    rounding->cpu_file = g_strdup(study->sums_file);
    rounding->cpu_line = g_array_index(study->sums, VariantSum, 0).added_at;
}

static void judge(Study *study, ExperimentKind precision)
{
    const Experiment *decisive = &study->experiments[precision];
    ExperimentKind proof = find_proof(study, precision);
    gboolean stays = decisive->effect.effect == EFFECT_STAYS &&
                     (decisive->trial->has_failed || !study->baseline->has_failed);
    if (stays && proof == EXPERIMENT_KINDS)
        study->worst = decisive->effect.staying;
    study_compare_sides(study);
    if (proof < EXPERIMENT_KINDS) {
        if (study->nearer >= NEARER_GPU && precision == EXPERIMENT_DOUBLES)
            study_make_experiment(study, EXPERIMENT_HOST_SUMS);
        blame_cpu(study, proof);
        conclude(study, VERDICT_ROUNDING, study_word_rounding(study, proof));
        study_give_advice(study);
    } else if (stays) {
        report_staying(study, precision);
    } else if (study->baseline->has_failed || !accepts_difference(study)) {
        conclude(study, VERDICT_UNDECIDED, study_word_doubt(study));
    }
}

static void list_experiments(Study *study)
{
    for (ExperimentKind kind = 0; kind < EXPERIMENT_KINDS; kind++) {
        const Experiment *own = &study->experiments[kind];
        if (!own->is_considered || (kind >= EXPERIMENT_EXACT && own->hindrance))
            continue;
        RoundingExperiment listed = {.kind = kind,
                                     .effect = own->effect.effect,
                                     .has_failed = own->trial ? own->trial->has_failed
                                                              : study->baseline->has_failed,
                                     .difference = own->effect.difference,
                                     .words = study_word_experiment(study, kind)};
        g_ptr_array_add(study->rounding->experiments, g_memdup2(&listed, sizeof listed));
    }
}

static gboolean has_same_bits(const Study *study)
{
    return study->experiments[EXPERIMENT_NO_FMA].effect.effect == EFFECT_REMOVES;
}

static void explain_difference(Study *study)
{
    if (has_only_whole_numbers(study)) {
        study_compare_sides(study);
        if (study->worst)
            report_staying(study, EXPERIMENT_KINDS);
        return;
    }
    ExperimentKind precision = choose_precision(study);
    study_make_experiment(study, EXPERIMENT_NO_FMA);
    study_make_experiment(study, EXPERIMENT_NO_FAST_MATHS);
    study_make_experiment(study, precision);
    if (precision == EXPERIMENT_DOUBLES && !has_same_bits(study))
        study_shadow_doubles(study);
    study_make_experiment(study, EXPERIMENT_EXACT);
    judge(study, precision);
    list_experiments(study);
}

/* Why no rerun would be the same run, or NULL. */
static const char *find_obstacle(const ProgramRun *run)
{
    if (run->result->launch_count == 0)
        return _("No kernel was launched, so there is no rounding to study.");
    if (run->compilation->settings.runtime != JOURNAL_RUNTIME_LOCKSTEP)
        return _("Rounding is not studied in a program that runs on NVIDIA’s own runtime.");
    if (program_run_uses_up_input(run) && !run->piped_input)
        return _(
            "Rounding was not studied: that takes reruns, and this input cannot be read again. "
            "Give it from a file, with <.");
    if (!run->inputs->studies_rounding && !rerun_is_quick(run))
        return _(
            "Rounding was not studied, since that takes reruns and the run was a long one. Ask "
            "for it with --rounding, or Study the Rounding.");
    return NULL;
}

static gboolean is_called_for(const ProgramRun *run)
{
    const ProgramResult *result = run->result;
    if (run->inputs->is_run_once || run->inputs->skips_rounding ||
        result->ending != PROGRAM_ENDED || journal_reader_is_damaged(run->evidence.journal))
        return FALSE;
    return run->inputs->studies_rounding ||
           (program_has_failed(result) && !findings_first_fault(result->findings) &&
            result->launch_count > 0);
}

static void carry_out(Study *study)
{
    const ProgramResult *first = study->run->result;
    const char *obstacle = find_obstacle(study->run);
    if (obstacle) {
        study_add_note(study, obstacle);
        return;
    }
    if (!study_run_baseline(study))
        return;
    study_list_errors(study);
    gboolean has_failed = study->baseline->has_failed;
    if (has_failed != program_has_failed(first))
        study_add_note(study,
                       _("The program ended otherwise when it was run again, so no experiment "
                         "would prove anything. Give it the same input every time."));
    else if (!findings_first_fault(first->findings) && (has_failed || study->worst))
        explain_difference(study);
    else
        study_compare_sides(study);
}

/* Digits are marked against the GPU's own formula. Where that may be the wrong one, the marks would
 * accuse the side that is right. */
static void unmark_digits(Rounding *rounding)
{
    for (guint i = 0; i < rounding->rows->len; i++) {
        RoundingRow *row = rounding->rows->pdata[i];
        for (gsize side = 0; side < G_N_ELEMENTS(row->good_length); side++)
            row->good_length[side] = (guint)strlen(row->texts[side]);
    }
}

Rounding *rounding_study(const ProgramRun *run)
{
    if (!is_called_for(run))
        return NULL;
    g_auto(Study) study = {.run = run,
                           .rounding = rounding_new(),
                           .steady = g_hash_table_new(NULL, NULL),
                           .sums = g_array_new(FALSE, FALSE, sizeof(VariantSum))};
    carry_out(&study);
    if (!study.rounding->has_verdict || study.rounding->verdict != VERDICT_ROUNDING)
        unmark_digits(study.rounding);
    return g_steal_pointer(&study.rounding);
}
