// Adds up 256 ones in shared memory, halving the number of sums at each step.
#include <stdio.h>

#define THREADS 256

__global__ void add_up(int *total)
{
    __shared__ int part[THREADS];
    int t = threadIdx.x;
    part[t] = 1;
    __syncthreads();

    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half)
            part[t] += part[t + half];
    }
    if (t == 0)
        *total = part[0];
}

int main()
{
    int total, *d_total;
    cudaMalloc(&d_total, sizeof total);
    add_up<<<1, THREADS>>>(d_total);
    cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    cudaFree(d_total);
    printf("The sum is %d, and should be %d\n", total, THREADS);
    return total != THREADS;
}
