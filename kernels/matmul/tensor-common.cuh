// What the Ampere and the Hopper tensor kernels share.
#pragma once

#include "launch-shapes.h"
#include "matmul.cuh"

#ifdef __CUDACC__

static __device__ __forceinline__ unsigned shared_address(const void *pointer)
{
    return (unsigned)__cvta_generic_to_shared(pointer);
}

// Stores a warp's 16×8 piece of C. A lane holds two neighbours in one row, and two more 8 rows
// down.
static __device__ __forceinline__ void store_piece(const float *sums, float *C, int top, int left,
                                                   int M, int N)
{
    int lane = threadIdx.x % 32, column = left + lane % 4 * 2;
#pragma unroll
    for (int half = 0; half < 2; half++) {
        int row = top + lane / 4 + 8 * half;
        float *to = C + (size_t)row * N + column;
        if (row >= M || column >= N)
            continue;
        if (N % 2 == 0) {
            *reinterpret_cast<float2 *>(to) = make_float2(sums[2 * half], sums[2 * half + 1]);
        } else {
            to[0] = sums[2 * half];
            if (column + 1 < N)
                to[1] = sums[2 * half + 1];
        }
    }
}

// split stores its low halves this much too large, or most of them would be subnormal.
constexpr float LOW_SCALE = 2048;

// split scales each operand by 2 to this power, which brings its largest number just under f16's.
static __device__ __forceinline__ int scale_exponent(unsigned largest)
{
    return min(14 - ((int)(largest >> 23) - 127), 126);
}

static __device__ __forceinline__ float power_of_two(int exponent)
{
    return __int_as_float((exponent + 127) << 23);
}

// Puts split's two sums together and takes the scales out, in two steps that each fit a float.
struct Unscale {
    float first, second;

    __device__ __forceinline__ Unscale(const SplitSurvey *survey)
    {
        int exponent = -scale_exponent(survey->largest[0]) - scale_exponent(survey->largest[1]);
        first = power_of_two(exponent / 2);
        second = power_of_two(exponent - exponent / 2);
    }

    __device__ __forceinline__ float operator()(float sum, float correction) const
    {
        return fmaf(correction, 1 / LOW_SCALE, sum) * first * second;
    }
};

#endif
