/* One launch, copy or cudaMemset in an EventList. */
#pragma once

#include "program/result.h"

#include <gtk/gtk.h>

#define EVENT_TYPE_ROW (event_row_get_type())
G_DECLARE_FINAL_TYPE(EventRow, event_row, EVENT, ROW, GtkBox)

/* `result` is NULL while the run goes on. Its button activates "run.show-data". */
void event_row_show(EventRow *self, const ProgramEvent *event, const ProgramResult *result);
