// Every number is added straight to one total. That is a serial sum in an order that the hardware
// picks afresh each time, so two runs seldom give the same bits.
#include "sum.cuh"

__global__ void sum_by_atomics(const float *values, unsigned count, float *total)
{
    for_my_share(values, count, [=](float value) { atomicAdd(total, value); });
}

EXPORT_KERNEL(sum_atomic, sum_by_atomics);
