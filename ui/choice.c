/* Each row is a GtkStringObject, which a drop-down knows how to show, that carries its value. */
#include "choice.h"

#define VALUE_KEY "choice-value"

void choice_add_item(GtkDropDown *drop_down, const char *title, gconstpointer item)
{
    if (!gtk_drop_down_get_model(drop_down)) {
        g_autoptr(GListStore) rows = g_list_store_new(GTK_TYPE_STRING_OBJECT);
        gtk_drop_down_set_model(drop_down, G_LIST_MODEL(rows));
    }
    g_autoptr(GtkStringObject) row = gtk_string_object_new(title);
    g_object_set_data(G_OBJECT(row), VALUE_KEY, (gpointer)item);
    g_list_store_append(G_LIST_STORE(gtk_drop_down_get_model(drop_down)), row);
}

gconstpointer choice_item_of_row(gpointer row)
{
    return row ? g_object_get_data(row, VALUE_KEY) : NULL;
}

gconstpointer choice_get_item(GtkDropDown *drop_down)
{
    return choice_item_of_row(gtk_drop_down_get_selected_item(drop_down));
}

gboolean choice_set_item(GtkDropDown *drop_down, gconstpointer item)
{
    GListModel *rows = gtk_drop_down_get_model(drop_down);
    for (guint position = 0; rows && position < g_list_model_get_n_items(rows); position++) {
        g_autoptr(GObject) row = g_list_model_get_item(rows, position);
        if (choice_item_of_row(row) == item) {
            gtk_drop_down_set_selected(drop_down, position);
            return TRUE;
        }
    }
    return FALSE;
}

void choice_add(GtkDropDown *drop_down, const char *title, int value)
{
    choice_add_item(drop_down, title, GINT_TO_POINTER(value));
}

int choice_get(GtkDropDown *drop_down)
{
    return GPOINTER_TO_INT(choice_get_item(drop_down));
}

gboolean choice_set(GtkDropDown *drop_down, int value)
{
    return choice_set_item(drop_down, GINT_TO_POINTER(value));
}
