/* Gathers pairs from the CPU's arrays, from the output and from --expect. A printed number that
 * came back from the GPU is looked up there, which gives its exact value. */
#include "program/rounding/pairs.h"

#include "base/number.h"
#include "program/rounding/printed.h"

#define MOST_SEARCHED (1 << 20) /* of the numbers that came back */
#define MOST_ALIKE 64           /* of those, that are looked at for one printed number */

/* Printed numbers that did not come back as they are, and are neither called results nor the same
 * in two runs, make a pair only if most are this close. */
#define CLOSE 0.5
#define CLOSE_IF_WHOLE 0.1
/* A time, or a setting such as 2.5, may well be the same twice in this many digits. */
#define DIGITS_OF_CHANCE 4

typedef struct {
    double value, error;
    const TrialResult *result;
} Returned;

static void pairs_free(gpointer data)
{
    g_array_unref(((Pairs *)data)->pairs);
    g_free(data);
}

static Pairs *pairs_new(PairsKind kind, guint64 id)
{
    Pairs pairs = {.kind = kind, .id = id, .pairs = g_array_new(FALSE, FALSE, sizeof(Pair))};
    return g_memdup2(&pairs, sizeof pairs);
}

static Pairs *pair_arrays(const TrialResult *result)
{
    Pairs *pairs = pairs_new(PAIRS_IN_ARRAYS, result->series << 48 ^ result->turn);
    pairs->result = result;
    pairs->are_whole = result->float_bytes == 0;
    pairs->entries = result->entries;
    pairs->differing = result->differing;
    pairs->largest_gap = result->largest_gap;
    for (guint64 i = 0; i < result->kept; i++) {
        Pair pair = {.key = journal_kept_index(i, result->entries),
                     .cpu = result->answer[i],
                     .gpu = result->values[i],
                     .error = result->errors ? result->errors[i] : NAN};
        g_array_append_val(pairs->pairs, pair);
    }
    Pair worst = {.key = result->worst.index,
                  .cpu = result->worst.cpu,
                  .gpu = result->worst.gpu,
                  .error = NAN};
    if (result->entries > result->kept && !pairs_find(pairs, worst.key))
        g_array_insert_val(pairs->pairs, JOURNAL_KEPT_ENTRIES / 2, worst);
    return pairs;
}

static Returned returned_at(const TrialResult *result, guint64 index)
{
    return (Returned){.value = result->values[index],
                      .error = result->errors ? result->errors[index] : NAN,
                      .result = result};
}

static int compare_returned(gconstpointer first, gconstpointer second)
{
    double one = ((const Returned *)first)->value, other = ((const Returned *)second)->value;
    return (one > other) - (one < other);
}

static GArray *list_returned(const StudyTrial *trial)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Returned));
    for (guint i = trial->results->len; i-- > 0 && all->len < MOST_SEARCHED;) {
        const TrialResult *result = trial->results->pdata[i];
        for (guint64 j = 0; j < result->kept; j++) {
            Returned returned = returned_at(result, j);
            if (isfinite(returned.value))
                g_array_append_val(all, returned);
        }
    }
    g_array_sort(all, compare_returned);
    return all;
}

static guint find_first_from(const GArray *all, double value)
{
    guint low = 0, high = all->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(all, Returned, middle).value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Its result is NULL if it is none of them, and its error NaN if they leave that open. */
static Returned look_up(const StudyTrial *trial, const GArray *all, PrintedNumber number,
                        guint64 index)
{
    double doubt = number.doubt + fabs(number.value) * DBL_EPSILON;
    for (guint i = trial->results->len; i-- > 0 && trial->results->len - i < MOST_ALIKE;) {
        const TrialResult *result = trial->results->pdata[i];
        if (index < MIN(result->kept, JOURNAL_KEPT_ENTRIES / 2) &&
            fabs(result->values[index] - number.value) <= doubt)
            return returned_at(result, index);
    }
    Returned found = {.error = NAN};
    guint first = find_first_from(all, number.value - doubt);
    for (guint i = first; i < MIN(all->len, first + MOST_ALIKE); i++) {
        Returned each = g_array_index(all, Returned, i);
        if (each.value > number.value + doubt)
            break;
        if (i == first)
            found = each;
        else if (each.value != found.value || each.error != found.error)
            found.error = NAN;
    }
    return found;
}

static void add_printed(Pairs *pairs, const PrintedPair *printed, Returned returned)
{
    Pair pair = {.key = printed->key,
                 .cpu = printed->cpu.value,
                 .gpu = printed->gpu.value,
                 .error = (returned.value - printed->gpu.value) + returned.error,
                 .doubt = printed->cpu.doubt + printed->gpu.doubt,
                 .output_line = printed->line};
    gboolean is_first = pairs->entries++ == 0;
    pairs->result = is_first || pairs->result == returned.result ? returned.result : NULL;
    pairs->are_whole = (is_first || pairs->are_whole) && printed->cpu.is_whole &&
                       printed->gpu.is_whole && !(returned.result && returned.result->float_bytes);
    pairs->are_named_alike = (is_first || pairs->are_named_alike) && printed->is_named_alike;
    pairs->name_results = (is_first || pairs->name_results) && printed->names_result;
    pairs->differing += pair.cpu != pair.gpu;
    pairs->largest_gap = MAX(pairs->largest_gap, fabs(pair_difference(&pair)));
    g_array_append_val(pairs->pairs, pair);
}

static gboolean is_believable(const Pairs *pairs)
{
    guint close = 0;
    for (guint i = 0; i < pairs->pairs->len; i++) {
        const Pair *pair = pairs_at(pairs, i);
        close += fabs(pair_difference(pair)) <=
                 (pairs->are_whole ? CLOSE_IF_WHOLE : CLOSE) * pair_size(pair);
    }
    return pairs->kind == PAIRS_EXPECTED || pairs->name_results || 2 * close > pairs->pairs->len ||
           (pairs->result && (!pairs->are_whole || pairs->are_named_alike));
}

static int compare_keys(gconstpointer first, gconstpointer second)
{
    guint64 one = ((const Pair *)first)->key, other = ((const Pair *)second)->key;
    return (one > other) - (one < other);
}

/* Takes `found`. */
static void add_all_printed(StudyTrial *trial, PairsKind kind, GArray *found, GHashTable *steady)
{
    g_autoptr(GArray) printed = found, all = found->len > 0 ? list_returned(trial) : NULL;
    g_autoptr(GHashTable) quantities = g_hash_table_new(NULL, NULL);
    guint first = trial->pairs->len;
    for (guint i = 0; i < printed->len; i++) {
        PrintedPair each = g_array_index(printed, PrintedPair, i);
        if (each.is_in_table && !g_hash_table_contains(steady, GSIZE_TO_POINTER(each.quantity)))
            continue;
        Returned returned = look_up(trial, all, each.gpu, each.index);
        if (!each.has_sides && !returned.result) {
            each.gpu = each.cpu;
            each.cpu = g_array_index(printed, PrintedPair, i).gpu;
            if (!(returned = look_up(trial, all, each.gpu, each.index)).result)
                continue;
        }
        Pairs *pairs = g_hash_table_lookup(quantities, GSIZE_TO_POINTER(each.quantity));
        if (!pairs && g_hash_table_size(quantities) < JOURNAL_LISTED) {
            g_ptr_array_add(trial->pairs, pairs = pairs_new(kind, each.quantity));
            g_hash_table_insert(quantities, GSIZE_TO_POINTER(each.quantity), pairs);
        }
        if (pairs)
            add_printed(pairs, &each, returned);
        trial->is_incomplete |= !pairs;
    }
    for (guint i = trial->pairs->len; i-- > first;) {
        Pairs *pairs = trial->pairs->pdata[i];
        g_array_sort(pairs->pairs, compare_keys);
        if (!is_believable(pairs) && !g_hash_table_contains(steady, GSIZE_TO_POINTER(pairs->id)))
            g_ptr_array_remove_index(trial->pairs, i);
    }
}

static GArray *find_printed(const ProgramResult *result)
{
    const GString *output = result->output, *errors = result->errors;
    g_autoptr(GString) both = g_string_new_len(output->str, (gssize)output->len);
    g_string_append_len(g_string_append_c(both, '\n'), errors->str, (gssize)errors->len);
    return printed_find_pairs(span_of_string(both));
}

void pairs_list_steady(const ProgramResult *first, const ProgramResult *second, GHashTable *steady)
{
    g_autoptr(GArray) firsts = find_printed(first), seconds = find_printed(second);
    for (guint i = 0; i < MIN(firsts->len, seconds->len); i++) {
        const PrintedPair *one = &g_array_index(firsts, PrintedPair, i);
        const PrintedPair *other = &g_array_index(seconds, PrintedPair, i);
        double value = one->cpu.value;
        gboolean is_long = g_ascii_strtod(NUMBER_DIGITS(DIGITS_OF_CHANCE, value), NULL) != value;
        if (one->has_sides && (one->is_named_alike || one->is_in_table) && !one->cpu.is_whole &&
            is_long && one->quantity == other->quantity && other->cpu.value == value)
            g_hash_table_add(steady, GSIZE_TO_POINTER(one->quantity));
    }
}

void trial_find_pairs(StudyTrial *trial, const char *expected, GHashTable *steady)
{
    g_clear_pointer(&trial->pairs, g_ptr_array_unref);
    trial->pairs = g_ptr_array_new_with_free_func(pairs_free);
    for (guint i = 0; i < trial->results->len; i++)
        if (((const TrialResult *)trial->results->pdata[i])->answer)
            g_ptr_array_add(trial->pairs, pair_arrays(trial->results->pdata[i]));
    const GString *output = trial->result->output;
    add_all_printed(trial, PAIRS_PRINTED, find_printed(trial->result), steady);
    if (expected)
        add_all_printed(trial, PAIRS_EXPECTED,
                        printed_pair_with_expected(span_of_string(output), span_of(expected),
                                                   &trial->has_other_differences),
                        steady);
}

const Pairs *trial_find_same_pairs(const StudyTrial *trial, const Pairs *like)
{
    for (guint i = 0; i < trial->pairs->len; i++) {
        const Pairs *pairs = trial->pairs->pdata[i];
        if (pairs->kind == like->kind && pairs->id == like->id &&
            (like->kind != PAIRS_IN_ARRAYS || pairs->entries == like->entries))
            return pairs;
    }
    return NULL;
}

const Pair *pairs_find(const Pairs *pairs, guint64 key)
{
    return bsearch(&(Pair){.key = key}, pairs->pairs->data, pairs->pairs->len, sizeof(Pair),
                   compare_keys);
}
