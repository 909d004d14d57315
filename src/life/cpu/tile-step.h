/* The tuned step, written once for vectors of any width. The file that includes this defines
 * VECTOR_BYTES, TARGET (the attribute that selects its instructions) and, if it has one,
 * LIFE_LOOKUP. */
#include "life/cpu/cpu.h"

typedef guint32 LifeWord __attribute__((vector_size(VECTOR_BYTES)));
#define LIFE_LOGIC static inline __attribute__((always_inline)) TARGET
#include "life/logic.h"

enum { LANES = VECTOR_BYTES / 4, VECTORS = LIFE_CPU_TILE_WORDS / LANES };

LIFE_LOGIC LifeWord load(const guint32 *words)
{
    LifeWord vector;
    memcpy(&vector, words, sizeof vector);
    return vector;
}

/* At the ends of a row this takes a bit from the row before or after, which only the halo sees. */
LIFE_LOGIC RowSum sum_row(const guint32 *words)
{
    LifeWord cells = load(words);
    return add_three(cells << 1 | load(words - 1) >> 31, cells, cells >> 1 | load(words + 1) << 31);
}

LIFE_LOGIC void store(guint32 *words, LifeWord cells, gboolean trims, LifeWord columns,
                      gboolean on_board)
{
    if (trims)
        cells &= columns & (0u - on_board);
    memcpy(words, &cells, sizeof cells);
}

/* One generation. `top` is the board's row for the first row that comes out. */
LIFE_LOGIC void step_once(LifeCpuTile *tile, int top, int rows, gboolean conway, gboolean trims)
{
    LifeGrid grid = tile->grid;
    RowSum above[VECTORS], upper[VECTORS];
    guint32 *words = (guint32 *)tile + offsetof(LifeCpuTile, cells) / sizeof(guint32);
    for (ptrdiff_t v = 0; v < VECTORS; v++) {
        above[v] = sum_row(words + v * LANES);
        upper[v] = sum_row(words + v * LANES + LIFE_CPU_TILE_WORDS);
    }
    for (guint y = top; rows > 2; rows -= 2, y += 2, words += (ptrdiff_t)2 * LIFE_CPU_TILE_WORDS) {
#pragma GCC unroll 4
        for (ptrdiff_t v = 0; v < VECTORS; v++) {
            guint32 *first = words + v * LANES, *second = first + LIFE_CPU_TILE_WORDS;
            guint32 *third = second + LIFE_CPU_TILE_WORDS, *fourth = third + LIFE_CPU_TILE_WORDS;
            RowSum lower = sum_row(third), below = sum_row(fourth);
            LifeWord upper_cells = load(second), lower_cells = load(third);
            step_two_rows(conway, grid.rule, above[v], upper[v], lower, below, &upper_cells,
                          &lower_cells);
            LifeWord columns = load(tile->columns + v * LANES);
            store(first, upper_cells, trims, columns, y < (guint)grid.height);
            store(second, lower_cells, trims, columns, y + 1 < (guint)grid.height);
            above[v] = lower;
            upper[v] = below;
        }
    }
}

LIFE_LOGIC void step_tile(LifeCpuTile *tile)
{
    gboolean conway = life_rule_is_conway(tile->grid.rule);
    for (int done = 0; done < tile->generations; done++) {
        int top = tile->top + done + 1, rows = tile->rows - 2 * done;
        /* Constant arguments give each case a loop of its own. */
        if (conway && !tile->near_dead_edge)
            step_once(tile, top, rows, TRUE, FALSE);
        else if (conway)
            step_once(tile, top, rows, TRUE, TRUE);
        else
            step_once(tile, top, rows, FALSE, tile->near_dead_edge);
    }
}
