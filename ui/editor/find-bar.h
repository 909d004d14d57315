/* Searches a source view as the user types. It is hidden until opened, and Escape closes it. */
#pragma once

#include <gtksourceview/gtksource.h>

#define FIND_TYPE_BAR (find_bar_get_type())
G_DECLARE_FINAL_TYPE(FindBar, find_bar, FIND, BAR, GtkBox)

/* `view` lives as long as the bar. */
FindBar *find_bar_new(GtkSourceView *view);

/* Starts from the selected text, if that is within a line. */
void find_bar_open(FindBar *self);
