/* A rectangle of numbers, row after row. It is reference-counted from any thread, and must not be
 * changed while it is shared. */
#pragma once

#include "base/float-format.h"

typedef struct {
    gsize rows, columns;
    FloatFormat format;    /* FLOAT_F32 or FLOAT_F64: what `values` holds */
    gboolean from_decimal; /* read from text, so a value stands for its shortest decimal */
    gpointer values;
    gatomicrefcount references;
} Table;

/* Kernels take their sizes as ints. */
#define TABLE_MAX_SIDE G_MAXINT32

/* All zeros. A size that memory cannot hold is refused. */
Table *table_new(gsize rows, gsize columns, FloatFormat format, GError **error);
gboolean table_is_shared(const Table *table);

/* Both pass over NULL. */
Table *table_ref(Table *table);
void table_unref(Table *table);

/* A copy of another size or format. Values keep their places, and new places are zero. */
Table *table_copy(const Table *table, gsize rows, gsize columns, FloatFormat format,
                  GError **error);

static inline gsize table_count(const Table *table)
{
    return table->rows * table->columns;
}

static inline gsize table_bytes(const Table *table)
{
    return table_count(table) * (table->format == FLOAT_F32 ? sizeof(float) : sizeof(double));
}

static inline double table_at(const Table *table, gsize index)
{
    return table->format == FLOAT_F32 ? ((const float *)table->values)[index]
                                      : ((const double *)table->values)[index];
}

static inline void table_put(Table *table, gsize index, double value)
{
    if (table->format == FLOAT_F32)
        ((float *)table->values)[index] = (float)value;
    else
        ((double *)table->values)[index] = value;
}

static inline double table_get(const Table *table, gsize row, gsize column)
{
    return table_at(table, row * table->columns + column);
}

static inline void table_set(Table *table, gsize row, gsize column, double value)
{
    table_put(table, row * table->columns + column, value);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_unref)
