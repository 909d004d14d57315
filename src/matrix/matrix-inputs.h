/* What the user has put into the Matrices tab, as a lab keeps it. The lab owns every member. */
#pragma once

#include "base/inputs.h"
#include "matrix/diagnosis/user-kernel.h"
#include "matrix/draft.h"
#include "matrix/matmul-cpu.h"
#include "matrix/matmul-kernel.h"

/* The user's own kernel, and the launch that was typed for whichever kernel is chosen. */
typedef struct {
    char *name;   /* of its file */
    char *folder; /* where its headers are looked for */
    char *source;
    char *settings[SETTING_COUNT]; /* as typed */
} KernelInputs;

typedef struct {
    Sheet operands[OPERAND_COUNT];
    OPTIONAL(FloatFormat) type;
    OPTIONAL(const MatmulKernel *) kernel; /* given as NULL, it is the user's own */
    OPTIONAL(CpuKernel) cpu_kernel;
    KernelInputs own;
} MatrixInputs;
