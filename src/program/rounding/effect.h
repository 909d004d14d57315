/* Measures what an experiment did to the difference between the sides. */
#pragma once

#include "program/rounding/pairs.h"
#include "program/rounding/rounding.h"

typedef struct {
    ExperimentEffect effect;
    double difference; /* the largest in the experiment; NaN if it has no pairs */
    /* Where it stays: in which of the baseline's pairs, and how many times their rounding. */
    const Pairs *staying;
    double excess;
} Effect;

/* `trial` is `baseline` itself for EXPERIMENT_EXACT. */
Effect effect_measure(const StudyTrial *baseline, const StudyTrial *trial, ExperimentKind kind);

/* Whether a trial's results are the baseline's but for rounding. If not, it did other work: it read
 * another input, or the change broke it. */
gboolean trial_does_same_work(const StudyTrial *baseline, const StudyTrial *trial);
