/* Runs the ladder of kernels on the device in use, and draws it.
 *
 * Signal "run-wanted": the user pressed Run, and the page should call benchmark_view_run().
 * Signal "closed": they want to go back. */
#pragma once

#include "matrix/matrix-inputs.h"

#include <gtk/gtk.h>

#define BENCHMARK_TYPE_VIEW (benchmark_view_get_type())
G_DECLARE_FINAL_TYPE(BenchmarkView, benchmark_view, BENCHMARK, VIEW, GtkBox)

/* Unless the inputs are plain, their kernel joins in. */
void benchmark_view_run(BenchmarkView *self, const MatrixInputs *inputs);
