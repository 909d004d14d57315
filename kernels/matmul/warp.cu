// The same product in another order: a whole warp computes one entry of C.
//
// Lane i adds up terms i, i+32, i+64 and so on, and the 32 partial sums are then added as a tree.
// It is as right as the naive kernel, but floating-point addition is not associative, so its last
// digits differ. Most reductions on a GPU work like this.
#include "matmul.cuh"

template <typename Input, typename Sum>
__global__ void matmul_warp(const Input *A, const Input *B, Sum *C, int M, int N, int K)
{
    int lane = threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x;
    if (row >= M || column >= N)
        return; // the whole warp leaves together, so nobody is left waiting in a shuffle

    Sum sum = 0;
    for (int k = lane; k < K; k += 32)
        sum = fma(widen(A[(size_t)row * K + k]), widen(B[(size_t)k * N + column]), sum);
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
    if (lane == 0)
        C[(size_t)row * N + column] = sum;
}

EXPORT_MATMUL(matmul_warp);
