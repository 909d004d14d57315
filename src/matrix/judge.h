/* Decides whether a difference between two products is a bug or rounding. */
#pragma once

#include "matrix/matmul-result.h"

/* Completes a result that has its product and both sides: measures, verdict, sentence and
 * details. `rerun` runs the second side's kernel again, if the evidence needs it. */
gboolean matmul_judge(MatmulResult *result, MatmulRerun rerun, Progress *progress, GError **error);
