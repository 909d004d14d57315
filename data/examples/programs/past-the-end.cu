// Squares 1,000 numbers, and checks every one of them.
#include <stdio.h>

#define COUNT 1000

__global__ void square(int *squares, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    squares[i] = i * i;
}

int main()
{
    int squares[COUNT], *d_squares;
    size_t bytes = sizeof squares;
    cudaMalloc(&d_squares, bytes);

    square<<<(COUNT + 255) / 256, 256>>>(d_squares, COUNT);

    cudaMemcpy(squares, d_squares, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_squares);

    int right = 0;
    for (int i = 0; i < COUNT; i++)
        right += squares[i] == i * i;
    printf("%d of %d squares are right\n", right, COUNT);
    return right != COUNT;
}
