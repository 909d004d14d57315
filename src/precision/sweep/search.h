/* The quick search of kernels/precision/scan.h, over a range of floats, on either side. */
#pragma once

#include "precision/scan.h"
#include "precision/sweep/sweep-range.h"

typedef struct {
    const Expression *expression;
    const Formula *formula; /* its argument and result are floats */
    const SweepRange *range;
    EvalBuild build;
    gboolean must_be_exhaustive;

    /* Filled in. */
    guint64 tried; /* 0 if this side has no quick search */
    double seconds;
    ScanResult bins[SWEEP_BINS];
} SweepSearch;

/* `queue` is needed for a GPU's build only. */
gboolean search_run(SweepSearch *search, Queue *queue, Progress *progress, GError **error);
