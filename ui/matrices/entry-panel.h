#pragma once

#include "lab-page.h"
#include "matrix/matmul-result.h"

/* One entry's dot product, term by term. */
#define ENTRY_TYPE_PANEL (entry_panel_get_type())
G_DECLARE_FINAL_TYPE(EntryPanel, entry_panel, ENTRY, PANEL, GtkBox)

/* Works the entry out on the page's worker. With no report, it asks the user to pick one. */
void entry_panel_show(EntryPanel *self, LabPage *page, MatmulResult *report, gsize row,
                      gsize column);
