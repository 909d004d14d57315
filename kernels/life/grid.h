/* How a Life board lies in memory. The CPU and the GPU share this file, so it is both C and CUDA.
 *
 * A cell is one bit: cell x of a row is bit x % 32 of word x / 32. Rows follow each other
 * life_stride() words apart, and every bit past the end of a row is zero. */
#pragma once

#ifndef __CUDACC_RTC__
#include <stddef.h>
#include <stdint.h>
#endif

#ifdef __CUDACC__
#define LIFE_INLINE static __host__ __device__ __forceinline__
#else
#define LIFE_INLINE static inline
#endif

/* Bit n is set if a cell with n live neighbours is born, or survives. */
typedef struct {
    uint16_t birth, survival;
} LifeRule;

typedef struct {
    int width, height;
    int wraps; /* a torus; otherwise every cell beyond the edges is dead */
    LifeRule rule;
} LifeGrid;

typedef struct {
    int x, y, width, height;
} LifeRect;

LIFE_INLINE int life_rule_is_conway(LifeRule rule)
{
    return rule.birth == 1 << 3 && rule.survival == (1 << 2 | 1 << 3);
}

LIFE_INLINE int life_rule_apply(LifeRule rule, int alive, int neighbours)
{
    return (alive ? rule.survival : rule.birth) >> neighbours & 1;
}

/* The words that hold a row's cells. */
LIFE_INLINE int life_row_words(int width)
{
    return (width + 31) / 32;
}

/* Whole groups of 128 cells. A ragged row has one group more, which the strip kernel borrows. */
LIFE_INLINE int life_stride(int width)
{
    return 4 * (width / 128 + (width % 128 ? 2 : 0));
}

LIFE_INLINE size_t life_row_start(int width, int y)
{
    return (size_t)y * (size_t)life_stride(width);
}

LIFE_INLINE int life_wrap(int position, int size)
{
    if (position >= 0 && position < size)
        return position;
    int remainder = position % size;
    return remainder < 0 ? remainder + size : remainder;
}

/* Which of the 32 cells from x on lie in from <= x < to. */
LIFE_INLINE uint32_t life_mask(int x, int from, int to)
{
    if (to <= x || from >= x + 32)
        return 0;
    return (from > x ? ~0u << (from - x) : ~0u) & (to < x + 32 ? ~0u >> (x + 32 - to) : ~0u);
}

/* The 32 cells of a row from x on, with dead ones beyond its ends. */
LIFE_INLINE uint32_t life_span(const uint32_t *row, int width, int x)
{
    if (x <= -32 || x >= width)
        return 0;
    if (x < 0)
        return row[0] << -x;
    int word = x / 32, shift = x % 32;
    uint32_t cells = row[word] >> shift;
    return shift && (word + 1) * 32 < width ? cells | row[word + 1] << (32 - shift) : cells;
}

/* The 32 cells from (x, y) on, anywhere on or off the board, as its edges make them. */
LIFE_INLINE uint32_t life_fetch(const uint32_t *cells, LifeGrid grid, int x, int y)
{
    if (!grid.wraps && (y < 0 || y >= grid.height))
        return 0;
    const uint32_t *row = cells + life_row_start(grid.width, life_wrap(y, grid.height));
    if (!grid.wraps)
        return life_span(row, grid.width, x);
    x = life_wrap(x, grid.width);
    uint32_t span = life_span(row, grid.width, x);
    for (int filled = grid.width - x; filled < 32; filled += grid.width)
        span |= row[0] << filled;
    return span;
}

/* One cell, likewise. */
LIFE_INLINE int life_cell(const uint32_t *cells, LifeGrid grid, int x, int y)
{
    if (x < 0 || x >= grid.width || y < 0 || y >= grid.height) {
        if (!grid.wraps)
            return 0;
        x = life_wrap(x, grid.width);
        y = life_wrap(y, grid.height);
    }
    return cells[life_row_start(grid.width, y) + (unsigned)x / 32] >> (unsigned)x % 32 & 1;
}

/* The definition of Life, against which every faster way is checked. */
LIFE_INLINE int life_next_cell(const uint32_t *cells, LifeGrid grid, int x, int y)
{
    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx || dy)
                neighbours += life_cell(cells, grid, x + dx, y + dy);
    return life_rule_apply(grid.rule, life_cell(cells, grid, x, y), neighbours);
}
