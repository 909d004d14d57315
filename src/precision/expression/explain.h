/* The reasoning behind eval_run(). */
#pragma once

#include "precision/expression/eval.h"

/* The value of every step of one row on one side. */
typedef struct {
    const Exact *exact;
    const Formula *formula;
    EvalBuild build;
    const Slot *slots;
} StepTrace;

void explanation_add(GArray *explanations, EvalCause cause, int step, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds an explanation for each way in which the result left the true value, and returns the chief.
 */
EvalCause explain_error(const StepTrace *trace, GArray *explanations);

/* The same for each place where the two results, which differ, began to. `usual` is the GPU's
 * trace without fast maths if `gpu` is one with it, or else NULL. */
EvalCause explain_difference(const StepTrace *cpu, const StepTrace *gpu, const StepTrace *usual,
                             GArray *explanations);

/* Fills in result->remedies. */
gboolean remedies_find(EvalResult *result, const Exact *exact, Queue *queue, Progress *progress,
                       GError **error);
