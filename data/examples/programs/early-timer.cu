// Doubles 64 numbers, and times that.
#include <stdio.h>
#include <time.h>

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

    clock_t start = clock();
    double_all<<<1, COUNT>>>(d_numbers);
    clock_t end = clock();
    printf("The kernel took %g ms\n", 1000.0 * (end - start) / CLOCKS_PER_SEC);

    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);
    cudaFree(d_numbers);
    printf("Twice 21 is %g\n", numbers[21]);
}
