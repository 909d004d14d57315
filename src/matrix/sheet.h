/* A matrix as the user sees it: its numbers, and how some of them were typed. */
#pragma once

#include "base/number.h"
#include "base/table/table.h"

/* Neither member may be changed while it is shared. */
typedef struct {
    Table *table;
    GHashTable *typed; /* sheet_place() → text */
} Sheet;

/* Takes `table`. */
Sheet sheet_of(Table *table);
Sheet sheet_ref(const Sheet *sheet);
void sheet_clear(Sheet *sheet);

static inline gpointer sheet_place(gsize row, gsize column)
{
    return GSIZE_TO_POINTER(row << 32 | column);
}

/* The cell as it was typed, or else its number in `buffer`. */
const char *sheet_get_text(const Sheet *sheet, gsize row, gsize column,
                           char buffer[NUMBER_BUFFER_SIZE]);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)
