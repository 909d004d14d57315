// Each thread adds up one row of a multiplication table.
#include <stdio.h>

__global__ void add_rows(int *sums, int length)
{
    int sum;
    for (int column = 1; column <= length; column++)
        sum += threadIdx.x * column;
    sums[threadIdx.x] = sum;
}

int main()
{
    int sums[32], *d_sums;
    cudaMalloc(&d_sums, sizeof sums);
    add_rows<<<1, 32>>>(d_sums, 10);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    cudaFree(d_sums);
    printf("1 + 2 + ... + 10 = %d\n", sums[1]);
}
