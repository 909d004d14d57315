// Conway's Game of Life, on a board whose edges wrap round.
// The argument is the number of generations.
#include <stdio.h>
#include <stdlib.h>
#include <utility>

#define SIDE 32

__global__ void evolve(const int *now, int *next)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int me = now[y * SIDE + x], around = -me;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int row = (y + dy + SIDE) % SIDE;
            int column = (x + dx + SIDE) % SIDE;
            around += now[row * SIDE + column];
        }
    }
    next[y * SIDE + x] = around == 3 || (me && around == 2);
}

int main(int argc, char **argv)
{
    int generations = argc > 1 ? atoi(argv[1]) : 100;

    // The R-pentomino: five cells that take long to settle.
    static int board[SIDE][SIDE];
    board[15][16] = board[15][17] = 1;
    board[16][15] = board[16][16] = 1;
    board[17][16] = 1;

    int *d_a, *d_b;
    size_t bytes = sizeof board;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMemcpy(d_a, board, bytes, cudaMemcpyHostToDevice);

    dim3 block(16, 16), grid(SIDE / 16, SIDE / 16);
    for (int i = 0; i < generations; i++) {
        evolve<<<grid, block>>>(d_a, d_b);
        std::swap(d_a, d_b);
    }

    cudaMemcpy(board, d_a, bytes, cudaMemcpyDeviceToHost);
    int alive = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            alive += board[y][x];
    printf("%d cells are alive after %d generations\n", alive,
           generations);
    cudaFree(d_a);
    cudaFree(d_b);
}
