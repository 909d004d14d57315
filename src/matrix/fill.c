/* Each entry of a fill follows from its place alone, so rows are filled in parallel. */
#include "matrix/fill.h"

#include "base/parallel.h"
#include "base/seeded.h"

#include <math.h>

/* Large enough that products lose bits in f32, and small enough for f16 to hold. */
#define CANCELLING_SCALE 8192

typedef struct {
    Table *table;
    Fill fill;
    double parameter;
} Filling;

static double random_at(const Filling *filling, gsize row, gsize column)
{
    guint64 bits = seeded_bits((guint64)filling->parameter, row * filling->table->columns + column);
    return ((double)(bits >> 40) + 0.5) * 0x1p-23 - 1;
}

/* Term k and its mirror image at the far end have the same large part, with opposite signs. */
static double cancelling_a(const Filling *filling, gsize row, gsize column)
{
    gsize mirror = filling->table->columns - 1 - column;
    double large = rint(CANCELLING_SCALE * random_at(filling, row, MIN(column, mirror)));
    if (column < mirror)
        return large;
    return (column > mirror ? -large : 0) + rint(8 * random_at(filling, row, column)) / 64;
}

static double value_at(const Filling *filling, gsize row, gsize column)
{
    switch (filling->fill) {
    case FILL_IDENTITY:
        return row == column;
    case FILL_CONSTANT:
        return filling->parameter;
    case FILL_SEQUENCE:
        return (double)(row * filling->table->columns + column + 1);
    case FILL_RANDOM:
        return random_at(filling, row, column);
    case FILL_HILBERT:
        return 1 / (double)(row + column + 1);
    case FILL_CANCELLING_A:
        return cancelling_a(filling, row, column);
    case FILL_CANCELLING_B:
        return rint(CANCELLING_SCALE *
                    random_at(filling, MIN(row, filling->table->rows - 1 - row), column));
    }
    g_return_val_if_reached(0);
}

static void fill_row(gsize row, gpointer data)
{
    const Filling *filling = data;
    for (gsize column = 0; column < filling->table->columns; column++)
        table_set(filling->table, row, column, value_at(filling, row, column));
}

Table *fill_new(Fill fill, gsize rows, gsize columns, FloatFormat format, double parameter,
                GError **error)
{
    Table *table = table_new(rows, columns, format, error);
    if (!table)
        return NULL;
    table->from_decimal = fill == FILL_CONSTANT || fill == FILL_HILBERT;
    parallel_for(rows, fill_row, &(Filling){.table = table, .fill = fill, .parameter = parameter});
    return table;
}
