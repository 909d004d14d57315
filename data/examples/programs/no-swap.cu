// Doubles some numbers five times, one launch for each step.
#include <stdio.h>
#include <utility>

__global__ void step(const int *before, int *after)
{
    after[threadIdx.x] = 2 * before[threadIdx.x];
}

int main()
{
    int numbers[4] = {1, 2, 3, 4}, *d_before, *d_after;
    cudaMalloc(&d_before, sizeof numbers);
    cudaMalloc(&d_after, sizeof numbers);
    cudaMemcpy(d_before, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    for (int i = 0; i < 5; i++) {
        step<<<1, 4>>>(d_before, d_after);
    }
    cudaMemcpy(numbers, d_after, sizeof numbers, cudaMemcpyDeviceToHost);
    cudaFree(d_before);
    cudaFree(d_after);
    printf("1 has become %d, and should be 32\n", numbers[0]);
    return numbers[0] != 32;
}
