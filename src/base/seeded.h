/* Random numbers that can be made again from a seed. */
#pragma once

#include <stdint.h>

/* The index'th number of a seeded sequence (SplitMix64). It keeps no state, so any thread can
 * make any part of the sequence, and a seed means the same in every release. */
static inline uint64_t seeded_bits(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed * 0xD1342543DE82EF95u + (index + 1) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

/* Uniform in [0, 1). */
static inline double seeded_unit(uint64_t seed, uint64_t index)
{
    return (double)(seeded_bits(seed, index) >> 11) * 0x1p-53;
}
