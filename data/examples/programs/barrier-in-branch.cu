// Turns 100 numbers back to front, with a block of 128 threads.
#include <stdio.h>

#define COUNT 100

__global__ void reverse(int *numbers)
{
    __shared__ int held[COUNT];
    int t = threadIdx.x;
    if (t < COUNT) {
        held[t] = t;
        __syncthreads();
    }
    if (t < COUNT)
        numbers[t] = held[COUNT - 1 - t];
}

int main()
{
    int numbers[COUNT], *d_numbers;
    cudaMalloc(&d_numbers, sizeof numbers);
    reverse<<<1, 128>>>(d_numbers);
    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);
    cudaFree(d_numbers);
    printf("The first is now %d\n", numbers[0]);
}
