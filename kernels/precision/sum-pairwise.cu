// Adds neighbours, then neighbouring pairs, and so on. No launch can change that order, and the
// CPU can follow it, so both get the same bits.
#include "sum.cuh"

#define PER_THREAD (PAIRWISE_BLOCK / SUM_THREADS)

// Each block leaves the sum of PAIRWISE_BLOCK numbers. Launch it on those until one is left.
__global__ void sum_in_pairs(const float *values, unsigned count, float *sums)
{
    __shared__ float shared[SUM_THREADS];
    unsigned first = blockIdx.x * PAIRWISE_BLOCK + threadIdx.x * PER_THREAD;
    float4 groups[PER_THREAD / 4];
#pragma unroll
    for (unsigned i = 0; i < PER_THREAD / 4; i++) {
        // Past the end comes −0, the one number that changes no sum.
        unsigned at = first + 4 * i;
        auto padded = [=](unsigned k) { return at + k < count ? values[at + k] : -0.0f; };
        groups[i] = at + 4 <= count ? *reinterpret_cast<const float4 *>(values + at)
                                    : make_float4(padded(0), padded(1), padded(2), padded(3));
    }
    auto sum_of = [](float4 group) { return (group.x + group.y) + (group.z + group.w); };
    shared[threadIdx.x] = sum_of(
        make_float4(sum_of(groups[0]), sum_of(groups[1]), sum_of(groups[2]), sum_of(groups[3])));

    for (unsigned gap = 1; gap < SUM_THREADS; gap *= 2) {
        __syncthreads();
        if ((threadIdx.x & (2 * gap - 1)) == 0)
            shared[threadIdx.x] += shared[threadIdx.x + gap];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = shared[0];
}

EXPORT_KERNEL(sum_pairwise, sum_in_pairs);
