// What a kernel compiled for the host needs from the emulator, which defines all of it.
#pragma once

#include <stdint.h>

struct uint3 {
    unsigned x, y, z;
};

// What each lane brought to a warp-wide operation.
struct WarpExchange {
    uint64_t values[32];
    unsigned present; // one bit for each lane that took part
};

extern "C" {
extern __thread uint3 threadIdx, blockIdx, blockDim, gridDim;
extern __thread void *emulator_dynamic_shared;

// Waits for the whole block. Returns how many of its threads passed a true `vote`.
int emulator_block_barrier(int vote);

// Waits for the lanes in `mask`. The result holds until this thread next waits.
const WarpExchange *emulator_warp_exchange(unsigned mask, uint64_t value);
}
