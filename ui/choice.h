/* Ties each row of a GtkDropDown to the value that it stands for, so that nothing depends on the
 * order of a menu. Leave the drop-down without a model: the first row added gives it one, and is
 * selected, which emits "notify::selected". */
#pragma once

#include <gtk/gtk.h>

/* Rows that stand for pointers, such as kernels. NULL is a value like any other. */
void choice_add_item(GtkDropDown *drop_down, const char *title, gconstpointer item);
gconstpointer choice_get_item(GtkDropDown *drop_down);
/* FALSE, with the selection as it was, if no row stands for it. */
gboolean choice_set_item(GtkDropDown *drop_down, gconstpointer item);
/* For a factory that draws rows: what gtk_list_item_get_item()'s row stands for. */
gconstpointer choice_item_of_row(gpointer row);

/* The same for enums and other integers. */
void choice_add(GtkDropDown *drop_down, const char *title, int value);
int choice_get(GtkDropDown *drop_down);
gboolean choice_set(GtkDropDown *drop_down, int value);
