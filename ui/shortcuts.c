#include "shortcuts.h"

#include "compat.h"

#include <glib/gi18n.h>

static const struct {
    const char *action;
    LabShortcut shortcut;
} general[] = {
    {"win.tab(0)", {N_("Matrices"), "<Alt>1"}},
    {"win.tab(1)", {N_("Life"), "<Alt>2"}},
    {"win.tab(2)", {N_("Precision"), "<Alt>3"}},
    {"win.open", {N_("Open"), "<Control>o"}},
    {"win.save", {N_("Save"), "<Control>s <Shift><Control>s"}},
    {"win.cancel", {N_("Cancel the Run"), "<Control>period"}},
    {"win.shortcuts", {N_("Keyboard Shortcuts"), "<Control>question F1"}},
    {"window.close", {N_("Quit"), "<Control>q <Control>w"}},
};

void shortcuts_install(GtkApplication *application)
{
    for (gsize i = 0; i < G_N_ELEMENTS(general); i++) {
        g_auto(GStrv) keys = g_strsplit(general[i].shortcut.keys, " ", -1);
        gtk_application_set_accels_for_action(application, general[i].action,
                                              (const char *const *)keys);
    }
}

static void open_object(GString *xml, const char *type, const char *title)
{
    g_autofree char *tag = g_markup_printf_escaped(
        "<child><object class='%s'><property name='title'>%s</property>", type, title);
    g_string_append(xml, tag);
}

static void close_object(GString *xml)
{
    g_string_append(xml, "</object></child>");
}

static void add_shortcut(GString *xml, const LabShortcut *shortcut)
{
    open_object(xml, "GtkShortcutsShortcut", _(shortcut->title));
    g_autofree char *keys =
        g_markup_printf_escaped("<property name='accelerator'>%s</property>", shortcut->keys);
    g_string_append(xml, keys);
    close_object(xml);
}

void shortcuts_show(GtkWindow *window, AdwViewStack *tabs)
{
    g_autoptr(GString) xml = g_string_new("<interface><object class='GtkShortcutsWindow' "
                                          "id='shortcuts'><property name='modal'>1</property>");
    open_object(xml, "GtkShortcutsSection", "Lockstep");
    open_object(xml, "GtkShortcutsGroup", _("General"));
    for (gsize i = 0; i < G_N_ELEMENTS(general); i++)
        add_shortcut(xml, &general[i].shortcut);
    close_object(xml);

    for (GtkWidget *page = gtk_widget_get_first_child(GTK_WIDGET(tabs)); page;
         page = gtk_widget_get_next_sibling(page)) {
        open_object(xml, "GtkShortcutsGroup",
                    adw_view_stack_page_get_title(adw_view_stack_get_page(tabs, page)));
        const LabShortcut *shortcut = LAB_PAGE_GET_CLASS(page)->shortcuts;
        for (; shortcut && shortcut->title; shortcut++)
            add_shortcut(xml, shortcut);
        close_object(xml);
    }
    close_object(xml);
    g_string_append(xml, "</object></interface>");
    compat_show_shortcuts(window, xml->str);
}
