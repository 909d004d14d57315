// The commonest mistake in a first Life kernel: one board, updated where it lies.
//
// A cell's neighbours may already hold the next generation when it counts them. Which of them do
// depends on the order in which threads happen to run, so the result may change from run to run.
#include "life.cuh"

__global__ void step_in_place(uint32_t *cells, uint32_t *unused, LifeGrid grid)
{
    int y = blockIdx.x * blockDim.y + threadIdx.y;
    if (y >= grid.height)
        return;
    int first = (blockIdx.y * blockDim.x + threadIdx.x) * 8;
    for (int start = first; start < grid.width; start += gridDim.y * blockDim.x * 8) {
        for (int x = start; x < start + 8 && x < grid.width; x++) {
            uint8_t *byte = byte_at(cells, grid, x, y);
            *byte = (*byte & ~(1 << x % 8)) | life_next_cell(cells, grid, x, y) << x % 8;
        }
    }
}

EXPORT_KERNEL(life_in_place_code, step_in_place);
