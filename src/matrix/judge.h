#pragma once

#include "matrix/matmul-report.h"

/* Completes a report that has its product and both sides' results: measures, verdict, sentence and
 * details. `rerun` runs the second side's kernel again, if the evidence needs it. */
gboolean matmul_judge(MatmulReport *report, Rerun rerun, Progress *progress, GError **error);
