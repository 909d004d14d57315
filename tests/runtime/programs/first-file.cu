/* With second-file.cu: like names in two files stay apart, and with -rdc one calls the other. */
#include "expect.cuh"

int run_second(int *out);

static __device__ int own = 1;

#ifdef __CUDACC_RDC__
extern __device__ int triple(int value);
#else
static __device__ int triple(int value)
{
    return 3 * value;
}
#endif

static __global__ void store_own(int *out)
{
    *out = own = triple(own);
}

int main()
{
    int *out = zeros<int>(1);
    store_own<<<1, 1>>>(out);
    EXPECT(fetch(out) == 3 && run_second(out) == 20);
}
