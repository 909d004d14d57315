// Counts how many of the numbers below 1,000 end in each digit.
#include <stdio.h>

__global__ void count_digits(int *counts, int numbers)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < numbers)
        counts[i % 10] += 1;
}

int main()
{
    int counts[10], *d_counts;
    cudaMalloc(&d_counts, sizeof counts);
    cudaMemset(d_counts, 0, sizeof counts);
    count_digits<<<4, 256>>>(d_counts, 1000);
    cudaMemcpy(counts, d_counts, sizeof counts, cudaMemcpyDeviceToHost);
    cudaFree(d_counts);
    printf("%d numbers end in 7, and 100 should\n", counts[7]);
    return counts[7] != 100;
}
