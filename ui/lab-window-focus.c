/* A menu that closes from within a submenu leaves the focus on a hidden item, from where no key
 * reaches the window. This hands it back to the tab. */
#include "lab-window-private.h"

static gboolean reclaim(gpointer data)
{
    LabWindow *self = data;
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));
    GtkWidget *page = GTK_WIDGET(lab_window_get_page(self));
    gboolean is_lost = !focus || !gtk_widget_get_mapped(focus) ||
                       (self->page_wants_focus && !gtk_widget_is_ancestor(focus, page));
    self->reclaiming = 0;
    self->page_wants_focus = FALSE;
    if (is_lost) {
        gtk_window_set_focus(GTK_WINDOW(self), NULL);
        gtk_widget_child_focus(page, GTK_DIR_TAB_FORWARD);
    }
    return G_SOURCE_REMOVE;
}

/* Low priority, so that the menu has finished closing. */
static void reclaim_soon(LabWindow *self)
{
    if (!self->reclaiming && gtk_widget_get_mapped(GTK_WIDGET(self)))
        self->reclaiming = g_idle_add_full(G_PRIORITY_LOW, reclaim, self, NULL);
}

static void on_focus_moved(LabWindow *self)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));
    GtkWidget *menu = focus ? gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER_MENU) : NULL;
    if (!menu)
        return;
    g_signal_handlers_disconnect_by_func(menu, reclaim_soon, self);
    g_signal_connect_object(menu, "closed", G_CALLBACK(reclaim_soon), self, G_CONNECT_SWAPPED);
    if (!gtk_widget_get_visible(menu))
        reclaim_soon(self);
}

void lab_window_watch_focus(LabWindow *self)
{
    g_signal_connect(self, "notify::focus-widget", G_CALLBACK(on_focus_moved), NULL);
}

void lab_window_focus_page(LabWindow *self)
{
    self->page_wants_focus = TRUE;
    reclaim_soon(self);
}
