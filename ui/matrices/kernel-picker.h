#pragma once

#include "lab-page.h"
#include "matrix/matmul-kernel.h"

/* Lists the built-in kernels, each with what it does or why it cannot run. Emits "changed". */
#define KERNEL_TYPE_PICKER (kernel_picker_get_type())
G_DECLARE_FINAL_TYPE(KernelPicker, kernel_picker, KERNEL, PICKER, AdwBin)

/* NULL is the user's own kernel, which comes last in the list. */
const MatmulKernel *kernel_picker_get_kernel(KernelPicker *self);
void kernel_picker_set_kernel(KernelPicker *self, const MatmulKernel *kernel);

/* Asks the page's device, on its worker, which kernels it can run in this type. */
void kernel_picker_check(KernelPicker *self, LabPage *page, FloatFormat type);
