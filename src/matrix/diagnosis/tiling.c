/* Which block an entry of C falls to, and the grid that covers C, for each layout. */
#include "matrix/diagnosis/tiling.h"

Dim3 tiling_block_at(const Tiling *tiling, MatmulShape shape, gsize row, gsize column)
{
    guint down = row / tiling->rows, across = column / tiling->columns;
    switch (tiling->layout) {
    case LAYOUT_X_COLUMNS:
        return (Dim3){across, down, 0};
    case LAYOUT_X_ROWS:
        return (Dim3){down, across, 0};
    case LAYOUT_ENTRIES:
        return (Dim3){(row * shape.n + column) / tiling->columns, 0, 0};
    case LAYOUT_ROWS:
        return (Dim3){down, 0, 0};
    case LAYOUT_COLUMNS:
        return (Dim3){across, 0, 0};
    case LAYOUT_TILES:
        return (Dim3){down * divide_up(shape.n, tiling->columns) + across, 0, 0};
    default:
        return (Dim3){0, 0, 0};
    }
}

Dim3 tiling_grid(const Tiling *tiling, MatmulShape shape)
{
    Dim3 last = tiling_block_at(tiling, shape, shape.m - 1, shape.n - 1);
    return (Dim3){last.x + 1, last.y + 1, tiling->depth ? divide_up(shape.k, tiling->depth) : 1};
}

void tiling_reach(const Tiling *tiling, MatmulShape shape, Dim3 grid, guint64 *rows,
                  guint64 *columns)
{
    guint64 across = divide_up(shape.n, tiling->columns);
    *rows = shape.m;
    *columns = shape.n;
    switch (tiling->layout) {
    case LAYOUT_X_COLUMNS:
    case LAYOUT_X_ROWS:
        *rows = (guint64)tiling->rows * (tiling->layout == LAYOUT_X_ROWS ? grid.x : grid.y);
        *columns = (guint64)tiling->columns * (tiling->layout == LAYOUT_X_ROWS ? grid.y : grid.x);
        break;
    case LAYOUT_ENTRIES:
        *rows = divide_up((guint64)tiling->columns * grid.x, shape.n);
        break;
    case LAYOUT_ROWS:
        *rows = (guint64)tiling->rows * grid.x;
        break;
    case LAYOUT_COLUMNS:
        *columns = (guint64)tiling->columns * grid.x;
        break;
    case LAYOUT_TILES:
        *rows = tiling->rows * divide_up(grid.x, across);
        *columns = tiling->columns * across;
        break;
    case LAYOUT_ONE_BLOCK:
        break;
    }
}
