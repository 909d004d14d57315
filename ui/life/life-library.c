#include "life/life-library.h"

#include "life/library.h"
#include "life/life-drawing.h"
#include "palette.h"

#include <glib/gi18n.h>

#define THUMBNAIL_PIXELS 48

struct _LifeLibrary {
    GtkPopover parent_instance;
    GtkEditable *search;
    GtkListBox *list; /* NULL until it is first shown */
};

G_DEFINE_FINAL_TYPE(LifeLibrary, life_library, GTK_TYPE_POPOVER)

static void draw_thumbnail(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer cells)
{
    life_draw_thumbnail(cr, cells, width, height);
}

static void choose(GtkWidget *within_row, const char *action)
{
    GtkWidget *row = gtk_widget_get_ancestor(within_row, GTK_TYPE_LIST_BOX_ROW);
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(row, LIFE_TYPE_LIBRARY)));
    gtk_widget_activate_action(row, action, "i", gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(row)));
}

static void on_row_activated(GtkListBox *list, GtkWidget *row)
{
    choose(row, "life.open-classic");
}

static void on_place_clicked(GtkWidget *button)
{
    choose(button, "life.place-classic");
}

static GtkWidget *row_new(const LifeClassic *classic)
{
    g_autofree char *behaviour = life_classic_describe(classic);
    g_autofree char *credit = life_classic_credit(classic);
    g_autofree char *subtitle = g_markup_printf_escaped("%s\n%s", behaviour, credit);
    g_autofree char *title = g_markup_escape_text(classic->title, -1);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                  "activatable", TRUE, NULL);

    GtkWidget *thumbnail =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", THUMBNAIL_PIXELS, "content-height",
                     THUMBNAIL_PIXELS, "valign", GTK_ALIGN_CENTER, "accessible-role",
                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_widget_add_css_class(thumbnail, "pane");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(thumbnail), draw_thumbnail,
                                   classic->pattern->cells, NULL);
    palette_watch(thumbnail);
    adw_action_row_add_prefix(ADW_ACTION_ROW(row), thumbnail);

    g_autofree char *purpose = g_strdup_printf(_("Add %s to This Board"), classic->title);
    GtkWidget *place =
        g_object_new(GTK_TYPE_BUTTON, "icon-name", "list-add-symbolic", "valign", GTK_ALIGN_CENTER,
                     "has-frame", FALSE, "tooltip-text", purpose, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(place), GTK_ACCESSIBLE_PROPERTY_LABEL, purpose,
                                   -1);
    g_signal_connect(place, "clicked", G_CALLBACK(on_place_clicked), NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), place);
    return row;
}

static gboolean matches(GtkListBoxRow *row, gpointer data)
{
    LifeLibrary *self = data;
    const char *english = life_classics()[gtk_list_box_row_get_index(row)].name;
    g_autofree char *text =
        g_strjoin(" ", english, adw_preferences_row_get_title(ADW_PREFERENCES_ROW(row)),
                  adw_action_row_get_subtitle(ADW_ACTION_ROW(row)), NULL);
    return g_str_match_string(gtk_editable_get_text(self->search), text, TRUE);
}

static void open_first_match(LifeLibrary *self)
{
    GtkListBoxRow *row;
    for (int index = 0; (row = gtk_list_box_get_row_at_index(self->list, index)); index++) {
        if (matches(row, self)) {
            on_row_activated(self->list, GTK_WIDGET(row));
            return;
        }
    }
}

static void build(LifeLibrary *self)
{
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Patterns"), -1);
    for (const LifeClassic *classic = life_classics(); classic->name; classic++)
        gtk_list_box_append(self->list, row_new(classic));
    gtk_list_box_set_placeholder(
        self->list,
        g_object_new(GTK_TYPE_LABEL, "label", _("No pattern matches"), "margin-top", 36, NULL));
    g_signal_connect(self->list, "row-activated", G_CALLBACK(on_row_activated), NULL);

    const char *prompt = _("Search by name, kind or discoverer");
    self->search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", prompt, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->search), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   prompt, -1);
    gtk_list_box_set_filter_func(self->list, matches, self, NULL);
    g_signal_connect_swapped(self->search, "search-changed",
                             G_CALLBACK(gtk_list_box_invalidate_filter), self->list);
    g_signal_connect_swapped(self->search, "activate", G_CALLBACK(open_first_match), self);
    g_signal_connect_swapped(self->search, "stop-search", G_CALLBACK(gtk_popover_popdown), self);

    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(self->search));
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list,
                                              "hscrollbar-policy", GTK_POLICY_NEVER,
                                              "width-request", 380, "height-request", 400, NULL));
    gtk_popover_set_child(GTK_POPOVER(self), box);
}

static void life_library_show(GtkWidget *widget)
{
    LifeLibrary *self = LIFE_LIBRARY(widget);
    if (!self->list)
        build(self);
    GTK_WIDGET_CLASS(life_library_parent_class)->show(widget);
    gtk_editable_select_region(self->search, 0, -1);
    gtk_widget_grab_focus(GTK_WIDGET(self->search));
}

static void life_library_class_init(LifeLibraryClass *klass)
{
    GTK_WIDGET_CLASS(klass)->show = life_library_show;
}

static void life_library_init(LifeLibrary *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "life-library");
}
