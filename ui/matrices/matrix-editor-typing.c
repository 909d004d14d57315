/* The spreadsheet keys, and the one entry that floats over whichever cell is being typed in. */
#include "matrices/matrix-editor-private.h"

#include <glib/gi18n.h>

/* In pixels: room to type, however narrow the column. */
#define LEAST_ENTRY_WIDTH 96

static gboolean place_entry(MatrixEditor *self, GtkWidget *child, GdkRectangle *box,
                            GtkWidget *frame)
{
    if (child != GTK_WIDGET(self->entry))
        return FALSE;
    *box = number_grid_locate(self->grid, self->edited);
    int least_height;
    gtk_widget_measure(child, GTK_ORIENTATION_VERTICAL, -1, &least_height, NULL, NULL, NULL);
    box->width = MAX(box->width, LEAST_ENTRY_WIDTH);
    box->height = MAX(box->height, least_height);
    box->x = MIN(box->x, gtk_widget_get_width(frame) - box->width);
    return TRUE;
}

static void start_editing(MatrixEditor *self, const char *replacement)
{
    char buffer[NUMBER_BUFFER_SIZE];
    GridPlace at = self->edited = self->view->cursor;
    grid_view_set_zoom(self->view, 0);
    gsize tab_start = self->tab_start;
    grid_view_select(self->view, (gssize)at.row, (gssize)at.column, FALSE);
    self->tab_start = tab_start;
    self->editing = TRUE;
    self->arrows_commit = replacement != NULL;
    gtk_editable_set_text(
        GTK_EDITABLE(self->entry),
        replacement ? replacement
                    : draft_get_text(self->draft, self->which, at.row, at.column, buffer));
    gtk_widget_set_visible(GTK_WIDGET(self->entry), TRUE);
    gtk_text_grab_focus_without_selecting(self->entry);
    gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
}

void matrix_editor_stop_editing(MatrixEditor *self)
{
    if (!self->editing)
        return;
    self->editing = FALSE;
    if (gtk_widget_is_focus(GTK_WIDGET(self->entry)))
        gtk_widget_grab_focus(GTK_WIDGET(self->grid));
    gtk_widget_set_visible(GTK_WIDGET(self->entry), FALSE);
    gtk_widget_remove_css_class(GTK_WIDGET(self->entry), "error");
}

gboolean matrix_editor_commit(MatrixEditor *self)
{
    gtk_spin_button_update(self->rows);
    gtk_spin_button_update(self->columns);
    if (!self->editing)
        return TRUE;
    char buffer[NUMBER_BUFFER_SIZE];
    GridPlace at = self->edited;
    g_autofree char *text = g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->entry)));
    g_autoptr(GError) error = NULL;
    if (g_str_equal(text, draft_get_text(self->draft, self->which, at.row, at.column, buffer)) ||
        draft_type(self->draft, self->which, at.row, at.column, text, &error)) {
        matrix_editor_stop_editing(self);
        return TRUE;
    }
    gtk_widget_add_css_class(GTK_WIDGET(self->entry), "error");
    matrix_editor_complain(self, error);
    return FALSE;
}

static void move_by_tab(MatrixEditor *self, gboolean backwards)
{
    GridView *view = self->view;
    gsize index = view->cursor.row * view->columns + view->cursor.column;
    gsize start = self->tab_start == GRID_NONE ? view->cursor.column : self->tab_start;
    index += backwards ? -1 : 1;
    if (index < view->rows * view->columns)
        grid_view_select(view, (gssize)(index / view->columns), (gssize)(index % view->columns),
                         FALSE);
    else if (backwards)
        gtk_widget_grab_focus(GTK_WIDGET(self->file_button));
    else
        g_signal_emit_by_name(self, "finished");
    self->tab_start = index % view->columns == 0 ? GRID_NONE : start;
}

static gboolean is_tab(guint key)
{
    return key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab || key == GDK_KEY_KP_Tab;
}

static gboolean is_enter(guint key)
{
    return key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_Linefeed;
}

static void move_on(MatrixEditor *self, guint key, GdkModifierType state)
{
    gboolean backwards = (state & GDK_SHIFT_MASK) != 0;
    GridPlace at = self->view->cursor;
    if (is_tab(key))
        move_by_tab(self, backwards);
    else
        grid_view_select(self->view, (gssize)at.row + (backwards ? -1 : 1),
                         (gssize)(self->tab_start == GRID_NONE ? at.column : self->tab_start),
                         FALSE);
}

static gboolean on_entry_key(MatrixEditor *self, guint key, guint code, GdkModifierType state)
{
    int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    int across = self->arrows_commit ? (key == GDK_KEY_Right) - (key == GDK_KEY_Left) : 0;
    if (key == GDK_KEY_Escape) {
        matrix_editor_stop_editing(self);
        matrix_editor_say(self, NULL);
        return TRUE;
    }
    if ((state & GDK_CONTROL_MASK) || !(is_tab(key) || is_enter(key) || down || across))
        return FALSE;
    if (!matrix_editor_commit(self))
        self->arrows_commit = FALSE;
    else if (down || across)
        grid_view_select(self->view, (gssize)self->edited.row + down,
                         (gssize)self->edited.column + across, FALSE);
    else
        move_on(self, key, state);
    return TRUE;
}

static gboolean on_grid_key(MatrixEditor *self, guint key, guint code, GdkModifierType state)
{
    if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    gunichar character = gdk_keyval_to_unicode(key);
    char typed[8] = {0};
    g_unichar_to_utf8(character, typed);
    if (is_tab(key) || is_enter(key))
        move_on(self, key, state);
    else if (key == GDK_KEY_F2)
        start_editing(self, NULL);
    else if (key == GDK_KEY_BackSpace)
        start_editing(self, "");
    else if (g_unichar_isgraph(character))
        start_editing(self, typed);
    else
        return FALSE;
    return TRUE;
}

static void on_grid_pressed(MatrixEditor *self, int presses)
{
    if (presses == 2 && self->view->zoom == 0)
        start_editing(self, NULL);
}

/* Text that is no number keeps its cell open, so that it is never lost unseen. */
static void on_cursor_moved(MatrixEditor *self)
{
    self->tab_start = GRID_NONE;
    if (self->editing && !matrix_editor_commit(self))
        gtk_text_grab_focus_without_selecting(self->entry);
}

/* The focus is still on its way, and hiding the entry now would send it elsewhere. */
static gboolean commit_if_left(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    MatrixEditor *self = MATRIX_EDITOR(widget);
    if (self->editing && !gtk_widget_is_focus(GTK_WIDGET(self->entry)))
        matrix_editor_commit(self);
    return G_SOURCE_REMOVE;
}

static void on_entry_left(MatrixEditor *self)
{
    gtk_widget_add_tick_callback(GTK_WIDGET(self), commit_if_left, NULL, NULL);
}

static void on_grid_entered(MatrixEditor *self)
{
    if (!self->view->has_selection)
        grid_view_select(self->view, 0, 0, FALSE);
}

static void listen(MatrixEditor *self, gpointer widget, gpointer controller, const char *signal,
                   GCallback handler)
{
    g_signal_connect_object(controller, signal, handler, self, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(widget, controller);
}

static void add_grid_shortcuts(MatrixEditor *self)
{
    static const char *const keys[][2] = {
        {"<Control>c", "editor.copy"},  {"<Control>x", "editor.cut"},
        {"<Control>v", "editor.paste"}, {"<Shift><Control>v", "editor.paste-whole"},
        {"Delete", "editor.zero"},
    };
    GtkEventController *shortcuts = gtk_shortcut_controller_new();
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(shortcuts),
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys[i][0]),
                             gtk_named_action_new(keys[i][1])));
    gtk_widget_add_controller(GTK_WIDGET(self->grid), shortcuts);
}

void matrix_editor_set_up_typing(MatrixEditor *self, GtkOverlay *frame)
{
    self->entry = g_object_new(GTK_TYPE_TEXT, "visible", FALSE, "xalign", 1.0, "width-chars", 1,
                               "max-length", NUMBER_MAX_LENGTH, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->entry), "cell-entry");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Cell"), -1);
    gtk_overlay_add_overlay(frame, GTK_WIDGET(self->entry));
    g_signal_connect_swapped(frame, "get-child-position", G_CALLBACK(place_entry), self);
    g_signal_connect_object(self->view, "changed", G_CALLBACK(gtk_widget_queue_allocate), frame,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->view, "selected", G_CALLBACK(on_cursor_moved), self,
                            G_CONNECT_SWAPPED);

    GtkEventController *entry_keys = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(entry_keys, GTK_PHASE_CAPTURE);
    listen(self, self->entry, entry_keys, "key-pressed", G_CALLBACK(on_entry_key));
    listen(self, self->entry, gtk_event_controller_focus_new(), "leave", G_CALLBACK(on_entry_left));
    listen(self, self->grid, gtk_event_controller_key_new(), "key-pressed",
           G_CALLBACK(on_grid_key));
    listen(self, self->grid, gtk_event_controller_focus_new(), "enter",
           G_CALLBACK(on_grid_entered));
    listen(self, self->grid, gtk_gesture_click_new(), "released", G_CALLBACK(on_grid_pressed));
    add_grid_shortcuts(self);
}
