/* Thrust, and through it CUB's sort, scan and reduction, whose blocks wait for one another. */
#include "expect.cuh"

#include <algorithm>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <vector>

int main()
{
    std::vector<unsigned> expected(30011), found(expected.size());
    for (size_t i = 0; i < expected.size(); i++)
        expected[i] = i * 2654435761u;
    thrust::device_vector<unsigned> values(expected.begin(), expected.end());
    thrust::sort(values.begin(), values.end());
    std::sort(expected.begin(), expected.end());
    unsigned total = thrust::reduce(values.begin(), values.end());
    thrust::inclusive_scan(values.begin(), values.end(), values.begin());
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    thrust::copy(values.begin(), values.end(), found.begin());
    EXPECT(found == expected && total == expected.back());
}
