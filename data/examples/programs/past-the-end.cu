// Doubles 1,000 numbers, and checks every one of them.
#include <stdio.h>

#define COUNT 1000

__global__ void scale(float *values, int count, float factor)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] *= factor;
}

int main()
{
    float values[COUNT];
    size_t bytes = sizeof values;
    for (int i = 0; i < COUNT; i++)
        values[i] = i;

    float *d_values;
    cudaMalloc(&d_values, bytes);
    cudaMemcpy(d_values, values, bytes, cudaMemcpyHostToDevice);
    scale<<<(COUNT + 255) / 256, 256>>>(d_values, COUNT, 2);
    cudaMemcpy(values, d_values, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_values);

    int right = 0;
    for (int i = 0; i < COUNT; i++)
        right += values[i] == 2 * i;
    printf("%d of %d values are right\n", right, COUNT);
    return right != COUNT;
}
