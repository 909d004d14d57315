// One thread for each entry of C, as in `naive`, but neighbouring threads take neighbouring
// columns.
//
// A warp's reads of B, and its writes of C, now fall side by side, and the memory system serves
// them together: they are coalesced. Its reads of A are all of the same number or two.
#include "matmul.cuh"

template <typename Input, typename Sum>
__global__ void matmul_coalesced(const Input *A, const Input *B, Sum *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;

    // The grid is rounded up to whole blocks, so some threads fall outside C.
    if (row >= M || column >= N)
        return;

    Sum sum = 0;
    for (int k = 0; k < K; k++)
        sum = fma(widen(A[(size_t)row * K + k]), widen(B[(size_t)k * N + column]), sum);
    C[(size_t)row * N + column] = sum;
}

EXPORT_MATMUL(matmul_coalesced);
