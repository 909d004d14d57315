// The tiled step: a block of 32×8 threads owns 256×8 cells, and loads them into shared memory,
// a byte each, with a halo of one cell all round.
//
// A cell is now fetched from global memory about once rather than nine times, and only the loading
// has to think about edges.
#include "life.cuh"

constexpr int TILE_WIDTH = 256, TILE_HEIGHT = 8;

__global__ void step_shared(const uint32_t *from, uint32_t *to, LifeGrid grid)
{
    __shared__ uint8_t tile[TILE_HEIGHT + 2][TILE_WIDTH + 2];

    int top = blockIdx.x * TILE_HEIGHT;
    for (int left = blockIdx.y * TILE_WIDTH; left < grid.width; left += gridDim.y * TILE_WIDTH) {
        // A thread outside the board may not return early: it has cells to load and barriers to
        // reach.
        for (int row = threadIdx.y; row < TILE_HEIGHT + 2; row += blockDim.y)
            for (int column = threadIdx.x; column < TILE_WIDTH + 2; column += blockDim.x)
                tile[row][column] = life_cell(from, grid, left + column - 1, top + row - 1);
        __syncthreads(); // nobody reads the tile until everybody has written it

        int x = left + threadIdx.x * 8, y = top + threadIdx.y;
        unsigned next = 0;
        for (int bit = 0; bit < 8 && x + bit < grid.width; bit++) {
            int row = threadIdx.y + 1, column = threadIdx.x * 8 + bit + 1;
            int alive = tile[row][column], neighbours = -alive;
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++)
                    neighbours += tile[row + dy][column + dx];
            next |= life_rule_apply(grid.rule, alive, neighbours) << bit;
        }
        if (x < grid.width && y < grid.height)
            *byte_at(to, grid, x, y) = next;
        __syncthreads(); // nobody overwrites the tile until everybody has read it
    }
}

EXPORT_KERNEL(life_shared_code, step_shared);
