/* Compares what two programs printed or saved. Reading and lining up are here; the judgement is
 * that of check/compare. */
#pragma once

#include "check/compare/compare.h"
#include "precision/precision-inputs.h"

typedef struct {
    GBytes *content[2];
    const char *names[2]; /* for messages */
    CompareOptions options;
} CompareRequest;

/* Reads a tolerance such as 1e-4 or 0.01%. */
gboolean compare_parse_tolerance(const char *text, double *tolerance, GError **error);

/* Worker thread. Reads both outputs, as tables if they are tables and else as logs. */
Comparison *compare_run(const CompareRequest *request, Progress *progress, GError **error);

/* The same for the two texts or files of `inputs`, which messages call by `names`. */
Comparison *compare_inputs_run(const CompareInputs *inputs, const char *const names[2],
                               const CompareOptions *options, Progress *progress, GError **error);
