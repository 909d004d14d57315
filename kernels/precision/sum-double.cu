// The tree in doubles. It is free on a card made for computing, and slow on one made for games.
#include "sum.cuh"

struct DoubleTotal {
    double sum;

    __device__ void add(float value)
    {
        sum += value;
    }
    __device__ void merge(DoubleTotal other)
    {
        sum += other.sum;
    }
    __device__ double value() const
    {
        return sum;
    }
};

EXPORT_TREE(sum_double, DoubleTotal);
