// One thread computes a PATCH×PATCH patch of C, and keeps all its sums in registers.
//
// In `shared`, each multiplication needs two reads from shared memory, which cannot keep up. Here
// a thread reads PATCH numbers of A and PATCH of B, and makes PATCH² products of them.
#include "matmul.cuh"

#define SIDE 16 // threads along a block's side
#define PATCH 4
#define TILE (SIDE * PATCH)

template <typename Input, typename Sum>
__global__ void matmul_registers(const Input *A, const Input *B, Sum *C, int M, int N, int K)
{
    __shared__ Sum tile_of_A[TILE][SIDE + 1]; // the spare column keeps rows in different banks
    __shared__ Sum tile_of_B[SIDE][TILE];

    // A patch's rows and columns lie SIDE apart, so that neighbouring threads stay coalesced.
    int x = threadIdx.x, y = threadIdx.y;
    int first_row = blockIdx.y * TILE + y, first_column = blockIdx.x * TILE + x;
    Sum sums[PATCH][PATCH] = {};

    for (int start = 0; start < K; start += SIDE) {
        for (int i = 0; i < PATCH; i++) {
            int row = first_row + i * SIDE, column = first_column + i * SIDE;
            bool in_A = row < M && start + x < K, in_B = start + y < K && column < N;
            tile_of_A[y + i * SIDE][x] = in_A ? widen(A[(size_t)row * K + start + x]) : 0;
            tile_of_B[y][x + i * SIDE] = in_B ? widen(B[(size_t)(start + y) * N + column]) : 0;
        }
        __syncthreads();

#pragma unroll
        for (int k = 0; k < SIDE; k++)
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++)
                    sums[i][j] =
                        fma(tile_of_A[y + i * SIDE][k], tile_of_B[k][x + j * SIDE], sums[i][j]);
        __syncthreads();
    }

    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            if (first_row + i * SIDE < M && first_column + j * SIDE < N)
                C[(size_t)(first_row + i * SIDE) * N + first_column + j * SIDE] = sums[i][j];
}

EXPORT_MATMUL(matmul_registers);
