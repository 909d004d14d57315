/* The sentences of a study: what each experiment did, and what the verdict rests on. */
#include "program/rounding/study.h"

#include "program/findings/findings.h"
#include "program/verdict.h"

#include <glib/gi18n.h>

#define MILLION 1e6

/* Each begins a sentence, and a comma follows. */
static const char *const conditions[] = {
    [EXPERIMENT_NO_FMA] = N_("Without FMA"),
    [EXPERIMENT_NO_FAST_MATHS] = N_("Without fast maths"),
    [EXPERIMENT_DOUBLES] = N_("In doubles"),
    [EXPERIMENT_FLOATS] = N_("In a copy that uses floats"),
    [EXPERIMENT_EXACT] = N_("With no rounding on the GPU"),
    [EXPERIMENT_HOST_SUMS] = N_("With the host’s sums in doubles"),
};

static const char *const hindrances[] = {
    [HINDRANCE_NOTHING_TO_CHANGE] = N_("%s: nothing to try, since this program would be the same."),
    [HINDRANCE_OWN_FLOATS] =
        N_("%s: not made, since the program counts on the size or the bits of its numbers."),
    [HINDRANCE_NOT_BUILT] = N_("%s: not made, since that copy does not compile."),
    [HINDRANCE_TOO_SLOW] = N_("%s: not made, since that copy ran out of time."),
    [HINDRANCE_OTHER_WORK] =
        N_("%s: nothing was learnt, since that change broke the copy of the program."),
    [HINDRANCE_NO_EXACT_VALUES] = N_("%s: not made, since exact values are not known."),
};

char *study_format_size(char buffer[NUMBER_BUFFER_SIZE], double size)
{
    double rounded = g_ascii_strtod(number_format_digits(buffer, 2, size), NULL);
    if (rounded >= 100 && rounded < 1e9) {
        g_autofree char *whole = text_count((guint64)rounded);
        g_strlcpy(buffer, whole, NUMBER_BUFFER_SIZE);
    }
    return buffer;
}

char *study_name_line(const Study *study, const char *file, guint line)
{
    const char *name = program_file_to_name(study->run->result, file);
    return name ? g_strdup_printf(_("line %u of %s"), line, name)
                : g_strdup_printf(_("line %u"), line);
}

/* A fraction that is printed may have lost the digits in which the sides differ. */
static gboolean has_printed_fractions(const Study *study)
{
    for (guint i = 0; i < study->baseline->pairs->len; i++) {
        const Pairs *pairs = study->baseline->pairs->pdata[i];
        if (pairs_need_explaining(pairs) && pairs->kind != PAIRS_IN_ARRAYS && !pairs->are_whole)
            return TRUE;
    }
    return FALSE;
}

static const char *choose_outcome(const Study *study, ExperimentKind kind, const Effect *effect)
{
    const char *as_printed = _("%s, the two sides match to the digits that are printed.");
    switch (effect->effect) {
    case EFFECT_REMOVES:
        return has_printed_fractions(study) ? as_printed : _("%s, the two sides match exactly.");
    case EFFECT_SHRINKS:
        return kind == EXPERIMENT_FLOATS
                   ? _("%s, the difference grows to %s, in step with the rounding.")
               : effect->difference > 0 ? _("%s, the difference shrinks to %s.")
                                        : as_printed;
    case EFFECT_STAYS:
        return kind == EXPERIMENT_FLOATS ? _("%s, the difference is %s. If it were rounding, it "
                                             "would be far larger there.")
                                         : _("%s, the difference stays, at %s.");
    default:
        return _("%s, the difference is %s.");
    }
}

char *study_word_experiment(const Study *study, ExperimentKind kind)
{
    const Experiment *experiment = &study->experiments[kind];
    const char *condition = _(conditions[kind]);
    if (experiment->hindrance)
        return g_strdup_printf(_(hindrances[experiment->hindrance]), condition);
    const Effect *effect = &experiment->effect;
    gboolean has_failed = experiment->trial && experiment->trial->has_failed;
    if (isnan(effect->difference) || effect->effect == EFFECT_PASSES)
        return g_strdup_printf(has_failed ? _("%s, the check still fails.")
                               : study->baseline->has_failed
                                   ? _("%s, the check passes.")
                                   : _("%s, the numbers could not be paired."),
                               condition);
    g_autofree char *outcome = g_strdup_printf(choose_outcome(study, kind, effect), condition,
                                               SIZE_TEXT(effect->difference));
    if (!experiment->trial || !study->baseline->has_failed)
        return g_steal_pointer(&outcome);
    return g_strjoin(" ", outcome,
                     has_failed ? _("The program’s own check fails even then.")
                                : _("The program’s own check then passes."),
                     NULL);
}

char *study_word_difference(const Study *study)
{
    const Pairs *pairs = study->worst;
    const char *gap = SIZE_TEXT(pairs->largest_gap);
    if (pairs->entries == 1)
        return g_strdup_printf(_("The two numbers differ by about %s."), gap);
    g_autofree char *differing = text_count(pairs->differing),
                    *entries = text_count(pairs->entries);
    if (pairs->kind == PAIRS_PRINTED)
        return g_strdup_printf(ngettext("%s of the %s printed numbers differs, by about %s.",
                                        "%s of the %s printed numbers differ, by up to about %s.",
                                        pairs->differing),
                               differing, entries, gap);
    return g_strdup_printf(ngettext("%s of %s numbers differs, by about %s.",
                                    "%s of %s numbers differ, by up to about %s.",
                                    pairs->differing),
                           differing, entries, gap);
}

static char *word_cpus_error(const Study *study)
{
    gboolean is_exact = study->nearer == NEARER_GPU_IS_EXACT;
    if (!study->rounding->cpu_file)
        return g_strdup(is_exact ? _("The GPU’s numbers are exact, and the CPU’s are not.")
                                 : _("The CPU is the less exact side."));
    g_autofree char *line =
        study_name_line(study, study->rounding->cpu_file, study->rounding->cpu_line);
    return g_strdup_printf(is_exact
                               ? _("The GPU’s numbers are exact, and the CPU’s sum on %s is not.")
                               : _("The CPU is the less exact side, by its sum on %s."),
                           line);
}

/* The line with the largest share of those that --fmad=false compiles otherwise; or NULL. */
static const RoundingLine *find_fused_line(const Study *study)
{
    const ProgramResult *unfused = study->experiments[EXPERIMENT_NO_FMA].trial->result;
    for (guint i = 0; i < study->rounding->lines->len; i++) {
        const RoundingLine *line = study->rounding->lines->pdata[i];
        g_autofree char *ptx = program_result_find_ptx(unfused, line->file, line->line);
        if (ptx && strstr(ptx, "mul.rn") && (strstr(ptx, "add.rn") || strstr(ptx, "sub.rn")))
            return line;
    }
    return NULL;
}

static char *word_flips(const Study *study)
{
    for (guint i = 0; i < study->rounding->lines->len; i++) {
        const RoundingLine *line = study->rounding->lines->pdata[i];
        g_autofree char *where = study_name_line(study, line->file, line->line);
        if (line->flips > 0)
            return g_strdup_printf(
                _("Rounding flips a comparison, or a conversion to a whole number, on %s."), where);
    }
    return NULL;
}

static char *word_cause(const Study *study, ExperimentKind proof)
{
    const GPtrArray *lines = study->rounding->lines;
    const RoundingLine *line = proof == EXPERIMENT_NO_FMA ? find_fused_line(study) : NULL;
    gboolean is_fused = line != NULL;
    if (!is_fused && study->nearer >= NEARER_GPU && study->worst->kind != PAIRS_EXPECTED)
        return word_cpus_error(study);
    if (!is_fused && study->is_beyond_errors)
        return word_flips(study);
    if (!is_fused && (lines->len == 0 || !((line = lines->pdata[0])->share > 0)))
        return NULL;
    g_autofree char *where = study_name_line(study, line->file, line->line);
    g_autofree char *share = rounding_format_share(line->share);
    if (is_fused)
        return g_strdup_printf(_("On %s the GPU fuses a product with a sum, and rounds once where "
                                 "the CPU rounds twice."),
                               where);
    return g_strdup_printf(
        study->nearer == NEARER_CPU
            ? _("The GPU is the less exact side, and %s of its error is from %s.")
            : _("%s of the GPU’s error is from %s."),
        share, where);
}

static char *join(const char *first, const char *second, const char *third, const char *fourth)
{
    const char *all[] = {second, third, fourth};
    GString *text = g_string_new(first);
    for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i])
            g_string_append_printf(text, " %s", all[i]);
    return g_string_free(text, FALSE);
}

/* NULL unless the GPU's error is what matters, and one line amplified most of it. */
static char *word_amplifier(const Study *study, ExperimentKind proof)
{
    for (guint i = 0; i < study->rounding->lines->len; i++) {
        const RoundingLine *line = study->rounding->lines->pdata[i];
        g_autofree char *where = study_name_line(study, line->file, line->line);
        if (line->amplified > 0.5 && study->nearer == NEARER_CPU && proof != EXPERIMENT_NO_FMA)
            return g_strdup_printf(_("On %s it is amplified about %s times."), where,
                                   SIZE_TEXT(line->gain));
    }
    return NULL;
}

char *study_word_rounding(const Study *study, ExperimentKind proof)
{
    g_autofree char *difference = study->worst ? study_word_difference(study) : NULL;
    g_autofree char *evidence = study_word_experiment(study, proof),
                    *cause = word_cause(study, proof);
    if (study->experiments[proof].effect.effect == EFFECT_PASSES)
        return join(_("Rounding makes the check fail."), evidence, cause,
                    _("A bug that is smaller than the check’s tolerance would not show."));
    g_autofree char *amplifier = cause ? word_amplifier(study, proof) : NULL;
    g_autofree char *causes = cause ? join(cause, amplifier, NULL, NULL) : NULL;
    g_autofree char *first = join(
        _("The difference is rounding."),
        study->baseline->has_failed ? NULL : _("The program reported no failure."), NULL, NULL);
    return join(first, difference, evidence, causes);
}

static const char *choose_next_step(const Study *study, const Experiment *precision)
{
    if (study->baseline->has_misread)
        return _("But the host seems to read floats as doubles, or the reverse. To settle it, give "
                 "the array the same type on both sides.");
    if (!study->worst)
        return _("To settle it, print each number as “cpu … gpu …”, or keep the CPU’s answer in an "
                 "array as long as the GPU’s.");
    if (precision->hindrance == HINDRANCE_OTHER_WORK && study->widens_sizes)
        return _("To settle it, write sizeof(float) wherever a 4 stands for the size of a float, "
                 "and run it again.");
    if (!precision->trial)
        return _("To settle it, change the precision of both sides by hand, and see whether the "
                 "difference follows.");
    if (precision->effect.effect <= EFFECT_SHRINKS)
        return _(
            "So those numbers differ by rounding, but the program’s check may object to others. "
            "To settle it, print all that it compares, as “cpu … gpu …”.");
    if (study->baseline->has_failed && !precision->trial->has_failed &&
        precision->effect.difference > 0)
        return _("That is more than the rounding of doubles would leave. To settle it, compare the "
                 "two sides’ formulas and constants.");
    return _(
        "To settle it, try a smaller input or fewer steps, where rounding has less time to grow.");
}

char *study_word_doubt(const Study *study)
{
    ExperimentKind kind = study->experiments[EXPERIMENT_FLOATS].is_considered ? EXPERIMENT_FLOATS
                                                                              : EXPERIMENT_DOUBLES;
    g_autofree char *difference = study->worst ? study_word_difference(study) : NULL;
    gboolean has_tried = study->experiments[kind].hindrance != HINDRANCE_NOTHING_TO_CHANGE;
    g_autofree char *evidence = has_tried ? study_word_experiment(study, kind) : NULL;
    return join(_("Lockstep cannot tell whether this is a bug or rounding."), difference, evidence,
                choose_next_step(study, &study->experiments[kind]));
}

static char *advise_on_staying(const Study *study)
{
    const Finding *hint = findings_first_hint(study->run->result->findings);
    const Pair *pair = pairs_at(study->worst, 0);
    const char *on_answer = study->worst->entries == 1
                                ? advise_on_answer(&study->run->evidence, pair->cpu, pair->gpu)
                                : NULL;
    if (!hint || !hint->line)
        return g_strdup(
            on_answer ? on_answer
                      : _("The two sides compute different things. Compare their starting values, "
                          "indices, loop bounds and constants; the bug may be on either."));
    g_autofree char *line = study_name_line(study, hint->file, hint->line);
    g_autofree char *on_hint = g_strdup_printf(
        _("The two sides compute different things. Begin with the warning about %s."), line);
    return join(on_hint, on_answer, NULL, NULL);
}

Finding study_describe_staying(const Study *study, ExperimentKind proof)
{
    g_autofree char *evidence = NULL, *excess = NULL;
    if (proof < EXPERIMENT_KINDS)
        evidence = study_word_experiment(study, proof);
    if (proof < EXPERIMENT_KINDS && !study->worst->are_whole) {
        double times = study->experiments[proof].effect.excess;
        excess =
            times > MILLION
                ? g_strdup(
                      _("The sides differ by over a million times what rounding could explain."))
                : g_strdup_printf(_("The sides differ by %s times what rounding could explain."),
                                  SIZE_TEXT(times));
    }
    gboolean is_expected = study->worst->kind == PAIRS_EXPECTED;
    return (Finding){
        .kind = FINDING_WRONG_RESULT,
        .title = g_strdup(is_expected
                              ? _("the output differs from what was expected, and not by rounding")
                              : _("the GPU’s numbers differ from the CPU’s, and not by rounding")),
        .detail = join(study->rounding->sides,
                       evidence ? evidence : _("The program has no floating-point arithmetic."),
                       excess, NULL),
        .fix = advise_on_staying(study),
    };
}

char *study_word_staying(const Study *study, const Finding *finding, ExperimentKind proof)
{
    g_autofree char *heading = finding_heading(finding);
    g_autofree char *first = g_strdup_printf(C_("verdict", "%s."), heading);
    g_autofree char *difference = study_word_difference(study);
    g_autofree char *evidence =
        proof < EXPERIMENT_KINDS ? study_word_experiment(study, proof) : NULL;
    return join(first, difference, evidence, NULL);
}
