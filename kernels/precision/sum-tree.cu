// The usual GPU sum. Short chains of additions make it more accurate than a CPU's loop, but the
// order, and so the last bits, change with the number of blocks.
#include "sum.cuh"

struct FloatTotal {
    float sum;

    __device__ void add(float value)
    {
        sum += value;
    }
    __device__ void merge(FloatTotal other)
    {
        sum += other.sum;
    }
    __device__ double value() const
    {
        return sum;
    }
};

EXPORT_TREE(sum_tree, FloatTotal);
