// One thread adds every number in turn, as a CPU's loop does. The others only fetch for it.
#include "sum.cuh"

#define TILE 4096

// Launch one block. It goes on from `*total`, so a long sum can take several launches.
__global__ void sum_in_turn(const float *values, unsigned count, float *total)
{
    __shared__ float tile[TILE];
    float sum = threadIdx.x == 0 ? *total : 0;
    for (unsigned start = 0; start < count; start += TILE) {
        unsigned length = min(count - start, (unsigned)TILE);
        for (unsigned i = threadIdx.x; i < length; i += blockDim.x)
            tile[i] = values[start + i];
        __syncthreads();
        if (threadIdx.x == 0) {
#pragma unroll 32
            for (unsigned i = 0; i < length; i++)
                sum += tile[i];
        }
        __syncthreads();
    }
    if (threadIdx.x == 0)
        *total = sum;
}

EXPORT_KERNEL(sum_serial, sum_in_turn);
