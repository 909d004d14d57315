// The order-independent sum. Every float is an integer times 2⁻¹⁴⁹, and adding integers loses
// nothing, so any launch gives the same total. The host rounds it, once.
//
// Each thread has a 64-bit bin for every 16 exponents. Registers cannot be indexed by a number
// read at run time, so the bins are in shared memory, laid out so that a warp's lanes never meet
// in a bank, whatever the data.
#include "sum.cuh"

// `total` starts at zero. A bin holds 2²⁴ numbers, and no thread of a full block gets that many.
__global__ void sum_as_integers(const float *values, unsigned count, ExactTotal *total)
{
    __shared__ long long bins[EXACT_BINS][SUM_THREADS];
    for (int bin = 0; bin < EXACT_BINS; bin++)
        bins[bin][threadIdx.x] = 0;

    unsigned saw = 0;
    for_my_share(values, count, [&](float value) {
        // An infinity or a NaN spoils its bin, but the total is then not looked at.
        int bin;
        long long multiple = exact_split(__float_as_uint(value), &bin);
        bins[bin][threadIdx.x] += multiple;
        if (!isfinite(value))
            saw |= exact_special(__float_as_uint(value));
    });
    if (saw)
        atomicOr(&total->saw, saw);
    __syncthreads();

    // Sixteen threads gather each bin. Its upper half weighs as much as the limb two further on.
    const int gatherers = SUM_THREADS / EXACT_BINS;
    int bin = threadIdx.x / gatherers;
    long long low = 0, high = 0;
    for (int thread = threadIdx.x % gatherers; thread < SUM_THREADS; thread += gatherers) {
        low += bins[bin][thread] & 0xFFFFFFFF;
        high += bins[bin][thread] >> 32;
    }
    unsigned long long *limbs = reinterpret_cast<unsigned long long *>(total->limbs);
    if (low)
        atomicAdd(&limbs[bin], (unsigned long long)low);
    if (high)
        atomicAdd(&limbs[bin + 32 / EXACT_LIMB_BITS], (unsigned long long)high);
}

EXPORT_KERNEL(sum_exact, sum_as_integers);
