/* Runs formulas on either side. Worker threads only. */
#pragma once

#include "device/queue.h"
#include "precision/expression/formula.h"

typedef struct {
    const Formula *formula;
    /* One result for each argument. With none, `results` gets the value of every step if
     * `traced`, and else the one result. */
    const double *arguments;
    guint count;
    gboolean traced;
    Slot *results;

    /* Filled in. */
    const char *missing; /* why there are no results, translated; NULL if there are */
    gboolean modelled;   /* Lockstep, and no compiler, chose what to fuse and flush */
    gboolean guessed;    /* it was compiled, but the emulator had to guess what was fused */
} FormulaRun;

void run_on_cpu(FormulaRun *run, EvalBuild build);

/* Compiled; or with no compiler, or if that would take long, by interpreting them. */
gboolean run_on_gpu(Queue *queue, FormulaRun *runs, guint count, EvalBuild build, GError **error);

/* The second of those ways, whatever is at hand. */
gboolean run_interpreted(Queue *queue, FormulaRun *run, EvalBuild build, GError **error);

/* Either side, by the build. With no queue a GPU build is missing. */
gboolean run_on_side(Queue *queue, FormulaRun *runs, guint count, EvalBuild build, GError **error);
