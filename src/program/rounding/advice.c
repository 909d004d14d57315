/* How to make the sides match. Each piece of advice was run, or tried on the run's own numbers. */
#include "program/rounding/study.h"

#include <glib/gi18n.h>

#define MARGIN 2           /* of a tolerance, over the largest difference */
#define LOOSEST_SOUND 0.01 /* beyond that, a tolerance would let a slip through as well */
#define NEAR_ZERO 100      /* entries are, if they need a relative tolerance this much looser */

static void advise(Study *study, char *words)
{
    g_ptr_array_add(study->rounding->advice, words);
}

/* 1, 2 or 5 times a power of ten. */
static double round_up(double value)
{
    double power = pow(10, floor(log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

static void advise_tolerance(Study *study)
{
    double gap = 0, relative = 0, of_size = 0;
    gboolean are_whole = TRUE, is_partial = FALSE;
    for (guint i = 0; i < study->baseline->pairs->len; i++) {
        const Pairs *pairs = study->baseline->pairs->pdata[i];
        double size = 0;
        if (!pairs_need_explaining(pairs))
            continue;
        for (guint j = 0; j < pairs->pairs->len; j++) {
            const Pair *pair = pairs_at(pairs, j);
            relative = fmax(relative, fabs(pair_difference(pair)) / fabs(pair->cpu));
            size = fmax(size, pair_size(pair));
        }
        gap = fmax(gap, pairs->largest_gap);
        of_size = fmax(of_size, pairs->largest_gap / size);
        are_whole &= pairs->are_whole;
        is_partial |= pairs->pairs->len < pairs->entries;
    }
    g_autofree char *test = NULL;
    if (of_size > LOOSEST_SOUND) {
        advise(study, g_strdup_printf(
                          _("A tolerance would have to be over %s, which would let bugs pass too."),
                          SIZE_TEXT(gap)));
        return;
    }
    /* On a card, atomics may come in another order the next time. */
    if (!are_whole && study->order_share < LOOSEST_SOUND && of_size > 0) {
        gap += study->order_share * gap / of_size;
        relative += study->order_share;
        of_size += study->order_share;
    }
    if (are_whole)
        test = g_strdup_printf("abs(cpu - gpu) <= %s", NUMBER_DIGITS(DBL_DIG, gap));
    else if (is_partial || relative > NEAR_ZERO * of_size)
        test = g_strdup_printf("fabs(cpu - gpu) <= %s", NUMBER_DIGITS(1, round_up(MARGIN * gap)));
    else
        test = g_strdup_printf("fabs(cpu - gpu) <= %s * fabs(cpu)",
                               NUMBER_DIGITS(1, round_up(MARGIN * relative)));
    advise(study, g_strdup_printf(study->baseline->has_failed
                                      ? _("Allow for rounding in the check. Every pair that was "
                                          "found in this run passes %s.")
                                      : _("Nothing has to change, if a check allows for rounding. "
                                          "Every pair that was found in this run passes %s."),
                                  test));
}

static char *word_sums(const Study *study)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < study->sums->len; i++) {
        const VariantSum *sum = &g_array_index(study->sums, VariantSum, i);
        g_autofree char *line = study_name_line(study, study->sums_file, sum->declared_at);
        g_string_append_printf(names, "%s%s (%s)", i ? ", " : "", sum->name, line);
    }
    return g_strdup_printf(ngettext("Make the host’s sum a double: %s.",
                                    "Make the host’s sums doubles: %s.", study->sums->len),
                           names->str);
}

static void advise_change(Study *study, ExperimentKind kind, const char *change)
{
    const char *outcome = study->baseline->has_failed
                              ? _("Lockstep tried that on a copy, and the check passed.")
                              : _("Lockstep tried that on a copy, and no difference showed.");
    if (experiment_has_worked(study, kind))
        advise(study, g_strjoin(" ", change, outcome, NULL));
}

void study_give_advice(Study *study)
{
    g_autofree char *sums = word_sums(study);
    advise_change(study, EXPERIMENT_HOST_SUMS, sums);
    advise_change(
        study, EXPERIMENT_NO_FMA,
        _("Compile with --fmad=false, so that the GPU rounds each product as the CPU does."));
    advise_change(study, EXPERIMENT_NO_FAST_MATHS,
                  _("Use the ordinary maths functions, and no option for fast maths."));
    advise_change(study, EXPERIMENT_DOUBLES,
                  _("Use doubles on both sides, in literals and maths functions too."));
    if (study->worst && study->worst->kind != PAIRS_EXPECTED)
        advise_tolerance(study);
}
