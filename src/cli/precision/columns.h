/* A table for the terminal, whose columns are as wide as their contents. */
#pragma once

#include <glib.h>

typedef GPtrArray Columns;

Columns *columns_new(void);

/* Adds a row whose cells are separated by tabs. */
void columns_add(Columns *columns, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints the table after an empty line, and frees it. */
void columns_print(Columns *columns);

/* `text` with some of its bytes underlined, if the output is a terminal. */
char *columns_mark(const char *text, int from, int to);
