/* A run's launches and copies, in order.
 *
 * Signal "line-activated" (guint line, const char *file): one that has a line was clicked. */
#pragma once

#include "program/result.h"

#include <gtk/gtk.h>

#define EVENT_TYPE_LIST (event_list_get_type())
G_DECLARE_FINAL_TYPE(EventList, event_list, EVENT, LIST, GtkBox)

void event_list_clear(EventList *self);
/* Copies these ProgramEvents to its end, while the run goes on. */
void event_list_add(EventList *self, const GPtrArray *events);
/* Shows the result's own instead, and borrows it until it is cleared. */
void event_list_finish(EventList *self, const ProgramResult *result);
