/* See first-file.cu. The kernel overruns only if it is checked with its variable as set here. */
#include "expect.cuh"

static __device__ int own;

__device__ int triple(int value)
{
    return 3 * value;
}

static __global__ void store_own(int *out)
{
    int unused = out[own / 20]; /* @second */
    *out = own < 0 ? unused : own;
}

int run_second(int *out)
{
    int value = 20;
    OK(cudaMemcpyToSymbol(own, &value, sizeof value));
    store_own<<<1, 1>>>(out);
    return fetch(out);
}
