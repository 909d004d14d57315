/* 128 bits is what every x86-64 (SSE2) and every 64-bit Arm (NEON) has. */
#define VECTOR_BYTES 16
#define TARGET
#include "life/cpu/tile-step.h"

void life_step_tile_portable(LifeCpuTile *tile)
{
    step_tile(tile);
}
