// Gives the lower half of a warp the first thread's number.
#include <stdio.h>

__global__ void share(int *numbers)
{
    int number = 7 + threadIdx.x;
    if (threadIdx.x < 16)
        number = __shfl_sync(0xffffffff, number, 0);
    __syncthreads();
    numbers[threadIdx.x] = number;
}

int main()
{
    int numbers[32], *d_numbers;
    cudaMalloc(&d_numbers, sizeof numbers);
    share<<<1, 32>>>(d_numbers);
    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);
    cudaFree(d_numbers);
    printf("Thread 15 has %d\n", numbers[15]);
}
