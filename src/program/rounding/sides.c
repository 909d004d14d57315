/* Puts the CPU's, the GPU's and the exact numbers side by side, and sees who is nearer. */
#include "program/rounding/study.h"

#include <glib/gi18n.h>

#define MOST_ROWS 6
#define CLEARLY_NEARER 3

/* What stands for the truth. Shadows know only the GPU's numbers as they came back, so for a number
 * that the host has gone on computing with, it is the one from the experiment in doubles. */
typedef struct {
    const Pairs *pairs;
    const Pairs *in_doubles; /* NULL if the shadows' are used */
} Reference;

static Reference choose_reference(const Study *study)
{
    Reference reference = {.pairs = study->worst};
    const StudyTrial *doubles = study->experiments[EXPERIMENT_DOUBLES].trial;
    gboolean is_known = FALSE;
    for (guint i = 0; i < study->worst->pairs->len; i++)
        is_known |= !isnan(pairs_at(study->worst, i)->error);
    if (!is_known && doubles)
        reference.in_doubles = trial_find_same_pairs(doubles, study->worst);
    return reference;
}

/* The reference less the GPU's number, or NaN. */
static double find_error(Reference reference, const Pair *pair)
{
    const Pair *other = reference.in_doubles ? pairs_find(reference.in_doubles, pair->key) : NULL;
    return other ? other->gpu - pair->gpu : pair->error;
}

/* Shadows take a constant such as 0.2f as it is stored, which flatters the GPU if the CPU divides
 * by
 * 5. So a side counts as nearer only if it also moves less when both go to doubles. */
static gboolean do_doubles_agree(const Study *study)
{
    const StudyTrial *doubles = study->experiments[EXPERIMENT_DOUBLES].trial;
    const Pairs *others = doubles ? trial_find_same_pairs(doubles, study->worst) : NULL;
    double of_cpu = 0, of_gpu = 0;
    for (guint i = 0; others && i < study->worst->pairs->len; i++) {
        const Pair *pair = pairs_at(study->worst, i), *other = pairs_find(others, pair->key);
        if (other && pair_difference(pair) != 0) {
            of_cpu += fabs(pair->cpu - other->cpu);
            of_gpu += fabs(pair->gpu - other->gpu);
        }
    }
    return !others || (study->nearer == NEARER_CPU ? of_gpu > of_cpu : of_cpu > of_gpu);
}

static void find_nearer(Study *study, Reference reference)
{
    double of_cpu = 0, of_gpu = 0;
    for (guint i = 0; i < reference.pairs->pairs->len; i++) {
        const Pair *pair = pairs_at(reference.pairs, i);
        double error = find_error(reference, pair), difference = pair_difference(pair);
        if (difference == 0 || !isfinite(error - difference))
            continue;
        of_cpu += fabs(error - difference);
        of_gpu += fabs(error);
    }
    study->is_beyond_errors = of_cpu > CLEARLY_NEARER * CLEARLY_NEARER * of_gpu;
    const StudyTrial *baseline = study->baseline;
    gboolean is_all_followed = !baseline->gaps && !baseline->uses_blas;
    if (of_cpu + of_gpu == 0 || (!is_all_followed && !reference.in_doubles))
        study->nearer = NEARER_UNKNOWN;
    else if (of_gpu == 0 && !reference.in_doubles &&
             (baseline->flips == 0 || reference.pairs->are_whole))
        study->nearer = NEARER_GPU_IS_EXACT;
    else
        study->nearer = of_cpu > CLEARLY_NEARER * of_gpu   ? NEARER_GPU
                        : of_gpu > CLEARLY_NEARER * of_cpu ? NEARER_CPU
                                                           : NEARER_NEITHER;
    if (study->nearer > NEARER_NEITHER && !do_doubles_agree(study))
        study->nearer = NEARER_NEITHER;
}

/* Up to the first digit that leaves the number more than half a unit of its place off. */
static guint measure_good_text(const char *text, double error)
{
    const char *exponent = strchr(text, 'e');
    guint length = exponent ? (guint)(exponent - text) : (guint)strlen(text);
    int place = (exponent ? (int)g_ascii_strtoll(exponent + 1, NULL, 10) : 0) +
                (int)MIN(strcspn(text, "."), length) - (*text == '-');
    for (guint i = 0; i < length; i++)
        if (g_ascii_isdigit(text[i]) && fabs(error) > pow(10, --place) / 2)
            return i;
    return (guint)strlen(text);
}

static char *format_side(const Pairs *pairs, double value, int more_digits)
{
    gboolean is_double = pairs->kind != PAIRS_IN_ARRAYS ||
                         pairs->result->float_bytes != sizeof(float) ||
                         (double)(float)value != value;
    if (more_digits > 0 || (value == floor(value) && fabs(value) < 1e15))
        return g_strdup(
            NUMBER_DIGITS(value == floor(value) ? DBL_DECIMAL_DIG : more_digits, value));
    return g_strdup(NUMBER_TEXT(is_double ? FLOAT_F64 : FLOAT_F32, value));
}

static void add_row(Study *study, Reference reference, const Pair *pair)
{
    const Pairs *pairs = reference.pairs;
    double error = find_error(reference, pair);
    gboolean has_doubles = pairs->result ? pairs->result->float_bytes == sizeof(double)
                                         : study->experiments[EXPERIMENT_FLOATS].is_considered;
    RoundingRow row = {
        .name = pair->output_line ? g_strdup_printf(_("output line %u"), pair->output_line)
                                  : g_strdup_printf("[%" G_GUINT64_FORMAT "]", pair->key),
        .values = {pair->cpu, pair->gpu, pair->gpu + error},
        .texts = {format_side(pairs, pair->cpu, 0), format_side(pairs, pair->gpu, 0),
                  isnan(error) ? g_strdup("–")
                               : format_side(pairs, pair->gpu + error,
                                             has_doubles ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG + 1)},
    };
    row.good_length[0] = measure_good_text(row.texts[0], error - pair_difference(pair));
    row.good_length[1] = measure_good_text(row.texts[1], error);
    g_ptr_array_add(study->rounding->rows, g_memdup2(&row, sizeof row));
}

static int compare_gaps(gconstpointer first, gconstpointer second)
{
    const Pair *one = *(const Pair *const *)first, *other = *(const Pair *const *)second;
    double gap = fabs(pair_difference(one)), other_gap = fabs(pair_difference(other));
    if (gap != other_gap)
        return gap > other_gap ? -1 : 1;
    return (one->output_line > other->output_line) - (one->output_line < other->output_line);
}

static void list_rows(Study *study, Reference reference)
{
    g_autoptr(GPtrArray) differing = g_ptr_array_new();
    for (guint i = 0; i < reference.pairs->pairs->len; i++)
        if (pair_difference(pairs_at(reference.pairs, i)) != 0)
            g_ptr_array_add(differing, (gpointer)pairs_at(reference.pairs, i));
    g_ptr_array_sort(differing, compare_gaps);
    for (guint i = 0; i < MIN(differing->len, MOST_ROWS); i++)
        add_row(study, reference, differing->pdata[i]);
}

static char *word_source(const Pairs *pairs)
{
    if (pairs->kind == PAIRS_IN_ARRAYS)
        return g_strdup_printf(_("The program compares %s with %s."), pairs->result->name,
                               pairs->result->answer_name);
    return g_strdup(pairs->kind == PAIRS_PRINTED
                        ? _("The program prints numbers from both sides.")
                        : _("The output is compared with what was expected."));
}

void study_compare_sides(Study *study)
{
    Rounding *rounding = study->rounding;
    const GPtrArray *all = study->baseline->pairs;
    if (!study->worst) {
        g_autofree char *source = all->len > 0 ? word_source(all->pdata[0]) : NULL;
        rounding->sides = source ? g_strjoin(" ", source, _("They are the same."), NULL)
                                 : g_strdup(_("No answer of the CPU’s was found to compare with."));
        return;
    }
    Reference reference = choose_reference(study);
    find_nearer(study, reference);
    list_rows(study, reference);
    gboolean is_expected = study->worst->kind == PAIRS_EXPECTED;
    rounding->side_names[0] = is_expected ? _("Expected") : _("CPU");
    rounding->side_names[1] = is_expected ? _("Printed") : _("GPU");
    rounding->side_names[2] =
        reference.in_doubles ? _("GPU in doubles") : _("GPU without rounding");
    g_autofree char *source = word_source(study->worst), *difference = study_word_difference(study);
    rounding->sides = g_strjoin(" ", source, difference, NULL);
}
