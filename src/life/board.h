/* A rectangle of cells in host memory: a whole board, a pattern or a selection. */
#pragma once

#include "life/tools.h"

#include <glib.h>

#define LIFE_MAX_SIDE 1000000000
#define LIFE_MAX_GENERATION G_GUINT64_CONSTANT(1000000000000000000)

typedef struct {
    LifeGrid grid;
    guint64 generation;
    guint32 *cells; /* as life/grid.h lays them out */
} LifeBoard;

typedef enum {
    LIFE_TURN_RIGHT,
    LIFE_TURN_LEFT,
    LIFE_FLIP_LEFT_RIGHT,
    LIFE_FLIP_TOP_BOTTOM,
} LifeTurn;

/* Refuses a side longer than LIFE_MAX_SIDE. */
gboolean life_grid_set_size(LifeGrid *grid, guint64 width, guint64 height, GError **error);
gsize life_grid_bytes(LifeGrid grid);

/* "A 9×9 board", to begin a message about memory. */
char *life_grid_describe(LifeGrid grid);

static inline LifeRect life_grid_rect(LifeGrid grid)
{
    return (LifeRect){0, 0, grid.width, grid.height};
}

/* Both give a rectangle of no width when there is nothing in it. */
LifeRect life_rect_intersect(LifeRect first, LifeRect second);
LifeRect life_census_bounds(LifeCensus census);

gboolean life_rect_contains(LifeRect outer, LifeRect inner);
gboolean life_census_equal(LifeCensus first, LifeCensus second);

/* An empty board, or a refusal if memory would not hold it. A board with several owners must not
 * be changed, and may then be read from any thread. */
LifeBoard *life_board_new(LifeGrid grid, GError **error);
/* Both pass over NULL. */
LifeBoard *life_board_ref(LifeBoard *board);
void life_board_unref(LifeBoard *board);

static inline guint32 *life_board_row(const LifeBoard *board, int y)
{
    return board->cells + life_row_start(board->grid.width, y);
}

static inline gboolean life_board_get(const LifeBoard *board, int x, int y)
{
    return life_board_row(board, y)[x / 32] >> x % 32 & 1;
}

/* Brings `count` cells of a row to life. They must lie within the board. */
void life_board_set_run(LifeBoard *board, int x, int y, int count);

/* The first cell of row y, from x on, that is in this state; the board's width if there is none. */
int life_board_find(const LifeBoard *board, int x, int y, gboolean alive);

/* The paint that puts the part `from` of a board with its top left at (x, y). */
LifePaint life_paint_from(const LifeBoard *source, LifeRect from, int x, int y);
LifePaint life_paint_random(LifeRect area, double density, guint64 seed);

void life_board_paint(LifeBoard *board, LifePaint paint);
void life_board_draw_line(LifeBoard *board, LifeLine line);
LifeCensus life_board_census(const LifeBoard *board);

/* `shades` takes a byte for each pixel of the viewport, which lies within the board. */
void life_board_shade(const LifeBoard *board, LifeViewport view, guint8 *shades);

LifeBoard *life_board_turned(const LifeBoard *board, LifeTurn turn, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LifeBoard, life_board_unref)
