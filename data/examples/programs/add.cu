// Adds two vectors on the GPU, with one thread for each pair.
#include <stdio.h>

#define COUNT 1000

__global__ void add(const float *a, const float *b, float *sum)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < COUNT) // Try taking this line out.
        sum[i] = a[i] + b[i];
}

int main()
{
    float a[COUNT], b[COUNT], sum[COUNT];
    for (int i = 0; i < COUNT; i++) {
        a[i] = i;
        b[i] = 2 * i;
    }

    float *d_a, *d_b, *d_sum;
    cudaMalloc(&d_a, sizeof a);
    cudaMalloc(&d_b, sizeof b);
    cudaMalloc(&d_sum, sizeof sum);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);

    add<<<(COUNT + 255) / 256, 256>>>(d_a, d_b, d_sum);

    cudaMemcpy(sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost);
    for (int i = 0; i < COUNT; i += 111)
        printf("%4g + %4g = %4g\n", a[i], b[i], sum[i]);

    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_sum);
}
