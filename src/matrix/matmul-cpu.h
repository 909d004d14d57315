/* The CPU's side of a product. */
#pragma once

#include "base/progress.h"
#include "matrix/matmul-times.h"
#include "matrix/product.h"

typedef enum {
    CPU_AUTO, /* the plain loop while that takes under about a second, then OpenBLAS */
    CPU_PLAIN,
    CPU_OPENBLAS,
} CpuKernel;

const char *cpu_kernel_name(CpuKernel kernel);
gboolean cpu_kernel_parse(const char *name, CpuKernel *kernel, GError **error);

/* Never CPU_AUTO. */
CpuKernel cpu_kernel_resolve(CpuKernel kernel, const Product *product);

/* `times` may be NULL. */
Table *matmul_on_cpu(const Product *product, CpuKernel kernel, MatmulTimes *times,
                     Progress *progress, GError **error);
