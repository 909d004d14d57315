// Fills in a multiplication table, and prints its corner.
#include <stdio.h>

#define SIDE 64

__global__ void multiply(int *table)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    table[row * SIDE + column] = (row + 1) * (column + 1);
}

int main()
{
    int table[SIDE][SIDE], *d_table;
    size_t bytes = sizeof table;
    cudaMalloc(&d_table, bytes);
    cudaMemset(d_table, 0, bytes);

    dim3 block(SIDE, SIDE);
    dim3 grid(SIDE / block.x, SIDE / block.y);
    multiply<<<grid, block>>>(d_table);

    cudaMemcpy(table, d_table, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_table);
    for (int row = 0; row < 9; row++) {
        for (int column = 0; column < 9; column++)
            printf("%4d", table[row][column]);
        printf("\n");
    }
}
