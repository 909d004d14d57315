// The bit-parallel step: a thread owns a word of 32 cells in each of two rows.
//
// Shifting a word by one bit lines every cell up with its neighbour, and from there a few gates
// count for all 32 at once. So little arithmetic is left that the kernel waits for memory, which
// it still reads and writes in every generation.
#include "bitwise.cuh"

__global__ void step_packed(const uint32_t *from, uint32_t *to, LifeGrid grid)
{
    int y = (blockIdx.x * blockDim.y + threadIdx.y) * 2;
    if (y >= grid.height)
        return;
    for (int word = blockIdx.y * blockDim.x + threadIdx.x; word < life_row_words(grid.width);
         word += gridDim.y * blockDim.x) {
        int x = word * 32;
        bool inland = x > 0 && x + 64 <= grid.width && y > 0 && y + 2 < grid.height;
        uint32_t cells[4];
        RowSum sums[4];
#pragma unroll
        for (int row = 0; row < 4; row++) {
            uint32_t words[3];
#pragma unroll
            for (int side = -1; side <= 1; side++)
                words[side + 1] = inland
                                      ? from[life_row_start(grid.width, y + row - 1) + word + side]
                                      : life_fetch(from, grid, x + 32 * side, y + row - 1);
            cells[row] = words[1];
            sums[row] = sum_row(words[0], words[1], words[2]);
        }
        step_two_rows(life_rule_is_conway(grid.rule), grid.rule, sums[0], sums[1], sums[2], sums[3],
                      &cells[1], &cells[2]);

        uint32_t on_board = life_mask(x, 0, grid.width);
        to[life_row_start(grid.width, y) + word] = cells[1] & on_board;
        if (y + 1 < grid.height)
            to[life_row_start(grid.width, y + 1) + word] = cells[2] & on_board;
    }
}

EXPORT_KERNEL(life_packed_code, step_packed);
