// Follows every `split`, and nearly always leaves at once. If cutting the operands raised too many
// doubts, it computes the product again as `tuned` does. Deciding that here spares the host a wait.
#define TUNED_IS_INCLUDED
#include "tuned.cu"

#include "launch-shapes.h"

#ifdef __CUDACC__

__global__ void __launch_bounds__(THREADS, 1)
    matmul_split_fallback(const float *A, const float *B, float *C, int M, int N, int K,
                          SplitSurvey *survey)
{
    if (survey->doubts < SPLIT_TOO_DOUBTFUL)
        return;
    if (threadIdx.x + blockIdx.x + blockIdx.y == 0)
        survey->handed_over = 1;
    multiply_tile(A, B, C, M, N, K);
}

#endif

EXPORT_GPU_KERNEL(matmul_split_fallback_f32, matmul_split_fallback);
