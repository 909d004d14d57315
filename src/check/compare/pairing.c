/* Makes a pairing of two arrays in memory, and names its entries. */
#include "check/compare/pairing.h"

#include <glib/gi18n.h>

/* TF32 is stored as a float. */
static double element_at(const void *array, FloatFormat format, gsize index)
{
    switch (format) {
    case FLOAT_F16:
    case FLOAT_BF16:
        return float_from_bits(format, ((const guint16 *)array)[index]);
    case FLOAT_F64:
        return ((const double *)array)[index];
    default:
        return ((const float *)array)[index];
    }
}

gboolean pairing_init_from_arrays(Pairing *pairing, const void *first, const void *second,
                                  FloatFormat format, gsize rows, gsize columns, GError **error)
{
    pairing->kind_count = 1;
    for (int side = 0; side < 2; side++) {
        Table *table = table_new(rows, columns, MAX(format, FLOAT_F32), error);
        if (!table)
            return FALSE;
        for (gsize i = 0; i < table_count(table); i++)
            table_put(table, i, element_at(side ? second : first, format, i));
        pairing->tables[side] = table;
        pairing->printings[side] = g_new0(Printing, 1); /* nothing was lost to printing */
    }
    return TRUE;
}

gboolean pairing_new_tables(Pairing *pairing, gsize rows, gsize columns, GError **error)
{
    for (int side = 0; side < 2; side++) {
        if (!(pairing->tables[side] = table_new(rows, columns, FLOAT_F64, error)))
            return FALSE;
        pairing->tables[side]->from_decimal = TRUE;
    }
    return TRUE;
}

void pairing_clear(Pairing *pairing)
{
    for (int side = 0; side < 2; side++) {
        table_unref(pairing->tables[side]);
        g_free(pairing->printings[side]);
    }
    g_clear_pointer(&pairing->strings, g_string_chunk_free);
    g_clear_pointer(&pairing->notes, g_ptr_array_unref);
    g_free(pairing->kinds);
    g_free(pairing->labels);
    g_free(pairing->mismatch);
    *pairing = (Pairing){0};
}

void pairing_add_note(Pairing *pairing, const char *format, ...)
{
    if (!pairing->notes)
        pairing->notes = g_ptr_array_new_with_free_func(g_free);
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(pairing->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

char *pairing_place(const Pairing *pairing, gsize index)
{
    gsize columns = pairing->tables[0]->columns;
    if (pairing->labels)
        return g_strdup(pairing->labels[index]);
    if (columns == 1 || pairing->tables[0]->rows == 1)
        return g_strdup_printf(_("entry %zu"), index + 1);
    return g_strdup_printf(_("row %zu, column %zu"), index / columns + 1, index % columns + 1);
}
