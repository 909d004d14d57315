/* CUDA source for formulas. It is made from their steps alone: no name or digit that was typed
 * is in it, and every number arrives at run time, so the compiler can fold nothing away. */
#pragma once

#include "precision/expression/run.h"

/* The compiler cannot be cancelled, and takes tenths of a second for each of these. */
#define CUDA_SOURCE_MAX_LIBRARY_CALLS 32
gboolean cuda_source_is_quick(const Formula *formula);

/* Kernels run_0, run_1…, each (const Slot *inputs, const double *arguments, int count, Slot *). */
char *cuda_source_for_runs(const FormulaRun *runs, guint count);

/* The kernel scan(const Slot *inputs, const Ball *truths, const ScanPiece *, ScanResult *), for a
 * formula whose argument is a float. `reference` is the same expression in double. */
char *cuda_source_for_scan(const Formula *formula, const Formula *reference);

/* The kernel values(const Slot *inputs, const ScanPiece *, float *), for the same kind of formula.
 * A row of the grid takes a piece, and gives it as many places as the row has threads. */
char *cuda_source_for_values(const Formula *formula);
