/* The tile step of tile-step.h, compiled for 256-bit vectors. */
#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2")))
#include "life/cpu/tile-step.h"

TARGET void life_step_tile_avx2(LifeCpuTile *tile)
{
    step_tile(tile);
}
