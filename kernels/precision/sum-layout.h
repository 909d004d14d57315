// What the sum kernels and their callers agree on.
#pragma once

#include "portable.h"

#define SUM_THREADS 256

// The floats that a block of the pairwise sum turns into one.
#define PAIRWISE_BLOCK 4096

// The exact sum is an integer count of 2⁻¹⁴⁹, the least float, in limbs that each weigh 2¹⁶ times
// the one before. Limbs overlap, so no carry has to travel while threads add to them.
#define EXACT_LIMB_BITS 16
#define EXACT_BINS 16
#define EXACT_LIMBS (EXACT_BINS + 2)

enum { SAW_PLUS_INFINITY = 1, SAW_MINUS_INFINITY = 2, SAW_NAN = 4 };

typedef struct {
    long long limbs[EXACT_LIMBS];
    unsigned saw;
} ExactTotal;

PORTABLE unsigned exact_special(unsigned bits)
{
    return bits << 9 ? SAW_NAN : bits >> 31 ? SAW_MINUS_INFINITY : SAW_PLUS_INFINITY;
}

// Splits a finite float into a multiple of one limb's weight, below 2³⁹, and that limb's index.
PORTABLE long long exact_split(unsigned bits, int *limb)
{
    int exponent = (int)(bits >> 23 & 0xFF), shift = exponent ? exponent - 1 : 0;
    int digits = (int)(bits & 0x7FFFFF) | (exponent ? 0x800000 : 0);
    *limb = shift / EXACT_LIMB_BITS;
    return (long long)(bits >> 31 ? -digits : digits) * (1 << shift % EXACT_LIMB_BITS);
}
