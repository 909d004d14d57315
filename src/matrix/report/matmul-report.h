/* The Matrices lab's report: the one wording of a run, for the terminal, a forum and scripts. */
#pragma once

#include "matrix/matmul-job.h"

/* Of an outcome that lacks only its report. */
Report *matmul_report_new(const MatmulJob *job, const Device *device, const MatmulOutcome *outcome);
