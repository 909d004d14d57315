// Takes a board into the layout that strips.cu works in, and back. In each group of 128 cells,
// cell 4i + j is bit i of word j.
#include "life.cuh"
#include "tuned.h"

static __device__ __forceinline__ uint32_t swap_bits(uint32_t word, uint32_t mask, int distance)
{
    uint32_t differing = (word ^ word >> distance) & mask;
    return word ^ differing ^ differing << distance;
}

// Moves bit 4i + j to bit i of byte j, or back.
template <bool Back> static __device__ __forceinline__ uint32_t sort_into_bytes(uint32_t word)
{
    constexpr uint32_t masks[] = {0x0A0A0A0A, 0x00CC00CC, 0x0000F0F0, 0x0000FF00};
    constexpr int distances[] = {3, 6, 12, 8};
#pragma unroll
    for (int step = 0; step < 4; step++)
        word = swap_bits(word, masks[Back ? 3 - step : step], distances[Back ? 3 - step : step]);
    return word;
}

static __device__ __forceinline__ uint32_t bytes_at(uint4 words, int byte)
{
    int shift = 8 * byte;
    return (words.x >> shift & 255) | (words.y >> shift & 255) << 8 |
           (words.z >> shift & 255) << 16 | words.w >> shift << 24;
}

// Both directions work in place, a thread to a group.
__global__ void interleave(uint4 *groups, uint4 *unused, LifeGrid grid)
{
    size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= life_row_start(grid.width, grid.height) / 4)
        return;
    uint4 plain = groups[index];
    uint4 sorted = {sort_into_bytes<false>(plain.x), sort_into_bytes<false>(plain.y),
                    sort_into_bytes<false>(plain.z), sort_into_bytes<false>(plain.w)};
    groups[index] = {bytes_at(sorted, 0), bytes_at(sorted, 1), bytes_at(sorted, 2),
                     bytes_at(sorted, 3)};
}

// This also clears what the strip kernel left past the end of a ragged row, on both boards.
__global__ void deinterleave(uint4 *groups, uint4 *spare, LifeGrid grid)
{
    size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= life_row_start(grid.width, grid.height) / 4)
        return;
    uint4 mixed = groups[index];
    int x = grid.width % 128 ? (int)(index % (life_stride(grid.width) / 4)) * 128 : 0;
    auto word = [&](int w) {
        return sort_into_bytes<true>(bytes_at(mixed, w)) & life_mask(x + 32 * w, 0, grid.width);
    };
    groups[index] = {word(0), word(1), word(2), word(3)};
    if (x + 128 > grid.width)
        spare[index] = {0, 0, 0, 0};
}

// A ragged torus runs as a wider one made of whole groups. The cells in between copy the row's
// two ends, which keeps the real cells right for LIFE_SEAM_CELLS generations. A thread mends one
// of the eight words in a row's last two groups.
__global__ void mend_seam(uint32_t *cells, uint32_t *unused, LifeGrid grid)
{
    size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (index / 8 >= (size_t)grid.height)
        return;
    uint32_t *row = cells + life_row_start(grid.width, (int)(index / 8));
    int stride = life_stride(grid.width), word = stride - 8 + (int)(index % 8);
    uint32_t mended = 0;
    for (int bit = 0; bit < 32; bit++) {
        int x = word / 4 * 128 + 4 * bit + word % 4;
        unsigned source =
            life_wrap(x < grid.width + LIFE_SEAM_CELLS ? x : x - stride * 32, grid.width);
        mended |= (row[source / 128 * 4 + source % 4] >> source % 128 / 4 & 1) << bit;
    }
    // Other threads may be reading this word, but only its real cells, which do not change.
    row[word] = mended;
}

EXPORT_KERNEL(life_interleave_code, interleave);
EXPORT_KERNEL(life_deinterleave_code, deinterleave);
EXPORT_KERNEL(life_mend_seam_code, mend_seam);
