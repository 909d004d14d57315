// Reads a thread's column of groups two rows at a time, well before they are needed. The strip
// kernel's registers leave room for so few warps that nothing else would hide the wait for memory.
#pragma once

#include "life.cuh"
#include "tuned.h"

// 128 cells of a row.
struct alignas(16) Group {
    uint32_t words[4];
};

struct RowReader {
    const char *column;
    unsigned row_bytes, height, next_y;

    // After the last row comes the first, whatever the board's edges.
    __device__ __forceinline__ const Group *next_row()
    {
        const char *row = column + (size_t)next_y * row_bytes;
        next_y = min(next_y + 1, next_y + 1 - height); // unsigned, so the second only if it is 0
        return reinterpret_cast<const Group *>(row);
    }

#if __CUDA_ARCH__ >= 800
    // From Ampere on, rows can be copied to shared memory in the background, at no cost in
    // registers. Each thread has its own slots, so none waits for another.
    static constexpr unsigned SLOTS = 4;
    unsigned slot = 0;

    __device__ __forceinline__ Group *place(unsigned index, int row) const
    {
        __shared__ Group ring[SLOTS][2][LIFE_TUNED_BLOCK];
        return &ring[index % SLOTS][row][threadIdx.x];
    }

    // A row that has been read is the first to leave the L2 cache. That makes room for the board
    // that is being written, which the next pass reads.
    __device__ __forceinline__ void request(unsigned index)
    {
        unsigned long long policy;
        asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
#pragma unroll
        for (int row = 0; row < 2; row++)
            asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"(
                             (unsigned)__cvta_generic_to_shared(place(index, row))),
                         "l"(next_row()), "l"(policy)
                         : "memory");
        asm volatile("cp.async.commit_group;");
    }

    __device__ __forceinline__ void start()
    {
#pragma unroll
        for (unsigned index = 0; index < SLOTS - 1; index++)
            request(index);
    }

    __device__ __forceinline__ void advance(Group (&rows)[2])
    {
        asm volatile("cp.async.wait_group %0;" ::"n"(SLOTS - 2) : "memory");
        rows[0] = *place(slot, 0);
        rows[1] = *place(slot, 1);
        request(slot + SLOTS - 1);
        slot++;
    }
#else
    // Older cards can only be asked to bring rows into the cache.
    static constexpr unsigned PREFETCH_ROWS = 4;

    __device__ __forceinline__ void start()
    {
    }

    __device__ __forceinline__ void advance(Group (&rows)[2])
    {
#pragma unroll
        for (int row = 0; row < 2; row++) {
#ifdef __CUDACC__
            size_t later = min(next_y + PREFETCH_ROWS, height - 1);
            asm volatile("prefetch.global.L2 [%0];" ::"l"(column + later * row_bytes));
#endif
            rows[row] = *next_row();
        }
    }
#endif
};
