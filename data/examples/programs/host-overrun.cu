// Doubles 64 numbers on the GPU, and first fills their array in a loop.
#include <stdio.h>

#define COUNT 64

__global__ void double_all(float *numbers)
{
    numbers[threadIdx.x] *= 2;
}

int main()
{
    float numbers[COUNT], *d_numbers;
    for (int i = 0; i <= COUNT; i++)
        numbers[i] = i;
    cudaMalloc(&d_numbers, sizeof numbers);
    cudaMemcpy(d_numbers, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    double_all<<<1, COUNT>>>(d_numbers);
    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);
    cudaFree(d_numbers);
    printf("Twice 21 is %g\n", numbers[21]);
}
