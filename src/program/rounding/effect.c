/* Rounding depends on the precision, and a slip in a formula does not. So what changes between
 * floats and doubles measures the rounding of both sides, and what is left is something else.
 *
 * Differences are compared at their largest, since any one entry may agree by luck. That is done
 * twice: as they are, and relative to each entry's size, for results whose entries vary widely. */
#include "program/rounding/effect.h"

#define FLOAT_ROUNDING 0x1p-24
#define DOUBLE_ROUNDING 0x1p-53
#define PRECISION_GAINED (DOUBLE_ROUNDING / FLOAT_ROUNDING)

#define LEAST_ROUNDINGS 4    /* that a result is taken to have had */
#define FAR_ABOVE 10         /* what was measured */
#define FAR_ABOVE_GUESS 1000 /* what was scaled from another precision */
#define SHRINKING_SLACK 100
#define UNKNOWN_ROUNDING 1e-4 /* of the program that wrote the expected output */

/* Errors this large no longer scale with the precision, as in a chaotic system. */
#define SATURATED 0.01

/* How far results may move in an experiment: by this part of their size, and by their errors. */
#define MOST_MOVEMENT 0.05
#define MOST_MOVEMENT_WITH_FLIPS 0.5

/* Each is the largest over the entries that both runs have. */
typedef struct {
    guint count;
    double size;
    double before, after; /* the difference, without what printing may account for */
    double kept;          /* as much of it as both runs have */
    double change;        /* of the difference */
    double movement;      /* of the two sides */
    double error;         /* of the baseline's GPU */
    double other_error;   /* of the experiment's GPU */
} Spread;

static double beyond_doubt(const Pair *pair)
{
    return fmax(0, fabs(pair_difference(pair)) - pair->doubt);
}

static Spread measure_spread(const Pairs *own, const Pairs *others, gboolean is_relative)
{
    Spread spread = {0};
    for (guint i = 0; i < own->pairs->len; i++) {
        const Pair *pair = pairs_at(own, i), *other = pairs_find(others, pair->key);
        double unit = is_relative ? pair_size(pair) : 1;
        if (!other || unit == 0)
            continue;
        double before = pair_difference(pair), after = pair_difference(other);
        double kept = before * after > 0 ? fmin(beyond_doubt(pair), beyond_doubt(other)) : 0;
        double movement = fabs(pair->cpu - other->cpu) + fabs(pair->gpu - other->gpu);
        spread.count++;
        spread.size = fmax(spread.size, pair_size(pair) / unit);
        spread.before = fmax(spread.before, beyond_doubt(pair) / unit);
        spread.after = fmax(spread.after, beyond_doubt(other) / unit);
        spread.kept = fmax(spread.kept, kept / unit);
        spread.change =
            fmax(spread.change, isfinite(before - after) ? fabs(before - after) / unit : INFINITY);
        spread.movement = fmax(spread.movement, movement / unit);
        spread.error = fmax(spread.error, fabs(pair->error) / unit);
        spread.other_error = fmax(spread.other_error, fabs(other->error) / unit);
    }
    return spread;
}

static double find_largest_gap(const Pairs *pairs)
{
    double largest = pairs->kind == PAIRS_IN_ARRAYS ? pairs->largest_gap : 0;
    for (guint i = 0; i < pairs->pairs->len; i++)
        largest = fmax(largest, beyond_doubt(pairs_at(pairs, i)));
    return largest;
}

static double find_largest_size(const Pairs *pairs)
{
    double largest = 0;
    for (guint i = 0; i < pairs->pairs->len; i++)
        largest = fmax(largest, pair_size(pairs_at(pairs, i)));
    return largest;
}

static double find_largest_relative_error(const StudyTrial *trial)
{
    double largest = 0;
    for (guint i = 0; i < trial->results->len; i++) {
        const TrialResult *result = trial->results->pdata[i];
        if (!result->errors)
            return INFINITY;
        largest = fmax(largest, result->blame.errors / result->blame.values);
    }
    return largest;
}

static gboolean has_narrow_floats(const StudyTrial *trial)
{
    for (guint i = 0; i < trial->result->ptx->len; i++)
        if (g_regex_match_simple("\\.(b?f16|tf32|e4m3|e5m2)|\\stex\\.",
                                 trial->result->ptx->pdata[i], G_REGEX_RAW, 0))
            return TRUE;
    return FALSE;
}

/* Formats narrower than a float are the same in every experiment, so only shadows measure them. */
static gboolean is_rounding_measured(const StudyTrial *baseline, const Pairs *pairs)
{
    gboolean has_errors =
        baseline->has_shadows && !baseline->gaps && !isnan(pairs_at(pairs, 0)->error);
    return has_errors || !has_narrow_floats(baseline);
}

/* A choice that rounding flips changes a number by any amount, and may do so in doubles too. */
static gboolean may_be_flips(const StudyTrial *baseline, const Pairs *pairs, double bar)
{
    guint64 count = 0;
    for (guint i = 0; i < pairs->pairs->len; i++)
        count += fabs(pair_difference(pairs_at(pairs, i))) > bar;
    if (pairs->are_whole && baseline->flips > 0 && pairs->largest_gap <= FAR_ABOVE)
        return count <= FAR_ABOVE * baseline->flips;
    return count <= baseline->flips && 2 * count < pairs->entries;
}

/* How many times the rounding the difference that stays is; 0 unless that is far above it. */
static double find_excess(const StudyTrial *trial, const Pairs *pairs, Spread spread,
                          ExperimentKind kind)
{
    double least =
        pairs->kind == PAIRS_EXPECTED && !pairs->are_whole ? UNKNOWN_ROUNDING * spread.size : 0;
    if (kind == EXPERIMENT_FLOATS) {
        gboolean is_saturated = !(spread.movement < SATURATED * spread.size);
        double rounding = PRECISION_GAINED * spread.movement + spread.error + least +
                          LEAST_ROUNDINGS * DOUBLE_ROUNDING * spread.size;
        return !is_saturated && spread.before > FAR_ABOVE_GUESS * rounding
                   ? spread.before / rounding
                   : 0;
    }
    least += pairs->are_whole ? DBL_EPSILON : LEAST_ROUNDINGS * FLOAT_ROUNDING * spread.size;
    double rounding = spread.change + spread.error + least;
    if (spread.kept > FAR_ABOVE * rounding)
        return spread.kept / rounding;

    /* The rounding of floats can hide a slip that doubles bring out. Their own rounding then has to
     * be measured, since it may be as bad; and a difference that floats did not have is no proof.
     */
    if (kind != EXPERIMENT_DOUBLES || !trial->has_shadows || trial->gaps || trial->flips > 0 ||
        spread.after > FAR_ABOVE * (spread.before + spread.error))
        return 0;
    double in_doubles = fmax(spread.other_error, find_largest_relative_error(trial) * spread.size);
    gboolean is_far =
        spread.after > FAR_ABOVE_GUESS * in_doubles && spread.after > FAR_ABOVE * FAR_ABOVE * least;
    return is_far ? spread.after / (in_doubles + least) : 0;
}

static double measure_staying(const StudyTrial *baseline, const StudyTrial *trial, const Pairs *own,
                              const Pairs *others, ExperimentKind kind)
{
    Spread plain = measure_spread(own, others, FALSE), relative = measure_spread(own, others, TRUE);
    if (plain.count == 0 || !isfinite(own->largest_gap) || !isfinite(others->largest_gap) ||
        !is_rounding_measured(baseline, own) ||
        may_be_flips(baseline, own, plain.before / FAR_ABOVE))
        return 0;
    return fmax(find_excess(trial, own, plain, kind), find_excess(trial, own, relative, kind));
}

static gboolean has_shrunk(const Pairs *own, const Pairs *others, ExperimentKind kind)
{
    Spread spread = measure_spread(own, others, FALSE);
    double before = own->largest_gap, after = find_largest_gap(others),
           size = find_largest_size(own);
    if (!isfinite(before) || !isfinite(after) || own->are_whole)
        return FALSE;
    double in_floats = fmax(fmax(before, after), fmax(spread.movement, FLOAT_ROUNDING * size));
    double in_doubles = SHRINKING_SLACK * PRECISION_GAINED * in_floats;
    if (kind == EXPERIMENT_FLOATS)
        return find_largest_gap(own) <= in_doubles && after > FAR_ABOVE_GUESS * before;
    /* A constant that is written to a float's digits, such as π, stays that far off in doubles. */
    gboolean is_from_constant = after <= FLOAT_ROUNDING * size && after <= before / LEAST_ROUNDINGS;
    return kind == EXPERIMENT_DOUBLES && others->largest_gap < before &&
           (after <= in_doubles || is_from_constant);
}

static ExperimentEffect compare_with_exact(const Pairs *pairs, double *difference)
{
    double largest = 0;
    for (guint i = 0; i < pairs->pairs->len; i++) {
        const Pair *pair = pairs_at(pairs, i);
        double gap = fabs(pair_difference(pair) - pair->error);
        if (isnan(gap) && pair_difference(pair) != 0)
            return EFFECT_NOT_MADE;
        largest = fmax(largest, gap - pair->doubt / 2);
    }
    *difference = fmax(*difference, largest);
    if (pairs->pairs->len < pairs->entries || pairs->largest_gap <= SHRINKING_SLACK * largest)
        return EFFECT_UNCLEAR;
    return largest == 0 && pairs->kind == PAIRS_IN_ARRAYS ? EFFECT_REMOVES : EFFECT_SHRINKS;
}

static ExperimentEffect measure_pairs(const StudyTrial *baseline, const StudyTrial *trial,
                                      const Pairs *own, ExperimentKind kind, Effect *effect)
{
    if (kind == EXPERIMENT_EXACT)
        return compare_with_exact(own, &effect->difference);
    const Pairs *others = trial_find_same_pairs(trial, own);
    /* Many programs print their numbers only when they differ. */
    if (!others)
        return baseline->has_failed && !trial->has_failed ? EFFECT_PASSES : EFFECT_UNCLEAR;
    effect->difference = fmax(effect->difference, others->largest_gap);
    /* With fewer digits, a slip too may vanish. */
    if (others->differing == 0)
        return kind == EXPERIMENT_FLOATS ? EFFECT_UNCLEAR : EFFECT_REMOVES;
    double excess = measure_staying(baseline, trial, own, others, kind);
    if (excess > effect->excess) {
        effect->excess = excess;
        effect->staying = own;
    }
    return excess > 0                      ? EFFECT_STAYS
           : has_shrunk(own, others, kind) ? EFFECT_SHRINKS
                                           : EFFECT_UNCLEAR;
}

/* Floats may be too far off for the CPU's answer to be found, and doubles then show a slip. */
static double find_new_difference(const StudyTrial *baseline, const StudyTrial *trial)
{
    for (guint i = 0; i < trial->pairs->len; i++) {
        const Pairs *pairs = trial->pairs->pdata[i];
        gboolean is_sure = pairs->kind != PAIRS_IN_ARRAYS || !pairs->result->is_far;
        if (is_sure && !trial_find_same_pairs(baseline, pairs) &&
            find_largest_gap(pairs) > FLOAT_ROUNDING * find_largest_size(pairs))
            return pairs->largest_gap;
    }
    return NAN;
}

Effect effect_measure(const StudyTrial *baseline, const StudyTrial *trial, ExperimentKind kind)
{
    Effect effect = {.effect = EFFECT_REMOVES, .difference = NAN};
    gboolean has_pairs = FALSE;
    for (guint i = 0; i < baseline->pairs->len; i++) {
        const Pairs *own = baseline->pairs->pdata[i];
        if (!pairs_need_explaining(own))
            continue;
        ExperimentEffect each = measure_pairs(baseline, trial, own, kind, &effect);
        effect.effect = MAX(effect.effect, each);
        has_pairs = TRUE;
    }
    if (!has_pairs && kind == EXPERIMENT_EXACT)
        effect.effect = EFFECT_NOT_MADE;
    else if (!has_pairs)
        effect.effect =
            trial->has_failed || kind == EXPERIMENT_FLOATS ? EFFECT_UNCLEAR : EFFECT_PASSES;
    if (kind == EXPERIMENT_FLOATS && effect.effect == EFFECT_PASSES)
        effect.effect = EFFECT_UNCLEAR;
    double other = kind == EXPERIMENT_DOUBLES ? find_new_difference(baseline, trial) : NAN;
    if (!isnan(other) && effect.effect < EFFECT_UNCLEAR)
        effect = (Effect){.effect = EFFECT_UNCLEAR, .difference = other};
    return effect;
}

static gboolean is_near(const StudyTrial *baseline, const TrialResult *own,
                        const TrialResult *other, double error_scale)
{
    double moved = 0, size = 0, error = 0;
    for (guint64 i = 0; i < own->kept; i++) {
        if (!isfinite(own->values[i]) || !isfinite(other->values[i]))
            continue;
        moved += fabs(own->values[i] - other->values[i]);
        size += fabs(own->values[i]);
        error += own->errors && isfinite(own->errors[i]) ? fabs(own->errors[i]) : 0;
    }
    double share = baseline->flips > 0 ? MOST_MOVEMENT_WITH_FLIPS : MOST_MOVEMENT;
    return moved <= share * size + FAR_ABOVE * error_scale * error;
}

gboolean trial_does_same_work(const StudyTrial *baseline, const StudyTrial *trial)
{
    guint found = 0;
    for (guint i = 0; i < baseline->results->len; i++) {
        const TrialResult *own = baseline->results->pdata[i],
                          *other = trial_find_result(trial, own);
        gboolean is_narrowed = other && other->float_bytes < own->float_bytes;
        if (other && !is_near(baseline, own, other, is_narrowed ? 1 / PRECISION_GAINED : 1))
            return FALSE;
        found += other != NULL;
    }
    return found > 0 || baseline->results->len == 0;
}
