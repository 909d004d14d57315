// Fills a table that follows a header, four floats at a time.
#include <stdio.h>

#define HEADER 1

__global__ void fill(float *file)
{
    float4 *table = (float4 *)(file + HEADER);
    table[threadIdx.x] = make_float4(1, 2, 3, 4);
}

int main()
{
    float file[HEADER + 32], *d_file;
    cudaMalloc(&d_file, sizeof file);
    cudaMemset(d_file, 0, sizeof file);
    fill<<<1, 8>>>(d_file);
    cudaError_t error = cudaMemcpy(file, d_file, sizeof file, cudaMemcpyDeviceToHost);
    cudaFree(d_file);
    printf("%s\n", cudaGetErrorString(error));
}
