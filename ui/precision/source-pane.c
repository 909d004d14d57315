#include "precision/source-pane.h"

#include "base/file.h"
#include "base/markdown.h"
#include "base/table/table-file.h"
#include "base/text.h"
#include "compat.h"
#include "precision/parts.h"
#include "scroll-frame.h"

#include <glib/gi18n.h>

/* A text view takes seconds to lay out more than this, or a line much longer, so such a paste is
 * kept aside. */
#define MAX_SHOWN_BYTES 200000
#define MOST_LINES_REPORTED 20

struct _SourcePane {
    GtkBox parent_instance;
    GtkTextBuffer *buffer;
    GtkWidget *hint;
    char *title, *usual_hint;
    char *path;  /* or "" */
    char *aside; /* a text too long to show, or NULL */
    gboolean is_setting;
};

G_DEFINE_FINAL_TYPE(SourcePane, source_pane, GTK_TYPE_BOX)

enum { PROPERTY_TEXT = 1, PROPERTY_PATH };

static char *get_text(SourcePane *self)
{
    char *text = NULL;
    g_object_get(self->buffer, "text", &text, NULL);
    return text;
}

static void update_hint(SourcePane *self)
{
    g_autofree char *size = g_format_size(self->aside ? strlen(self->aside) : 0);
    g_autofree char *name = g_filename_display_basename(self->path);
    g_autofree char *hint = *self->path   ? g_strdup_printf(_("The file “%s”"), name)
                            : self->aside ? g_strdup_printf(_("%s of pasted text"), size)
                                          : g_strdup(self->usual_hint);
    gtk_label_set_text(GTK_LABEL(self->hint), hint);
    gtk_widget_set_visible(self->hint, gtk_text_buffer_get_char_count(self->buffer) == 0);
}

static void hold(SourcePane *self, const char *path, const char *aside)
{
    g_free(self->path);
    g_free(self->aside);
    self->path = g_strdup(path);
    self->aside = g_strdup(aside);
    update_hint(self);
}

static void show_text(SourcePane *self, const char *text)
{
    self->is_setting = TRUE;
    gtk_text_buffer_set_text(self->buffer, text, -1);
    self->is_setting = FALSE;
}

static void on_changed(SourcePane *self)
{
    if (self->is_setting)
        return;
    hold(self, "", NULL);
    g_object_notify(G_OBJECT(self), "text");
}

static void on_insert(SourcePane *self, GtkTextIter *at, const char *text, int length)
{
    if (length <= MAX_SHOWN_BYTES)
        return;
    g_signal_stop_emission_by_name(self->buffer, "insert-text");
    GtkTextIter start, end;
    gtk_text_buffer_get_bounds(self->buffer, &start, &end);
    g_autofree char *before = gtk_text_iter_get_text(&start, at),
                    *after = gtk_text_iter_get_text(at, &end);
    g_autofree char *whole = g_strdup_printf("%s%.*s%s", before, length, text, after);
    self->is_setting = TRUE;
    gtk_text_buffer_delete(self->buffer, &start, &end);
    self->is_setting = FALSE;
    *at = start;
    hold(self, "", whole);
    g_object_notify(G_OBJECT(self), "text");
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    SourcePane *self = SOURCE_PANE(object);
    g_value_take_string(value, id == PROPERTY_PATH ? g_utf8_make_valid(self->path, -1)
                               : self->aside       ? g_strdup(self->aside)
                                                   : get_text(self));
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *property)
{
    SourcePane *self = SOURCE_PANE(object);
    const char *text = g_value_get_string(value);
    gboolean is_shown = id == PROPERTY_TEXT && strlen(text) <= MAX_SHOWN_BYTES;
    if (id == PROPERTY_TEXT || *text) {
        show_text(self, is_shown ? text : "");
        hold(self, id == PROPERTY_PATH ? text : "", id == PROPERTY_TEXT && !is_shown ? text : NULL);
    }
}

void source_pane_set_file(SourcePane *self, const char *path)
{
    g_object_set(self, "path", path, NULL);
}

gboolean source_pane_has_file(SourcePane *self)
{
    return *self->path != '\0';
}

gboolean source_pane_is_empty(SourcePane *self)
{
    return !*self->path && !self->aside && gtk_text_buffer_get_char_count(self->buffer) == 0;
}

static void on_file(GtkWidget *self, const char *path)
{
    source_pane_set_file(SOURCE_PANE(self), path);
}

void source_pane_choose_file(SourcePane *self)
{
    const FileKind kinds[] = {
        {_("Matrices and Logs"), "*.csv;*.tsv;*.txt;*.mtx;*.npy;*.log;*.out;*.dat;*.gz"}, {0}};
    compat_choose_to_open(GTK_WIDGET(self), _("Open Numbers"), kinds, on_file);
}

void source_pane_write(SourcePane *self, GString *document)
{
    g_autofree char *text = self->aside ? NULL : get_text(self);
    if (*self->path) {
        markdown_item(document, self->title, gtk_label_get_text(GTK_LABEL(self->hint)));
        return;
    }
    markdown_paragraph(document, self->title, FALSE);
    markdown_code(document, "", text ? text : self->aside, MOST_LINES_REPORTED);
}

Source source_pane_get(SourcePane *self)
{
    if (*self->path)
        return (Source){g_filename_display_basename(self->path), g_strdup(self->path)};
    return (Source){g_strdup(self->title),
                    .text = self->aside ? g_strdup(self->aside) : get_text(self)};
}

GBytes *source_read(const Source *source, Progress *progress, GError **error)
{
    if (source->path)
        return file_read(source->path, TABLE_MAX_FILE_BYTES, progress_get_cancellable(progress),
                         error);
    return g_bytes_new_take(g_strdup(source->text), strlen(source->text));
}

void pane_source_clear(Source *source)
{
    g_free(source->name);
    g_free(source->path);
    g_free(source->text);
}

SourcePane *source_pane_new(PrecisionView *view, const char *key, const char *file_key,
                            const char *title, const char *text, const char *hint)
{
    SourcePane *self =
        g_object_new(SOURCE_TYPE_PANE, "hexpand", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    self->title = g_strdup(title);
    self->usual_hint = g_strdup(hint);
    GtkWidget *editor = g_object_new(GTK_TYPE_TEXT_VIEW, "monospace", TRUE, "accepts-tab", FALSE,
                                     "left-margin", 8, "top-margin", 6, NULL);
    self->buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(parts_name(editor, title, NULL)));
    self->hint = parts_style(g_object_new(GTK_TYPE_LABEL, "can-target", FALSE, "ellipsize",
                                          PANGO_ELLIPSIZE_MIDDLE, NULL),
                             "dim-label");
    GtkOverlay *scroller = scroll_frame_new_for_text(GTK_TEXT_VIEW(editor));
    g_object_set(scroller, "hexpand", TRUE, "height-request", 68, NULL);
    gtk_overlay_add_overlay(scroller, self->hint);

    g_autofree char *open_name = g_strdup_printf(_("Open a File as %s"), title);
    GtkWidget *open = parts_name(gtk_button_new_with_label(_("Open…")), open_name, NULL);
    GtkWidget *side = parts_style(COLUMN(4, parts_label(title, "heading"), open), "side compact");
    gtk_box_append(GTK_BOX(parts_style(self, "pane source")), side);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(scroller));
    g_signal_connect_object(open, "clicked", G_CALLBACK(source_pane_choose_file), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->buffer, "changed", G_CALLBACK(on_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->buffer, "insert-text", G_CALLBACK(on_insert), self,
                            G_CONNECT_SWAPPED);
    compat_accept_files(editor, GTK_WIDGET(self), on_file);
    g_object_set(self, "text", text, NULL);
    precision_view_add_input(view, key, self, "text");
    precision_view_add_input(view, file_key, self, "path");
    return self;
}

static void source_pane_finalize(GObject *object)
{
    SourcePane *self = SOURCE_PANE(object);
    g_free(self->title);
    g_free(self->usual_hint);
    g_free(self->path);
    g_free(self->aside);
    G_OBJECT_CLASS(source_pane_parent_class)->finalize(object);
}

static void source_pane_class_init(SourcePaneClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->finalize = source_pane_finalize;
    g_object_class_install_property(object_class, PROPERTY_TEXT,
                                    g_param_spec_string("text", NULL, NULL, "", G_PARAM_READWRITE));
    g_object_class_install_property(object_class, PROPERTY_PATH,
                                    g_param_spec_string("path", NULL, NULL, "", G_PARAM_READWRITE));
}

static void source_pane_init(SourcePane *self)
{
    self->path = g_strdup("");
}
