// The naive product: one thread computes one entry of C.
//
// A thread reads a whole row of A and a whole column of B from global memory, so every number in
// A is fetched N times and every number in B is fetched M times.
#include "matmul.cuh"

template <typename Input, typename Sum>
__global__ void matmul_naive(const Input *A, const Input *B, Sum *C, int M, int N, int K)
{
    // Neighbouring threads take neighbouring rows, which lie far apart in memory.
    int thread = threadIdx.y * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + thread % blockDim.y;
    int column = blockIdx.x * blockDim.x + thread / blockDim.y;

    // The grid is rounded up to whole blocks, so some threads fall outside C.
    if (row >= M || column >= N)
        return;

    // fma rounds once, where a multiplication and an addition round twice. nvcc fuses the two
    // by default, which is the commonest reason for a GPU's last digits to differ from a CPU's.
    Sum sum = 0;
    for (int k = 0; k < K; k++)
        sum = fma(widen(A[(size_t)row * K + k]), widen(B[(size_t)k * N + column]), sum);
    C[(size_t)row * N + column] = sum;
}

EXPORT_MATMUL(matmul_naive);
