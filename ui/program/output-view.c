/* The buffer has two parts: lines that stay, and after a mark the latest, which are replaced. */
#include "program/output-view.h"

#include "base/file.h"
#include "base/text.h"
#include "compat.h"
#include "config.h"
#include "lab-page.h"
#include "palette.h"
#include "program/plain-text.h"

#include <glib/gi18n.h>

struct _OutputView {
    GtkBox parent_instance;
    AdwBin *frame;
    GtkLabel *status;
    GtkWidget *save;
    GtkTextView *view;
    GtkTextBuffer *buffer;
    GtkTextMark *latest;
    GtkTextTag *error, *aside;

    gboolean follows;
    double scrolled_to;
    guint following;
    const ProgramResult *result;
};

G_DEFINE_FINAL_TYPE(OutputView, output_view, GTK_TYPE_BOX)

static GtkAdjustment *scrolling_of(OutputView *self)
{
    return gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
}

static gboolean scroll_to_end(gpointer data)
{
    OutputView *self = data;
    self->following = 0;
    if (self->follows)
        gtk_adjustment_set_value(scrolling_of(self), gtk_adjustment_get_upper(scrolling_of(self)));
    return G_SOURCE_REMOVE;
}

/* The text's height is learnt bit by bit, and may change while the view is being drawn. */
static void on_height_changed(OutputView *self)
{
    if (!self->following)
        self->following = g_idle_add_full(G_PRIORITY_HIGH_IDLE, scroll_to_end, self, NULL);
}

static void on_scrolled(OutputView *self, GtkAdjustment *scrolling)
{
    double value = gtk_adjustment_get_value(scrolling);
    if (value + gtk_adjustment_get_page_size(scrolling) + 1 >= gtk_adjustment_get_upper(scrolling))
        self->follows = TRUE;
    else if (value < self->scrolled_to && !self->following)
        self->follows = FALSE;
    self->scrolled_to = value;
}

static void append(OutputView *self, const char *text, GtkTextTag *tag)
{
    GtkTextIter end;
    gtk_text_buffer_get_end_iter(self->buffer, &end);
    gtk_text_buffer_insert_with_tags(self->buffer, &end, text, -1, tag, NULL);
}

/* Each insertion is slow, so the lines of one stream go in together. */
static void append_lines(OutputView *self, const GArray *lines)
{
    g_autoptr(GString) run = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        const TranscriptLine *line = &g_array_index(lines, TranscriptLine, i);
        g_string_append_c(g_string_append(run, line->text), '\n');
        if (i + 1 < lines->len && line[1].is_error == line->is_error)
            continue;
        append(self, run->str, line->is_error ? self->error : NULL);
        g_string_truncate(run, 0);
    }
}

void output_view_add(OutputView *self, const TranscriptNews *news)
{
    GtkTextIter start, end;
    gtk_text_buffer_get_iter_at_mark(self->buffer, &start, self->latest);
    gtk_text_buffer_get_end_iter(self->buffer, &end);
    gtk_text_buffer_delete(self->buffer, &start, &end);
    append_lines(self, news->added);
    gtk_text_buffer_get_end_iter(self->buffer, &end);
    gtk_text_buffer_move_mark(self->buffer, self->latest, &end);
    if (news->left_out > 0) {
        g_autofree char *count = text_count(news->left_out);
        g_autofree char *words = g_strdup_printf(
            ngettext("%s line is not shown", "%s lines are not shown", news->left_out), count);
        g_autofree char *gap = g_strdup_printf("\n… %s …\n\n", words);
        append(self, gap, self->aside);
    }
    append_lines(self, news->latest);
    on_height_changed(self);
}

void output_view_clear(OutputView *self)
{
    self->result = NULL;
    self->follows = TRUE;
    gtk_text_buffer_set_text(self->buffer, "", 0);
    gtk_label_set_text(self->status, "");
    gtk_widget_set_visible(self->save, FALSE);
}

static char *describe_ending(const ProgramResult *result)
{
    g_autofree char *time = text_duration(result->run_seconds);
    if (result->run_seconds == 0)
        return g_strdup("");
    return result->has_status
               ? g_strdup_printf(_("Exit status %1$d, after %2$s"), result->status, time)
               : g_strdup_printf(_("Stopped after %s"), time);
}

void output_view_finish(OutputView *self, const ProgramResult *result)
{
    self->result = result;
    g_autofree char *ending = describe_ending(result);
    gtk_label_set_text(self->status, ending);
    gtk_widget_set_visible(self->save, result->output->len > 0);
    if (gtk_text_buffer_get_char_count(self->buffer) == 0)
        append(self,
               result->run_seconds > 0 ? _("The program printed nothing.")
                                       : _("The program was not started."),
               self->aside);
}

typedef struct {
    char *path;
    GBytes *bytes;
} SaveJob;

static void save_job_free(gpointer data)
{
    SaveJob *job = data;
    g_free(job->path);
    g_bytes_unref(job->bytes);
    g_free(job);
}

static gboolean write_bytes(GOutputStream *stream, gconstpointer data, GError **error)
{
    gsize length;
    gconstpointer bytes = g_bytes_get_data(((const SaveJob *)data)->bytes, &length);
    return g_output_stream_write_all(stream, bytes, length, NULL, NULL, error);
}

/* Returns the news. */
static gpointer save(gpointer data, Progress *progress, GError **error)
{
    const SaveJob *job = data;
    g_autofree char *name = g_filename_display_basename(job->path);
    return file_save(job->path, write_bytes, job, error) ? g_strdup_printf(_("Saved %s"), name)
                                                         : NULL;
}

static void was_saved(gpointer page, gpointer result, const GError *error)
{
    g_autofree char *news = result;
    if (news)
        lab_page_toast(page, news);
    else
        lab_page_show_error(page, _("Could Not Save"), error);
}

static void on_chosen_to_save(GtkWidget *widget, const char *path)
{
    static const WorkerTask task = {
        .run = save, .done = was_saved, .free_job = save_job_free, .free_result = g_free};
    const ProgramResult *result = OUTPUT_VIEW(widget)->result;
    if (!result)
        return;
    SaveJob job = {.path = g_strdup(path),
                   .bytes = g_bytes_new(result->output->str, result->output->len)};
    LabPage *page = lab_page_of(widget);
    worker_submit(lab_page_get_worker(page), &task, g_memdup2(&job, sizeof job), page);
}

static void on_save(OutputView *self)
{
    compat_choose_to_save(GTK_WIDGET(self), _("Save the Output"), "output.log", NULL,
                          on_chosen_to_save);
}

static void apply_style(OutputView *self)
{
    GdkRGBA bad = palette_get(COLOR_BAD), dim = palette_get(COLOR_DIM_TEXT);
    g_object_set(self->error, "foreground-rgba", &bad, NULL);
    g_object_set(self->aside, "foreground-rgba", &dim, NULL);
}

static void output_view_dispose(GObject *object)
{
    G_OBJECT_CLASS(output_view_parent_class)->dispose(object);
    g_clear_handle_id(&OUTPUT_VIEW(object)->following, g_source_remove);
}

static void output_view_class_init(OutputViewClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = output_view_dispose;
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/program/output-view.ui");
    gtk_widget_class_bind_template_child(widget, OutputView, frame);
    gtk_widget_class_bind_template_child(widget, OutputView, status);
    gtk_widget_class_bind_template_child(widget, OutputView, save);
    gtk_widget_class_bind_template_callback(widget, on_save);
}

static void output_view_init(OutputView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->view = plain_text_new_in(self->frame, _("The Program’s Output"), FALSE);
    self->buffer = gtk_text_view_get_buffer(self->view);
    gtk_text_buffer_set_enable_undo(self->buffer, FALSE);
    GtkTextIter start;
    gtk_text_buffer_get_start_iter(self->buffer, &start);
    self->latest = gtk_text_buffer_create_mark(self->buffer, NULL, &start, TRUE);
    /* Standard error is slanted as well as coloured. */
    self->error = gtk_text_buffer_create_tag(self->buffer, NULL, "style", PANGO_STYLE_ITALIC, NULL);
    self->aside = gtk_text_buffer_create_tag(self->buffer, NULL, "family", "sans-serif", NULL);
    apply_style(self);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(apply_style), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(scrolling_of(self), "changed", G_CALLBACK(on_height_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(scrolling_of(self), "value-changed", G_CALLBACK(on_scrolled), self,
                            G_CONNECT_SWAPPED);
}
