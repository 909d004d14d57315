#include "matrices/kernel/finding-list.h"

#include "prose.h"

#include <glib/gi18n.h>

struct _FindingList {
    AdwBin parent_instance;
    GtkListBox *rows;
};

G_DEFINE_FINAL_TYPE(FindingList, finding_list, ADW_TYPE_BIN)

static const struct {
    const char *icon, *css_class;
} tones[] = {
    [TONE_NEUTRAL] = {"lockstep-note-symbolic", "dim-label"},
    [TONE_GOOD] = {"lockstep-identical-symbolic", "success"},
    [TONE_ROUNDING] = {"lockstep-note-symbolic", "accent"},
    [TONE_CAUTION] = {"lockstep-caution-symbolic", "warning"},
    [TONE_BAD] = {"lockstep-wrong-symbolic", "error"},
};

void finding_list_clear(FindingList *self)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->rows, 0));)
        gtk_list_box_remove(self->rows, GTK_WIDGET(row));
}

static void add_text(GtkWidget *lines, const char *text, const char *css_class)
{
    if (!text)
        return;
    GtkWidget *label = GTK_WIDGET(prose_new(text));
    /* A click goes to the finding's line. */
    gtk_label_set_selectable(GTK_LABEL(label), FALSE);
    gtk_widget_add_css_class(label, css_class);
    gtk_box_append(GTK_BOX(lines), label);
}

void finding_list_add(FindingList *self, FindingRow row)
{
    GtkWidget *lines = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                    "spacing", 2, "hexpand", TRUE, NULL);
    g_autofree char *fix = row.fix ? g_strdup_printf(_("Likely fix: %s"), row.fix) : NULL;
    add_text(lines, row.heading, "heading");
    add_text(lines, row.detail, "detail");
    add_text(lines, fix, "fix");
    add_text(lines, row.printed, "monospace");
    if (row.action_label)
        gtk_box_append(GTK_BOX(lines), g_object_new(GTK_TYPE_BUTTON, "label", row.action_label,
                                                    "action-name", row.action_name, "halign",
                                                    GTK_ALIGN_START, "margin-top", 4, NULL));

    GtkWidget *icon =
        g_object_new(GTK_TYPE_IMAGE, "icon-name", tones[row.tone].icon, "valign", GTK_ALIGN_START,
                     "margin-top", 2, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_widget_add_css_class(icon, tones[row.tone].css_class);
    GtkWidget *content = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    gtk_box_append(GTK_BOX(content), icon);
    gtk_box_append(GTK_BOX(content), lines);
    GtkWidget *item =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", content, "activatable", row.line > 0, NULL);
    if (row.line)
        gtk_actionable_set_action_target(GTK_ACTIONABLE(item), "u", row.line);
    if (row.line)
        gtk_actionable_set_action_name(GTK_ACTIONABLE(item), "kernel.go-to-line");
    gtk_list_box_append(self->rows, item);
}

static void finding_list_class_init(FindingListClass *klass)
{
}

static void finding_list_init(FindingList *self)
{
    self->rows = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE,
                              "show-separators", TRUE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->rows), "findings");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->rows), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Findings"), -1);
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->rows,
                                                  "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
    gtk_widget_add_css_class(GTK_WIDGET(self), "pane");
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}
