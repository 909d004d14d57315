// `tuned` with tiles twice as deep, and so half as many barriers. It takes more shared memory than
// cards before Ampere have.
#define DEPTH 16
#define TUNED_IS_INCLUDED
#include "tuned.cu"

#include "launch-shapes.h"

static_assert(STAGES * sizeof(Tiles) == TUNED_DEEP_BYTES, "the launch reserves another size");

__global__ void __launch_bounds__(THREADS, 1)
    matmul_tuned_deep(const float *A, const float *B, float *C, int M, int N, int K)
{
    multiply_tile(A, B, C, M, N, K);
}

EXPORT_KERNEL(matmul_tuned_deep_f32, matmul_tuned_deep);
