/* The tile step of tile-step.h, compiled for 512-bit vectors. Any three-input gate is then one
 * instruction. */
#include <immintrin.h>

#define VECTOR_BYTES 64
#define TARGET __attribute__((target("avx512f")))
#define LIFE_LOOKUP(table, a, b, c)                                                                \
    ((LifeWord)_mm512_ternarylogic_epi32((__m512i)(a), (__m512i)(b), (__m512i)(c), (table)))
#include "life/cpu/tile-step.h"

TARGET void life_step_tile_avx512(LifeCpuTile *tile)
{
    step_tile(tile);
}
