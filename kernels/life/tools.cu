// The kernels that edit, count and picture a board where it lies. Each takes any grid: threads
// stride over whatever there is to do.
#include "kernel.cuh"
#include "tools.h"

#define FIRST(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)
#define STRIDE(axis) (gridDim.axis * blockDim.axis)

__global__ void paint_area(uint32_t *cells, LifeGrid grid, LifePaint paint)
{
    for (int row = FIRST(y); row < paint.area.height; row += STRIDE(y))
        for (int column = FIRST(x); column < life_paint_words(paint.area); column += STRIDE(x))
            life_paint_word(cells, grid.width, paint, column, row);
}

// Neighbouring cells of a stroke share a word, hence the atomics.
__global__ void draw_line(uint32_t *cells, LifeGrid grid, LifeLine line)
{
    for (int step = FIRST(x); step < life_line_steps(line) + 1; step += STRIDE(x)) {
        size_t word = 0;
        uint32_t bit = life_line_cell(grid, line, step, &word);
        if (bit && line.alive)
            atomicOr(cells + word, bit);
        else if (bit)
            atomicAnd(cells + word, ~bit);
    }
}

static __device__ void merge_atomically(LifeCensus *total, LifeCensus part)
{
    if (part.population == 0)
        return;
    atomicAdd(&total->population, part.population);
    atomicAdd(&total->hash, part.hash);
    atomicMin(&total->left, part.left);
    atomicMin(&total->top, part.top);
    atomicMax(&total->right, part.right);
    atomicMax(&total->bottom, part.bottom);
}

// Threads add up in their block first, so that few atomics reach global memory.
__global__ void take_census(const uint32_t *cells, LifeGrid grid, LifeCensus *total)
{
    __shared__ LifeCensus of_block;
    bool first = threadIdx.x == 0 && threadIdx.y == 0;
    if (first)
        of_block = life_census_empty();
    __syncthreads();

    LifeCensus mine = life_census_empty();
    for (int y = FIRST(y); y < grid.height; y += STRIDE(y))
        for (int word = FIRST(x); word < life_row_words(grid.width); word += STRIDE(x))
            life_census_add(&mine, cells[life_row_start(grid.width, y) + word], word, y);
    merge_atomically(&of_block, mine);
    __syncthreads();

    if (first)
        merge_atomically(total, of_block);
}

__global__ void shade_view(const uint32_t *cells, LifeGrid grid, LifeViewport view, uint8_t *shades)
{
    for (int row = FIRST(y); row < view.rows; row += STRIDE(y))
        for (int column = FIRST(x); column < view.columns; column += STRIDE(x))
            shades[(size_t)row * view.columns + column] =
                life_shade(cells, grid, view, column, row);
}

EXPORT_KERNEL(life_paint_code, paint_area);
EXPORT_KERNEL(life_line_code, draw_line);
EXPORT_KERNEL(life_census_code, take_census);
EXPORT_KERNEL(life_shade_code, shade_view);
