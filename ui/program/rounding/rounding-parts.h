/* The larger pieces of the Rounding pane. Each copies what it shows. */
#pragma once

#include "program/result.h"

#include <gtk/gtk.h>

/* The two sides and the reference, with each side's wrong digits marked. */
GtkWidget *rounding_table_new(const Rounding *rounding);

/* A row for a list. Its button starts "rounding.open-line" with `position`. */
GtkWidget *rounding_line_row_new(const ProgramResult *result, guint position);

/* NULL unless a kernel with errors was launched more than once. */
GtkWidget *rounding_growth_new(const Rounding *rounding);
