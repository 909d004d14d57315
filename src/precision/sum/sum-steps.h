/* The functions that the table of methods is made of. */
#pragma once

#include "precision/sum/sum-method.h"

typedef void CpuAdd(CpuSum *sum, const float *values, gsize count);
typedef double CpuFinish(CpuSum *sum);
typedef gboolean GpuLaunch(const SumMethod *method, GpuSum *sum, double *result, GError **error);

CpuAdd add_serial, add_pairwise, add_tree, add_kahan, add_double_single, add_double, add_exact;
CpuFinish finish_running, finish_pairwise, finish_tree, finish_exact;
GpuLaunch launch_running, launch_pairwise, launch_tree, launch_exact;

/* The float nearest to the total. */
double exact_total_round(const ExactTotal *total);
