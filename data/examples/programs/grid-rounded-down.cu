// Squares 1,000 numbers.
#include <stdio.h>

#define COUNT 1000
#define THREADS 256

__global__ void square(int *squares)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < COUNT)
        squares[i] = i * i;
}

int main()
{
    int squares[COUNT], *d_squares;
    cudaMalloc(&d_squares, sizeof squares);
    square<<<COUNT / THREADS, THREADS>>>(d_squares);
    cudaMemcpy(squares, d_squares, sizeof squares, cudaMemcpyDeviceToHost);
    cudaFree(d_squares);
    printf("999 squared is %d\n", squares[999]);
    return squares[999] != 999 * 999;
}
