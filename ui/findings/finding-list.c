/* A scrolling list of FindingRows, which tells its owner of the line to go to. */
#include "findings/finding-list.h"

#include "config.h"

#include <glib/gi18n.h>

struct _FindingList {
    AdwBin parent_instance;
    GtkListBox *rows;
};

G_DEFINE_FINAL_TYPE(FindingList, finding_list, ADW_TYPE_BIN)

void finding_list_clear(FindingList *self)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->rows, 0));)
        gtk_list_box_remove(self->rows, GTK_WIDGET(row));
}

void finding_list_add_remark(FindingList *self, Remark remark)
{
    gtk_list_box_append(self->rows, GTK_WIDGET(finding_row_new(remark)));
}

static FindingRow *add_finding(FindingList *self, const Finding *finding, const char *named_file)
{
    static const Tone tones[] = {
        [SEVERITY_FAULT] = TONE_BAD,
        [SEVERITY_WARNING] = TONE_CAUTION,
        [SEVERITY_NOTE] = TONE_NEUTRAL,
    };
    g_autofree char *heading = finding_locate(named_file, finding->line, finding->title);
    Remark remark = {
        .tone = tones[finding->severity],
        .file = finding->file,
        .line = finding->line,
        .heading = heading,
        .detail = finding->detail,
        .fix = finding->fix,
    };
    FindingRow *row = finding_row_new(remark);
    gtk_list_box_append(self->rows, GTK_WIDGET(row));
    return row;
}

void finding_list_add(FindingList *self, const Finding *finding)
{
    add_finding(self, finding, NULL);
}

FindingRow *finding_list_add_with_places(FindingList *self, const Finding *finding,
                                         gboolean names_files)
{
    FindingRow *own = add_finding(self, finding, names_files ? finding->file : NULL);
    for (guint i = 0; finding->also && i < finding->also->len; i++) {
        const FindingPlace *place = &g_array_index(finding->also, FindingPlace, i);
        if (place->line == 0)
            continue;
        g_autofree char *words = finding_locate(names_files ? place->file : NULL, place->line,
                                                place->words ? place->words : _("see also"));
        FindingRow *row =
            finding_row_new((Remark){.file = place->file, .line = place->line, .detail = words});
        gtk_widget_add_css_class(GTK_WIDGET(row), "further");
        gtk_list_box_append(self->rows, GTK_WIDGET(row));
    }
    return own;
}

static void on_row_activated(FindingList *self, FindingRow *row)
{
    g_signal_emit_by_name(self, "line-activated", finding_row_get_line(row),
                          finding_row_get_file(row));
}

static void finding_list_class_init(FindingListClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    g_signal_new("line-activated", FINDING_TYPE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_STRING);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/findings/finding-list.ui");
    gtk_widget_class_bind_template_child(widget, FindingList, rows);
    gtk_widget_class_bind_template_callback(widget, on_row_activated);
}

static void finding_list_init(FindingList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
