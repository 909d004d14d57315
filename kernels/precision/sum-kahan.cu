// Kahan's sum: what each addition loses is worked out, and added to the next term.
#include "sum.cuh"

struct KahanTotal {
    Pair sum; // the low part is what is still owed

    __device__ void add(float value)
    {
        float term = value + sum.low, next = sum.high + term;
        sum = pair_of(next, term - (next - sum.high));
    }
    __device__ void merge(KahanTotal other)
    {
        sum = pair_add(sum, other.sum);
    }
    __device__ double value() const
    {
        return sum.high + sum.low;
    }
};

EXPORT_TREE(sum_kahan, KahanTotal);
