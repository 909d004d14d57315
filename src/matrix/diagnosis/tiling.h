/* How a kernel's blocks share out C. */
#pragma once

#include "matrix/diagnosis/binding.h"

typedef enum {
    LAYOUT_X_COLUMNS, /* x runs along a row of C, and y down a column */
    LAYOUT_X_ROWS,    /* the other way round */
    /* The rest use only x. */
    LAYOUT_ENTRIES, /* through C as it lies in memory */
    LAYOUT_ROWS,
    LAYOUT_COLUMNS,
    LAYOUT_TILES, /* tile after tile, along the rows */
    LAYOUT_ONE_BLOCK,
} TilingLayout;

typedef struct {
    TilingLayout layout;
    guint rows, columns; /* one block's share; for LAYOUT_ENTRIES, one row of this many */
    guint depth;         /* its share of K if blockIdx.z divides that, else 0 */
} Tiling;

/* The least grid that covers C. */
Dim3 tiling_grid(const Tiling *tiling, MatmulShape shape);

/* The block whose share holds this place, which may lie beyond C's edge. */
Dim3 tiling_block_at(const Tiling *tiling, MatmulShape shape, gsize row, gsize column);

/* The rows and columns that a grid reaches, within C or not. */
void tiling_reach(const Tiling *tiling, MatmulShape shape, Dim3 grid, guint64 *rows,
                  guint64 *columns);
