/* The toolbar's three menus: the type, the CPU's kernel and the GPU's.
 *
 * Signal "changed": the user picked something. */
#pragma once

#include "matrix/matmul-cpu.h"
#include "matrix/matmul-kernel.h"

#include <gtk/gtk.h>

typedef struct {
    FloatFormat type;
    CpuKernel cpu_kernel;
    const MatmulKernel *builtin; /* NULL for the user's own */
} MatmulChoices;

#define MATMUL_TYPE_PICKERS (matmul_pickers_get_type())
G_DECLARE_FINAL_TYPE(MatmulPickers, matmul_pickers, MATMUL, PICKERS, GtkBox)

MatmulChoices matmul_pickers_get(MatmulPickers *self);

/* Does not emit "changed". */
void matmul_pickers_set(MatmulPickers *self, MatmulChoices choices);

/* Asks the page's device, on its worker, which kernels it can run in the chosen type. The menu
 * then says why the others cannot. */
void matmul_pickers_check_kernels(MatmulPickers *self);
