// The tree in pairs of floats. Unlike Kahan's sum, it also keeps the bits of the total that a
// larger term pushes out.
#include "sum.cuh"

struct PairTotal {
    Pair sum;

    __device__ void add(float value)
    {
        sum = pair_add_float(sum, value);
    }
    __device__ void merge(PairTotal other)
    {
        sum = pair_add(sum, other.sum);
    }
    __device__ double value() const
    {
        return pair_to_double(sum);
    }
};

EXPORT_TREE(sum_double_single, PairTotal);
