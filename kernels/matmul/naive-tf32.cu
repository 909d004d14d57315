// The naive product with its inputs cut down to TF32, which keeps 11 of a float's 24 bits.
//
// Libraries do this to use tensor cores, and some do it unasked. This kernel gains no speed from
// it: it shows the loss on any card.
#include "matmul.cuh"

static __device__ __forceinline__ float to_tf32(float value)
{
    // Rounds the 13 low bits away: to nearest, ties to even.
    unsigned bits = __float_as_uint(value);
    return value != value ? value : __uint_as_float((bits + 0xFFF + (bits >> 13 & 1)) & ~0x1FFFu);
}

__global__ void matmul_naive_tf32(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || column >= N)
        return;

    float sum = 0;
    for (int k = 0; k < K; k++)
        sum = fmaf(to_tf32(A[(size_t)row * K + k]), to_tf32(B[(size_t)k * N + column]), sum);
    C[(size_t)row * N + column] = sum;
}

EXPORT_KERNEL(matmul_naive_tf32_f32, matmul_naive_tf32);
