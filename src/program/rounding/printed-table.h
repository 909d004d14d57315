/* Pairs the numbers of a table that has a column for each side. */
#pragma once

#include "program/rounding/printed.h"

typedef gboolean (*PrintedRowFilter)(Span name, gconstpointer data);

/* Adds a PrintedPair to `pairs` for each row that is wanted, within the first `most_lines`. */
void printed_pair_tables(Span output, guint most_lines, PrintedRowFilter is_wanted,
                         gconstpointer data, GArray *pairs);
