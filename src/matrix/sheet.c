/* A Sheet is two references, so copying one copies no numbers. */
#include "matrix/sheet.h"

Sheet sheet_of(Table *table)
{
    return (Sheet){.table = table, .typed = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

Sheet sheet_ref(const Sheet *sheet)
{
    return sheet->table
               ? (Sheet){.table = table_ref(sheet->table), .typed = g_hash_table_ref(sheet->typed)}
               : (Sheet){0};
}

void sheet_clear(Sheet *sheet)
{
    g_clear_pointer(&sheet->table, table_unref);
    g_clear_pointer(&sheet->typed, g_hash_table_unref);
}

const char *sheet_get_text(const Sheet *sheet, gsize row, gsize column,
                           char buffer[NUMBER_BUFFER_SIZE])
{
    const char *typed = g_hash_table_lookup(sheet->typed, sheet_place(row, column));
    return typed
               ? typed
               : number_format(buffer, sheet->table->format, table_get(sheet->table, row, column));
}
