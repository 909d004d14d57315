// The naive step: a thread takes eight cells of a row and counts each one's neighbours.
//
// Every cell is fetched from global memory nine times, and each fetch asks whether it is over an
// edge. A grid's y stops at 65,535 blocks, so here x counts rows and blocks stride along them.
#include "life.cuh"

__global__ void step_naive(const uint32_t *from, uint32_t *to, LifeGrid grid)
{
    int y = blockIdx.x * blockDim.y + threadIdx.y;
    if (y >= grid.height)
        return;
    for (int x = (blockIdx.y * blockDim.x + threadIdx.x) * 8; x < grid.width;
         x += gridDim.y * blockDim.x * 8) {
        unsigned next = 0;
        for (int bit = 0; bit < 8 && x + bit < grid.width; bit++)
            next |= life_next_cell(from, grid, x + bit, y) << bit;
        *byte_at(to, grid, x, y) = next;
    }
}

EXPORT_KERNEL(life_naive_code, step_naive);
