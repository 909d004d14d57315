/* The copies that the runtime's stand-in for cuBLAS makes. */
#pragma once

#include "runtime/abi.h"

CudaError cudaMemcpy2D(void *to, gsize to_pitch, const void *from, gsize from_pitch, gsize width,
                       gsize height, CudaCopyKind kind);
