// Doubles 64 numbers in managed memory.
#include <stdio.h>

#define COUNT 64

__global__ void double_all(float *numbers)
{
    numbers[threadIdx.x] *= 2;
}

int main()
{
    float *numbers;
    cudaMallocManaged(&numbers, COUNT * sizeof(float));
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i;
    double_all<<<1, COUNT>>>(numbers);
    printf("Twice 21 is %g\n", numbers[21]);
    cudaFree(numbers);
}
