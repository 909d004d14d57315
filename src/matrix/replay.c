/* Tries the expected order of summation and then the common ones, until one gives a result's
 * bits. */
#include "matrix/replay.h"

#include "base/parallel.h"
#include "base/seeded.h"

#include <stdatomic.h>

/* A product of more terms is replayed on a sample of its entries, of at least the second size. */
#define MOST_TERMS 0x1p24
#define LEAST_SAMPLE 16
#define ENTRIES_PER_SHARE 64

typedef struct {
    const Product *product;
    const Table *result;
    gsize must_include, entries;
    SumOrder order;
    atomic_bool refuted;
} Trial;

static gboolean reproduces(const Trial *trial, gsize index)
{
    gsize n = trial->product->n;
    return float_same(sum_order_replay(trial->order, trial->product, index / n, index % n, NULL),
                      table_at(trial->result, index));
}

static void try_share(gsize share, gpointer data)
{
    Trial *trial = data;
    gsize count = table_count(trial->result);
    gsize end = MIN((share + 1) * ENTRIES_PER_SHARE, trial->entries),
          stretch = count / trial->entries;
    /* One entry from each stretch of the result, so that a sample covers all of it. */
    for (gsize i = share * ENTRIES_PER_SHARE; i < end && !trial->refuted; i++)
        if (!reproduces(trial, i * count / trial->entries + seeded_bits(1, i) % stretch))
            trial->refuted = TRUE;
}

static gboolean try_order(Trial *trial, SumOrder order)
{
    trial->order = order;
    trial->refuted = !reproduces(trial, trial->must_include);
    if (!trial->refuted)
        parallel_for((trial->entries - 1) / ENTRIES_PER_SHARE + 1, try_share, trial);
    return !trial->refuted;
}

/* Flushing and TF32 are named only when the bits cannot be had without them. */
static gboolean try_expected(Trial *trial, SumOrder expected)
{
    SumOrder unaltered = expected;
    unaltered.flushes = unaltered.tf32 = FALSE;
    return try_order(trial, unaltered) ||
           ((expected.flushes || expected.tf32) && try_order(trial, expected));
}

static gboolean try_common(Trial *trial)
{
    static const SumOrder sequences[] = {
        {0},          {.flushes = TRUE}, {.reversed = TRUE}, {.lanes = 2},
        {.lanes = 4}, {.lanes = 8},      {.lanes = 16},      {.lanes = 32},
    };
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(sequences); i++) {
        SumOrder order = sequences[i / 2];
        order.fused = i % 2 == 0;
        if (try_order(trial, order))
            return TRUE;
    }
    return FALSE;
}

Replay replay_search(const Product *product, const Table *result, const SumOrder *expected,
                     gsize must_include)
{
    double affordable = MAX(MOST_TERMS / (double)product->k, LEAST_SAMPLE);
    Trial trial = {
        .product = product,
        .result = result,
        .must_include = must_include,
        .entries = MIN(table_count(result), (gsize)affordable),
    };
    if ((expected && try_expected(&trial, *expected)) || try_common(&trial))
        return (Replay){.found = TRUE, .order = trial.order, .entries = trial.entries};
    return (Replay){0};
}
