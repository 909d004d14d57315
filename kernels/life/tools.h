/* Editing, counting and picturing a board, one word or pixel at a time. A GPU gives each to a
 * thread and the CPU loops over them, so a board need never leave the device that it is on. */
#pragma once

#include "grid.h"

#ifdef __CUDA_ARCH__
#define life_count_bits __popc
#define life_first_bit(word) (__ffs(word) - 1)
#define life_last_bit(word) (31 - __clz(word))
#else
#define life_count_bits __builtin_popcount
#define life_first_bit __builtin_ctz
#define life_last_bit(word) (31 - __builtin_clz(word))
#endif

#define LIFE_DENSITY_FULL 65536

/* Fills a rectangle, which lies within the board, from another board or at random. */
typedef struct {
    LifeRect area;
    int merges;             /* keep the live cells that are there already */
    const uint32_t *source; /* NULL for random cells */
    int source_width;
    int source_x, source_y; /* the cell of `source` that lands on the area's top left */
    uint32_t density;       /* out of LIFE_DENSITY_FULL */
    uint64_t seed;
} LifePaint;

/* A stroke from one cell to another, both included. It may run off the board. */
typedef struct {
    int from_x, from_y, to_x, to_y;
    int alive;
} LifeLine;

/* Two boards of one size with equal censuses are equal, but for odds of one in 2^64. */
typedef struct {
    unsigned long long population, hash;
    int left, top, right, bottom; /* the outermost live cells, if there are any */
} LifeCensus;

/* A picture in which each pixel stands for a square of block × block cells. */
typedef struct {
    int x, y; /* the first pixel's first cell */
    int block;
    int columns, rows;
} LifeViewport;

LIFE_INLINE uint64_t life_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 33) * 0xFF51AFD7ED558CCDu;
    bits = (bits ^ bits >> 33) * 0xC4CEB9FE1A85EC53u;
    return bits ^ bits >> 33;
}

LIFE_INLINE uint64_t life_word_key(int word, int y)
{
    return life_scramble(((uint64_t)y << 32 | (uint32_t)word) + 1);
}

/* Each binary digit of the density, from the last, halves the odds of a cell being dead or alive.
 */
LIFE_INLINE uint32_t life_random_word(uint64_t seed, uint32_t density, int word, int y)
{
    if (density == 0 || density >= LIFE_DENSITY_FULL)
        return density ? ~0u : 0;
    uint64_t key = life_word_key(word, y) ^ life_scramble(seed);
    uint32_t cells = 0;
    for (int digit = life_first_bit(density); digit < 16; digit++) {
        uint32_t coins = (uint32_t)life_scramble(key + (uint64_t)digit);
        cells = density >> digit & 1 ? cells | coins : cells & coins;
    }
    return cells;
}

LIFE_INLINE int life_paint_words(LifeRect area)
{
    return life_row_words(area.x + area.width) - area.x / 32;
}

/* `column` counts words and `row` rows, from the area's top left. */
LIFE_INLINE void life_paint_word(uint32_t *cells, int width, LifePaint paint, int column, int row)
{
    LifeRect area = paint.area;
    int word = area.x / 32 + column, y = area.y + row;
    uint32_t fresh =
        paint.source
            ? life_span(paint.source + life_row_start(paint.source_width, paint.source_y + row),
                        paint.source_width, word * 32 - area.x + paint.source_x)
            : life_random_word(paint.seed, paint.density, word, y);
    uint32_t mask = life_mask(word * 32, area.x, area.x + area.width);
    uint32_t *target = cells + life_row_start(width, y) + word;
    *target = (paint.merges ? *target : *target & ~mask) | (fresh & mask);
}

LIFE_INLINE int life_line_steps(LifeLine line)
{
    int across = line.to_x > line.from_x ? line.to_x - line.from_x : line.from_x - line.to_x;
    int down = line.to_y > line.from_y ? line.to_y - line.from_y : line.from_y - line.to_y;
    return across > down ? across : down;
}

LIFE_INLINE int life_line_along(int from, int to, int step, int steps)
{
    int64_t twice = 2 * ((int64_t)to - from) * step;
    return steps ? from + (int)((twice + (twice < 0 ? -steps : steps)) / (2 * (int64_t)steps))
                 : from;
}

/* Finds the word of a stroke's cell and returns its bit, or 0 if the cell is off the board. */
LIFE_INLINE uint32_t life_line_cell(LifeGrid grid, LifeLine line, int step, size_t *word)
{
    int steps = life_line_steps(line);
    int x = life_line_along(line.from_x, line.to_x, step, steps);
    int y = life_line_along(line.from_y, line.to_y, step, steps);
    if (step > steps || x < 0 || x >= grid.width || y < 0 || y >= grid.height)
        return 0;
    *word = life_row_start(grid.width, y) + x / 32;
    return 1u << x % 32;
}

LIFE_INLINE LifeCensus life_census_empty(void)
{
    LifeCensus census = {0, 0, INT32_MAX, INT32_MAX, -1, -1};
    return census;
}

/* The hash is a sum, so the parts of a board may be counted in any order. */
LIFE_INLINE void life_census_merge(LifeCensus *census, LifeCensus part)
{
    census->population += part.population;
    census->hash += part.hash;
    census->left = part.left < census->left ? part.left : census->left;
    census->top = part.top < census->top ? part.top : census->top;
    census->right = part.right > census->right ? part.right : census->right;
    census->bottom = part.bottom > census->bottom ? part.bottom : census->bottom;
}

LIFE_INLINE void life_census_add(LifeCensus *census, uint32_t cells, int word, int y)
{
    if (!cells)
        return;
    LifeCensus part = {
        (unsigned long long)life_count_bits(cells), life_scramble(life_word_key(word, y) + cells),
        word * 32 + life_first_bit(cells),          y,
        word * 32 + life_last_bit(cells),           y};
    life_census_merge(census, part);
}

/* The share of a pixel's cells that are alive, out of 255. It is 0 only if none is. */
LIFE_INLINE uint8_t life_shade(const uint32_t *cells, LifeGrid grid, LifeViewport view, int column,
                               int row)
{
    int left = view.x + column * view.block, top = view.y + row * view.block;
    int right = grid.width - left < view.block ? grid.width : left + view.block;
    int bottom = grid.height - top < view.block ? grid.height : top + view.block;
    uint64_t alive = 0, all = (uint64_t)(right - left) * (uint64_t)(bottom - top);
    for (int word = left / 32; word * 32 < right; word++) {
        uint32_t mask = life_mask(word * 32, left, right);
        for (int y = top; y < bottom; y++)
            alive += life_count_bits(cells[life_row_start(grid.width, y) + word] & mask);
    }
    return alive == 0 ? 0 : alive == all ? 255 : (uint8_t)((alive * 255 + all - 1) / all);
}
