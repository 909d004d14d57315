/* Kernels that launch kernels: in what order they run, and how a bad launch fails. */
#include "expect.cuh"

__global__ void append(int *digits, int digit)
{
    *digits = *digits * 10 + digit;
    if (digit == 1)
        append<<<1, 1>>>(digits, 2);
}

__global__ void parent(int *digits, int *copy, int *errors)
{
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 4);
    append<<<1, 1>>>(digits, 1);
    cudaMemcpyAsync(copy, digits, sizeof *copy, cudaMemcpyDeviceToDevice);
    append<<<1, 1>>>(digits, 3);
    append<<<1, 2000>>>(digits, 9);
    errors[0] = cudaGetLastError();
    errors[1] = cudaGetLastError();
}

int main()
{
    int *digits = zeros<int>(1), *copy = zeros<int>(1), *errors = zeros<int>(2);
    parent<<<1, 1>>>(digits, copy, errors);
    EXPECT(fetch(digits) == 1234);
    EXPECT(fetch(copy) == 12);
    EXPECT(fetch(errors) == cudaErrorInvalidConfiguration);
    EXPECT(fetch(errors + 1) == cudaSuccess);
}
