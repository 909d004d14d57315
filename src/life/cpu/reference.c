/* The plain step, one cell at a time, against which the faster ones are checked. */
#include "life/cpu/cpu.h"

#include "base/parallel.h"

#define ROWS_PER_SHARE 16

typedef struct {
    const LifeBoard *from;
    guint32 *to;
    GCancellable *cancellable;
} Step;

static void step_rows(gsize share, gpointer data)
{
    const Step *step = data;
    LifeGrid grid = step->from->grid;
    int first = (int)share * ROWS_PER_SHARE, end = MIN(first + ROWS_PER_SHARE, grid.height);
    for (int y = first; y < end && !g_cancellable_is_cancelled(step->cancellable); y++) {
        guint32 *row = step->to + life_row_start(grid.width, y);
        memset(row, 0, life_row_words(grid.width) * sizeof *row);
        for (int x = 0; x < grid.width; x++)
            row[x / 32] |= (guint32)life_next_cell(step->from->cells, grid, x, y) << x % 32;
    }
}

void life_step_reference(const LifeBoard *from, guint32 *to, GCancellable *cancellable)
{
    parallel_for((from->grid.height + ROWS_PER_SHARE - 1) / ROWS_PER_SHARE, step_rows,
                 &(Step){from, to, cancellable});
}
