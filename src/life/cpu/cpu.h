/* Life on the CPU: a plain reference, and one tuned path compiled for each instruction set. */
#pragma once

#include "life/board.h"

#include <gio/gio.h>

enum {
    LIFE_CPU_HALO = 24,       /* cells on each side of a tile, and so the generations in a pass */
    LIFE_CPU_TILE_WORDS = 16, /* across a tile, halo included: one cache line */
    LIFE_CPU_TILE_ROWS = 256, /* at most, without the halo; the whole fits the first-level cache */
};

/* A piece of a board with its halo, stepped in place. Each generation uses up the first and the
 * last row, and leaves what remains at the start. */
typedef struct {
    _Alignas(64) guint32 columns[LIFE_CPU_TILE_WORDS]; /* the cells that may be alive */
    guint32 cells[LIFE_CPU_TILE_ROWS + 2 * LIFE_CPU_HALO + 1][LIFE_CPU_TILE_WORDS];
    LifeGrid grid;
    int top, rows; /* an even number of them */
    int generations;
    gboolean near_dead_edge;
} LifeCpuTile;

typedef void (*LifeTileStep)(LifeCpuTile *tile);

void life_step_tile_portable(LifeCpuTile *tile);
#ifdef __x86_64__
void life_step_tile_avx2(LifeCpuTile *tile);
void life_step_tile_avx512(LifeCpuTile *tile);
#endif

/* Both write a later generation of `from` to `to`, on all cores. If cancelled, they leave `to`
 * unfinished. */
void life_step_reference(const LifeBoard *from, guint32 *to, GCancellable *cancellable);
void life_step_by_tiles(const LifeBoard *from, guint32 *to, int generations, LifeTileStep step,
                        GCancellable *cancellable);
