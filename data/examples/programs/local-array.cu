// Each thread adds up its own four powers of two.
#include <stdio.h>

__global__ void add_powers(int *sums)
{
    int powers[4];
    for (int i = 0; i < 4; i++)
        powers[i] = threadIdx.x << i;

    int sum = 0;
    for (int i = 0; i <= 4; i++)
        sum += powers[i];
    sums[threadIdx.x] = sum;
}

int main()
{
    int sums[32], *d_sums;
    cudaMalloc(&d_sums, sizeof sums);
    add_powers<<<1, 32>>>(d_sums);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    cudaFree(d_sums);
    printf("1 + 2 + 4 + 8 = %d\n", sums[1]);
}
