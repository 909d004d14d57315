// The tiled product: a block computes one TILE×TILE square of C, a thread one entry of it.
//
// The block walks along K a tile at a time. Each thread loads one number of A and one of B into
// shared memory, and then uses a whole row and column that the others loaded. That cuts the reads
// from global memory by a factor of TILE.
#include "matmul.cuh"

#define TILE 16

template <typename Input, typename Sum>
__global__ void matmul_shared(const Input *A, const Input *B, Sum *C, int M, int N, int K)
{
    __shared__ Sum tile_of_A[TILE][TILE];
    __shared__ Sum tile_of_B[TILE][TILE];

    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int column = blockIdx.x * TILE + x;

    // A thread outside C may not return early: it has numbers to load and barriers to reach.
    Sum sum = 0;
    for (int start = 0; start < K; start += TILE) {
        // Zeros fill the part of a tile that hangs over the edge of its matrix.
        bool in_A = row < M && start + x < K;
        bool in_B = start + y < K && column < N;
        tile_of_A[y][x] = in_A ? widen(A[(size_t)row * K + start + x]) : 0;
        tile_of_B[y][x] = in_B ? widen(B[(size_t)(start + y) * N + column]) : 0;
        __syncthreads(); // nobody reads a tile until everybody has written it

        for (int k = 0; k < TILE; k++)
            sum = fma(tile_of_A[y][k], tile_of_B[k][x], sum);
        __syncthreads(); // nobody overwrites a tile until everybody has read it
    }

    if (row < M && column < N)
        C[(size_t)row * N + column] = sum;
}

EXPORT_MATMUL(matmul_shared);
