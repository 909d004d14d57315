/* Cuts a board into tiles that each stay in a core's first-level cache for many generations.
 * Tiles start on whole bytes, so on a little-endian machine copying them needs no shifts. */
#include "life/cpu/cpu.h"

#include "base/parallel.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum {
    TILE_CELLS = LIFE_CPU_TILE_WORDS * 32,
    TILE_BYTES = TILE_CELLS / 8,
    INNER_CELLS = TILE_CELLS - 2 * LIFE_CPU_HALO,
};

typedef struct {
    const LifeBoard *from;
    guint32 *to;
    int generations;
    LifeTileStep step;
    GCancellable *cancellable;
    int across, inner_rows;
} Pass;

/* `left` is the x of the tile's first cell. Cells from `end` on are of no use to it. */
static void load_row(guint32 *words, const LifeBoard *board, int left, int end, int y)
{
    LifeGrid grid = board->grid;
    if (!grid.wraps && (y < 0 || y >= grid.height)) {
        memset(words, 0, TILE_BYTES);
        return;
    }
    const guint8 *row = (const guint8 *)life_board_row(board, life_wrap(y, grid.height));
    if (left >= 0 && left + TILE_CELLS <= grid.width) {
        memcpy(words, row + left / 8, TILE_BYTES);
        return;
    }
    for (int word = 0, x = left; word < LIFE_CPU_TILE_WORDS; word++, x += 32) {
        if (x >= 0 && x + 32 <= grid.width)
            memcpy(&words[word], row + x / 8, sizeof *words);
        else
            words[word] = x < end ? life_fetch(board->cells, grid, x, y) : 0;
    }
}

static void store_row(guint8 *target, const guint32 *words, int cells)
{
    const guint8 *inner = (const guint8 *)words + LIFE_CPU_HALO / 8;
    if (cells == INNER_CELLS) {
        memcpy(target, inner, INNER_CELLS / 8);
        return;
    }
    memcpy(target, inner, cells / 8);
    if (cells % 8)
        target[cells / 8] = inner[cells / 8] & ((1 << cells % 8) - 1);
}

static void run_tile(gsize index, gpointer data)
{
    const Pass *pass = data;
    if (g_cancellable_is_cancelled(pass->cancellable))
        return;
    LifeGrid grid = pass->from->grid;
    LifeRect inner = {(int)(index % pass->across) * INNER_CELLS,
                      (int)(index / pass->across) * pass->inner_rows, INNER_CELLS,
                      pass->inner_rows};
    inner = life_rect_intersect(inner, life_grid_rect(grid));
    int left = inner.x - LIFE_CPU_HALO;

    LifeCpuTile tile;
    tile.grid = grid;
    tile.generations = pass->generations;
    tile.top = inner.y - pass->generations;
    tile.rows = inner.height + inner.height % 2 + 2 * pass->generations;
    LifeRect whole = {left, tile.top, TILE_CELLS, tile.rows};
    tile.near_dead_edge = !grid.wraps && !life_rect_contains(life_grid_rect(grid), whole);
    for (int word = 0; word < LIFE_CPU_TILE_WORDS; word++)
        tile.columns[word] = life_mask(left + 32 * word, 0, grid.width);
    for (int row = 0; row < tile.rows; row++)
        load_row(tile.cells[row], pass->from, left, inner.x + inner.width + LIFE_CPU_HALO,
                 tile.top + row);
    tile.cells[tile.rows][0] = 0;

    pass->step(&tile);

    for (int row = 0; row < inner.height; row++)
        store_row((guint8 *)(pass->to + life_row_start(grid.width, inner.y + row)) + inner.x / 8,
                  tile.cells[row], inner.width);
}

void life_step_by_tiles(const LifeBoard *from, guint32 *to, int generations, LifeTileStep step,
                        GCancellable *cancellable)
{
    g_return_if_fail(generations <= LIFE_CPU_HALO);
    int height = from->grid.height, down = (height + LIFE_CPU_TILE_ROWS - 1) / LIFE_CPU_TILE_ROWS;
    Pass pass = {from,
                 to,
                 generations,
                 step,
                 cancellable,
                 .across = (from->grid.width + INNER_CELLS - 1) / INNER_CELLS,
                 .inner_rows = (height + down - 1) / down};
    parallel_for((gsize)pass.across * down, run_tile, &pass);
}
