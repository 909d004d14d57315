/* A search exists only while the bar is open, since it highlights every match. */
#include "editor/find-bar.h"

#include "config.h"

#include <glib/gi18n.h>

/* A match keeps this share of the view between itself and the edge. */
#define SCROLL_MARGIN 0.2

struct _FindBar {
    GtkBox parent_instance;
    GtkEditable *entry;
    GtkLabel *count;
    GtkTextView *view;
    GtkSourceSearchContext *search;
};

G_DEFINE_FINAL_TYPE(FindBar, find_bar, GTK_TYPE_BOX)

static void show_count(FindBar *self)
{
    GtkTextIter start, end;
    gtk_text_buffer_get_selection_bounds(gtk_text_view_get_buffer(self->view), &start, &end);
    int all = gtk_source_search_context_get_occurrences_count(self->search);
    int position = gtk_source_search_context_get_occurrence_position(self->search, &start, &end);
    /* Translators: which match of a search is selected, and how many there are. */
    g_autofree char *place = g_strdup_printf(C_("matches", "%d of %d"), position, all);
    gboolean has_none = all == 0 && *gtk_editable_get_text(self->entry);
    gtk_label_set_text(self->count, has_none                  ? _("Not found")
                                    : position > 0 && all > 0 ? place
                                                              : "");
}

typedef enum { FROM_HERE, NEXT, PREVIOUS } Direction;

static void select_match(FindBar *self, Direction direction)
{
    if (!self->search)
        return;
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
    GtkTextIter from, to, start, end;
    gtk_text_buffer_get_selection_bounds(buffer, &from, &to);
    if (direction == PREVIOUS
            ? gtk_source_search_context_backward(self->search, &from, &start, &end, NULL)
            : gtk_source_search_context_forward(self->search, direction == NEXT ? &to : &from,
                                                &start, &end, NULL)) {
        gtk_text_buffer_select_range(buffer, &start, &end);
        gtk_text_view_scroll_to_mark(self->view, gtk_text_buffer_get_insert(buffer), SCROLL_MARGIN,
                                     FALSE, 0, 0);
    }
    show_count(self);
}

static void on_typed(FindBar *self)
{
    if (self->search)
        gtk_source_search_settings_set_search_text(
            gtk_source_search_context_get_settings(self->search),
            gtk_editable_get_text(self->entry));
    select_match(self, FROM_HERE);
}

static void on_next(FindBar *self)
{
    select_match(self, NEXT);
}

static void on_previous(FindBar *self)
{
    select_match(self, PREVIOUS);
}

static gboolean on_previous_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    on_previous(FIND_BAR(widget));
    return TRUE;
}

static void end_search(FindBar *self)
{
    if (self->search)
        g_signal_handlers_disconnect_by_data(self->search, self);
    g_clear_object(&self->search);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void on_closed(FindBar *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
    end_search(self);
}

void find_bar_open(FindBar *self)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
    if (!self->search) {
        self->search = gtk_source_search_context_new(GTK_SOURCE_BUFFER(buffer), NULL);
        gtk_source_search_settings_set_wrap_around(
            gtk_source_search_context_get_settings(self->search), TRUE);
        g_signal_connect_object(self->search, "notify::occurrences-count", G_CALLBACK(show_count),
                                self, G_CONNECT_SWAPPED);
    }
    GtkTextIter start, end;
    if (gtk_text_buffer_get_selection_bounds(buffer, &start, &end) &&
        gtk_text_iter_get_line(&start) == gtk_text_iter_get_line(&end)) {
        g_autofree char *selected = gtk_text_iter_get_text(&start, &end);
        gtk_editable_set_text(self->entry, selected);
    }
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    on_typed(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
    gtk_editable_select_region(self->entry, 0, -1);
}

FindBar *find_bar_new(GtkSourceView *view)
{
    FindBar *self = g_object_new(FIND_TYPE_BAR, NULL);
    self->view = GTK_TEXT_VIEW(view);
    g_signal_connect_object(view, "notify::buffer", G_CALLBACK(end_search), self,
                            G_CONNECT_SWAPPED);
    return self;
}

static void find_bar_dispose(GObject *object)
{
    end_search(FIND_BAR(object));
    G_OBJECT_CLASS(find_bar_parent_class)->dispose(object);
}

static void find_bar_class_init(FindBarClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = find_bar_dispose;
    gtk_widget_class_set_css_name(widget, "findbar");
    gtk_widget_class_add_binding(widget, GDK_KEY_Return, GDK_SHIFT_MASK, on_previous_key, NULL);
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX "/ui/editor/find-bar.ui");
    gtk_widget_class_bind_template_child(widget, FindBar, entry);
    gtk_widget_class_bind_template_child(widget, FindBar, count);
    gtk_widget_class_bind_template_callback(widget, on_typed);
    gtk_widget_class_bind_template_callback(widget, on_next);
    gtk_widget_class_bind_template_callback(widget, on_previous);
    gtk_widget_class_bind_template_callback(widget, on_closed);
}

static void find_bar_init(FindBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
