/* The numbers that a program has from both sides, lined up. */
#pragma once

#include "program/rounding/trial.h"

#include <math.h>

typedef struct {
    guint64 key; /* the same in another run of the program */
    double cpu, gpu;
    double error;      /* what makes the GPU's exact; NaN if that is not known */
    double doubt;      /* how much of their difference the printing may account for */
    guint output_line; /* where it was printed, or 0 */
} Pair;

typedef enum {
    PAIRS_IN_ARRAYS,
    PAIRS_PRINTED,
    PAIRS_EXPECTED, /* `cpu` is from --expect */
} PairsKind;

/* Those of one quantity. */
typedef struct {
    PairsKind kind;
    guint64 id;                /* the same in another run */
    const TrialResult *result; /* that the GPU's numbers are from, or NULL */
    GArray *pairs;             /* in the order of their keys; of a long array, only some */
    gboolean are_whole;
    gboolean are_named_alike, name_results; /* as PrintedPair has them */
    guint64 entries, differing;
    double largest_gap;
} Pairs;

/* Adds to `steady` the id of each printed quantity whose CPU's number two runs agree on, to many
 * digits. That is no time, and so it is a result however far the GPU's is from it. */
void pairs_list_steady(const ProgramResult *first, const ProgramResult *second, GHashTable *steady);

/* Fills the trial's pairs. `expected` may be NULL. */
void trial_find_pairs(StudyTrial *trial, const char *expected, GHashTable *steady);

/* NULL if there is none. */
const Pairs *trial_find_same_pairs(const StudyTrial *trial, const Pairs *like);
const Pair *pairs_find(const Pairs *pairs, guint64 key);

/* Whether they differ, and say something that an array's pairs do not. */
static inline gboolean pairs_need_explaining(const Pairs *pairs)
{
    return pairs->differing > 0 &&
           !(pairs->kind == PAIRS_PRINTED && pairs->result && pairs->result->differing > 0);
}

static inline const Pair *pairs_at(const Pairs *pairs, guint index)
{
    return &g_array_index(pairs->pairs, Pair, index);
}

/* The CPU's less the GPU's. Infinite if only one is finite. */
static inline double pair_difference(const Pair *pair)
{
    if (pair->cpu == pair->gpu || (isnan(pair->cpu) && isnan(pair->gpu)))
        return 0;
    return isfinite(pair->cpu - pair->gpu) ? pair->cpu - pair->gpu : INFINITY;
}

static inline double pair_size(const Pair *pair)
{
    double size = fmax(fabs(pair->cpu), fabs(pair->gpu));
    return isfinite(size) ? size : 0;
}
