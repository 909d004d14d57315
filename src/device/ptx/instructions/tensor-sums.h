/* How Hopper's tensor cores add. */
#pragma once

#include "device/ptx/instructions/fragment.h"

/* C += A × B, where all are plain values, row after row. `fragments` are those of D, A, B and C.
 * What is left in C is to be rounded to the nearest value of D's type. */
void ptx_tensor_accumulate(const PtxInstruction *instruction, const PtxFragment *fragments,
                           const double *a, const double *b, double *c);
