/* The reasoning behind eval_run(). */
#pragma once

#include "precision/expression/eval.h"

/* The value of every step of one row on one side. */
typedef struct {
    const Exact *exact;
    const Program *program;
    Build build;
    const Slot *slots;
} Trace;

void finding_add(GArray *findings, Cause cause, int step, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds a finding for each way in which the result left the true value, and returns the chief. */
Cause explain_error(const Trace *trace, GArray *findings);

/* The same for each place where the two results, which differ, began to. `usual` is the GPU's
 * trace without fast maths if `gpu` is one with it, or else NULL. */
Cause explain_difference(const Trace *cpu, const Trace *gpu, const Trace *usual, GArray *findings);

/* Fills in report->remedies. */
gboolean remedies_find(EvalReport *report, const Exact *exact, Queue *queue, Progress *progress,
                       GError **error);
