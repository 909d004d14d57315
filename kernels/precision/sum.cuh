// What the sum kernels share. Each takes (const float *values, unsigned count, work), with values
// aligned to 16 bytes. The ladder:
//
//   serial         one thread adds in the CPU's order, and gets the CPU's bits
//   atomic         every thread adds to one total, in whatever order they arrive
//   tree           each thread sums a share, and the shares meet in a tree
//   pairwise       a tree whose shape depends on the count alone
//   kahan          the tree, carrying each addition's error into the next
//   double-single  the tree, in pairs of floats
//   double         the tree, in doubles
//   exact          integers wide enough for any floats, so that order cannot matter
//
// A sum reads each number once, so memory sets its speed, and the better ones cost almost nothing.
#pragma once

#include "kernel.cuh"

#include "double-single.h"
#include "sum-layout.h"

// Gives `add` this thread's share: every (number of threads)th group of four. Four loads are in
// flight before the first is used, which is what it takes to keep the memory busy.
template <typename Add>
static __device__ __forceinline__ void for_my_share(const float *values, unsigned count, Add add)
{
    const float4 *groups = reinterpret_cast<const float4 *>(values);
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    auto add_group = [&](float4 group) {
        add(group.x);
        add(group.y);
        add(group.z);
        add(group.w);
    };
    unsigned at = thread;
    for (; at + 3 * threads < count / 4; at += 4 * threads) {
        float4 loaded[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            loaded[i] = groups[at + i * threads];
#pragma unroll
        for (int i = 0; i < 4; i++)
            add_group(loaded[i]);
    }
    for (; at < count / 4; at += threads)
        add_group(groups[at]);
    for (unsigned rest = count / 4 * 4; thread == 0 && rest < count; rest++)
        add(values[rest]);
}

// Halves the block's totals until one is left. A Total has add(float), merge(Total) and value().
template <typename Total> static __device__ Total reduce_block(Total mine)
{
    __shared__ Total totals[SUM_THREADS];
    totals[threadIdx.x] = mine;
    for (unsigned half = SUM_THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            totals[threadIdx.x].merge(totals[threadIdx.x + half]);
    }
    return totals[threadIdx.x]; // the block's total, in thread 0
}

// The first launch leaves one total for each block.
template <typename Total>
__global__ void sum_blocks(const float *values, unsigned count, Total *totals)
{
    Total mine = {};
    for_my_share(values, count, [&](float value) { mine.add(value); });
    mine = reduce_block(mine);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = mine;
}

// The second, of one block, adds those up.
template <typename Total>
__global__ void sum_totals(const Total *totals, unsigned count, double *result)
{
    Total mine = {};
    for (unsigned i = threadIdx.x; i < count; i += SUM_THREADS)
        mine.merge(totals[i]);
    mine = reduce_block(mine);
    if (threadIdx.x == 0)
        *result = mine.value();
}

#define EXPORT_TREE(name, Total)                                                                   \
    EXPORT_KERNEL(name, sum_blocks<Total>);                                                        \
    EXPORT_KERNEL(name##_finish, sum_totals<Total>)
