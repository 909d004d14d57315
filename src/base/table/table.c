/* Makes, shares and copies tables. */
#include "base/table/table.h"

#include "base/errors.h"
#include "base/host-memory.h"

#include <glib/gi18n.h>

Table *table_new(gsize rows, gsize columns, FloatFormat format, GError **error)
{
    g_return_val_if_fail(format == FLOAT_F32 || format == FLOAT_F64, NULL);
    g_autofree char *what = g_strdup_printf(_("A %zu×%zu matrix"), rows, columns);
    double bytes = (double)rows * (double)columns * (double)float_traits(format)->size;
    g_autofree gpointer values = host_memory_alloc(bytes, what, error);
    if (!values)
        return NULL;
    if (MAX(rows, columns) > TABLE_MAX_SIDE) {
        fail(error, LOCKSTEP_ERROR_TOO_LARGE, _("%s is past the limit of %d rows or columns."),
             what, TABLE_MAX_SIDE);
        return NULL;
    }
    Table *table = g_new(Table, 1);
    *table = (Table){rows, columns, format, FALSE, g_steal_pointer(&values)};
    g_atomic_ref_count_init(&table->references);
    return table;
}

Table *table_ref(Table *table)
{
    if (table)
        g_atomic_ref_count_inc(&table->references);
    return table;
}

void table_unref(Table *table)
{
    if (table && g_atomic_ref_count_dec(&table->references)) {
        g_free(table->values);
        g_free(table);
    }
}

gboolean table_is_shared(const Table *table)
{
    return !g_atomic_ref_count_compare((gatomicrefcount *)&table->references, 1);
}

Table *table_copy(const Table *table, gsize rows, gsize columns, FloatFormat format, GError **error)
{
    Table *copy = table_new(rows, columns, format, error);
    if (!copy)
        return NULL;
    copy->from_decimal = table->from_decimal;
    for (gsize row = 0; row < MIN(rows, table->rows); row++)
        for (gsize column = 0; column < MIN(columns, table->columns); column++)
            table_set(copy, row, column, table_get(table, row, column));
    return copy;
}
