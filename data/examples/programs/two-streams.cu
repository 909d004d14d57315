// Doubles 64 numbers twice.
#include <stdio.h>

#define COUNT 64

__global__ void double_all(float *numbers)
{
    numbers[threadIdx.x] *= 2;
}

int main()
{
    float numbers[COUNT], *d_numbers;
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i;
    cudaMalloc(&d_numbers, sizeof numbers);
    cudaMemcpy(d_numbers, numbers, sizeof numbers, cudaMemcpyHostToDevice);

    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    double_all<<<1, COUNT, 0, first>>>(d_numbers);
    double_all<<<1, COUNT, 0, second>>>(d_numbers);

    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);
    cudaFree(d_numbers);
    printf("Four times 21 is %g\n", numbers[21]);
}
