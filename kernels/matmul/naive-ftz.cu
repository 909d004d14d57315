// The naive product as --use_fast_math or --ftz=true compiles it: any number below 2^-126, the
// least normal float, is flushed to zero on its way into or out of an operation.
#include "matmul.cuh"

static __device__ __forceinline__ float flush(float value)
{
    return fabsf(value) < 1.17549435e-38f ? copysignf(0, value) : value;
}

__global__ void matmul_naive_ftz(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || column >= N)
        return;

    float sum = 0;
    for (int k = 0; k < K; k++)
        sum = flush(fmaf(flush(A[(size_t)row * K + k]), flush(B[(size_t)k * N + column]), sum));
    C[(size_t)row * N + column] = sum;
}

EXPORT_KERNEL(matmul_naive_ftz_f32, matmul_naive_ftz);
