/* Quotes the line as it was compiled, so that the two still belong together after an edit. */
#include "program/ptx-view.h"

#include "base/text.h"
#include "config.h"
#include "program/plain-text.h"
#include "prose.h"

#include <glib/gi18n.h>

/* More than the heading has room for. */
#define MOST_QUOTED_BYTES 200
/* A line that calls into Thrust can become megabytes. */
#define MOST_SHOWN_BYTES (200 << 10)

struct _PtxView {
    GtkBox parent_instance;
    GtkLabel *heading, *caption;
    AdwBin *frame;
    GtkTextView *view;
};

G_DEFINE_FINAL_TYPE(PtxView, ptx_view, GTK_TYPE_BOX)

static char *quote_line(const ProgramResult *result, const char *file, guint number)
{
    Span line = span_of("");
    for (guint i = 0; i < result->sources->len; i++) {
        const SourceFile *source = result->sources->pdata[i];
        Lines lines = lines_of(span_of(g_strcmp0(source->path, file) == 0 ? source->text : ""));
        for (Span each; lines.number < number && lines_next(&lines, &each);)
            line = lines.number == number ? span_trim(each) : line;
    }
    g_autofree char *text =
        g_utf8_make_valid(line.start, (gssize)MIN(line.length, MOST_QUOTED_BYTES));
    g_autofree char *place = g_strdup_printf(_("Line %u"), number);
    return g_markup_printf_escaped("<b>%s</b>   <tt><small>%s</small></tt>", place, text);
}

static const char *explain(const ProgramResult *result, const char *ptx)
{
    if (!result || result->ptx->len == 0)
        return _("There is PTX once the program has compiled and its run has ended.");
    if (!ptx)
        return _("This line became no instructions for the GPU. Put the cursor on a line of a "
                 "kernel that computes something.");
    return _("PTX is the GPU’s assembly language. This is the optimised code, so work may have "
             "moved to another line.");
}

void ptx_view_show(PtxView *self, const ProgramResult *result, const char *file, guint line)
{
    g_autofree char *heading = result ? quote_line(result, file, line) : NULL;
    g_autofree char *ptx = result && file ? program_result_find_ptx(result, file, line) : NULL;
    gsize length = ptx ? strlen(ptx) : 0;
    g_autofree char *start =
        g_utf8_make_valid(ptx ? ptx : "", (gssize)MIN(length, MOST_SHOWN_BYTES));
    g_autofree char *shown = g_strconcat(start, length > MOST_SHOWN_BYTES ? "…" : "", NULL);
    gtk_label_set_markup(self->heading, heading ? heading : "");
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->view), shown, -1);
    gtk_label_set_text(self->caption, explain(result, ptx));
}

static void ptx_view_class_init(PtxViewClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX "/ui/program/ptx-view.ui");
    gtk_widget_class_bind_template_child(widget, PtxView, heading);
    gtk_widget_class_bind_template_child(widget, PtxView, caption);
    gtk_widget_class_bind_template_child(widget, PtxView, frame);
}

static void ptx_view_init(PtxView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    prose_wrap(self->caption);
    self->view = plain_text_new_in(self->frame, _("The Line’s PTX"), FALSE);
}
