/* One run of the Matrices lab: both products and the verdict. Worker threads only. */
#pragma once

#include "matrix/matmul-cpu.h"
#include "matrix/matmul-kernel.h"
#include "matrix/matmul-result.h"

/* It borrows everything that it points to. */
typedef struct {
    Table *a, *b;
    FloatFormat type;
    CpuKernel cpu_kernel;
    const Device *device;       /* on the CPU, the second side is OpenBLAS */
    const MatmulKernel *kernel; /* NULL for the default */
} MatmulRequest;

/* Refuses a size that cannot fit, before anything is allocated or computed. */
gboolean matmul_check_memory(gsize m, gsize n, gsize k, FloatFormat type, const Device *device,
                             GError **error);

MatmulResult *matmul_run(const MatmulRequest *given, Progress *progress, GError **error);

/* Fills in the first side of a result that has its product. */
gboolean matmul_run_cpu_side(MatmulResult *result, CpuKernel wanted, Progress *progress,
                             GError **error);
