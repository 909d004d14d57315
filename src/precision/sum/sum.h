/* The same floats added by every method on both sides, with each one's error and cost. */
#pragma once

#include "base/verdict.h"
#include "precision/expression/reading.h"
#include "precision/sum/sum-method.h"
#include "precision/sum/sum-source.h"

#define SUM_MAX_RUNS 20

typedef struct {
    guint runs; /* 0 if the method did not run on this side */
    double seconds[SUM_MAX_RUNS];
    double median_seconds;
    NumberReading readings[SUM_MAX_RUNS]; /* of each run's total, rounded to float */
    guint distinct, worst; /* how many different totals, and which run is furthest out */
    double least, most;
} SumOutcome;

typedef struct {
    const Device *device;
    gsize count, rounded_count;
    char *exact;
    SumOutcome cpu[SUM_METHOD_COUNT], gpu[SUM_METHOD_COUNT];
    Verdict verdict; /* on the CPU's serial sum against the GPU's tree and atomics */
    char *sentence;
    GPtrArray *notes;
    GPtrArray *reading_notes; /* those of the source, or NULL */
    guint64 seed;             /* of the source */
} SumResult;

typedef struct {
    SumSource source; /* borrowed */
    guint methods;    /* a bit for each; 0 asks for all */
    /* For the benchmark: more runs, and of the CPU's sums only those needed to check them. */
    gboolean is_benchmark;
} SumRequest;

/* Worker thread. On the CPU device the GPU's side is not run. */
SumResult *sum_run(const SumRequest *request, const Device *device, Progress *progress,
                   GError **error);
void sum_result_free(SumResult *result);

static inline const NumberReading *sum_worst(const SumOutcome *outcome)
{
    return &outcome->readings[outcome->worst];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SumResult, sum_result_free)
