// Double-single arithmetic: a number is the unevaluated sum of two floats, which gives about 48
// bits with a float's range. The low part holds what rounding took from the high part.
#pragma once

#include "portable.h"

typedef struct {
    float high, low;
} Pair;

// These algorithms measure the rounding of a product, so no compiler may fuse it away.
#ifdef __CUDACC__
#define ROUNDED_PRODUCT(a, b) __fmul_rn(a, b)
#else
#define ROUNDED_PRODUCT(a, b) ((a) * (b))
#endif

PORTABLE Pair pair_of(float high, float low)
{
    Pair pair = {high, low};
    return pair;
}

// Knuth's two-sum: the rounded sum, and exactly what rounding lost.
PORTABLE Pair pair_two_sum(float a, float b)
{
    float sum = a + b, from_b = sum - a;
    return pair_of(sum, (a - (sum - from_b)) + (b - from_b));
}

// The same in half the operations, for |high| ≥ |low|. An infinity has no remainder.
PORTABLE Pair pair_normalise(float high, float low)
{
    float sum = isfinite(high) && low != 0 ? high + low : high;
    return pair_of(sum, isfinite(sum) && isfinite(low) ? low - (sum - high) : 0);
}

PORTABLE Pair pair_from_double(double value)
{
    float high = (float)value;
    return pair_of(high, isfinite(high) ? (float)(value - high) : 0);
}

PORTABLE double pair_to_double(Pair a)
{
    return a.low != 0 ? (double)a.high + a.low : a.high;
}

PORTABLE Pair pair_negate(Pair a)
{
    return pair_of(-a.high, -a.low);
}

PORTABLE Pair pair_add_float(Pair a, float b)
{
    Pair sum = pair_two_sum(a.high, b);
    return pair_normalise(sum.high, sum.low + a.low);
}

PORTABLE Pair pair_add(Pair a, Pair b)
{
    Pair high = pair_two_sum(a.high, b.high), low = pair_two_sum(a.low, b.low);
    Pair sum = pair_normalise(high.high, high.low + low.high);
    return pair_normalise(sum.high, sum.low + low.low);
}

PORTABLE Pair pair_subtract(Pair a, Pair b)
{
    return pair_add(a, pair_negate(b));
}

PORTABLE Pair pair_multiply(Pair a, Pair b)
{
    float product = ROUNDED_PRODUCT(a.high, b.high);
    float lost = fmaf(a.high, b.high, -product);
    return pair_normalise(product, fmaf(a.low, b.high, fmaf(a.high, b.low, lost)));
}

// A float quotient, then one correction from the remainder.
PORTABLE Pair pair_divide(Pair a, Pair b)
{
    float quotient = a.high / b.high;
    if (!isfinite(b.high))
        return pair_of(quotient, 0);
    float remainder = fmaf(-quotient, b.low, fmaf(-quotient, b.high, a.high) + a.low);
    return pair_normalise(quotient, remainder / b.high);
}

PORTABLE Pair pair_sqrt(Pair a)
{
    float root = sqrtf(a.high);
    if (root == 0)
        return pair_of(root, 0);
    return pair_normalise(root, (fmaf(-root, root, a.high) + a.low) / (root + root));
}

PORTABLE Pair pair_fma(Pair a, Pair b, Pair c)
{
    return pair_add(pair_multiply(a, b), c);
}
