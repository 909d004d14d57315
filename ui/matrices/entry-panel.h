/* One entry's dot product, term by term. */
#pragma once

#include "matrix/matmul-result.h"

#include <gtk/gtk.h>

#define ENTRY_TYPE_PANEL (entry_panel_get_type())
G_DECLARE_FINAL_TYPE(EntryPanel, entry_panel, ENTRY, PANEL, GtkBox)

/* Works the entry out on the page's worker. With no result, it asks the user to pick one. */
void entry_panel_show(EntryPanel *self, MatmulResult *result, gsize row, gsize column);
