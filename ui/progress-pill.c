/* Follows the progress of the tab in view. */
#include "progress-pill.h"

#include <glib/gi18n.h>

/* A job that ends sooner than this would only make the pill flicker. */
#define MILLISECONDS_BEFORE_SHOWING 300

struct _ProgressPill {
    GtkBox parent_instance;
    GtkLabel *phase;
    GtkProgressBar *bar;
    GSignalGroup *page;
    guint delay;
};

G_DEFINE_FINAL_TYPE(ProgressPill, progress_pill, GTK_TYPE_BOX)

static void appear(gpointer data)
{
    ProgressPill *self = data;
    self->delay = 0;
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

static void update(ProgressPill *self, LabPage *page)
{
    double fraction;
    const char *phase = lab_page_get_progress(page, &fraction);
    if (!phase) {
        g_clear_handle_id(&self->delay, g_source_remove);
        gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
        return;
    }
    gtk_label_set_text(self->phase, phase);
    gtk_progress_bar_set_fraction(self->bar, fraction);
    if (!self->delay && !gtk_widget_get_visible(GTK_WIDGET(self)))
        self->delay = g_timeout_add_once(MILLISECONDS_BEFORE_SHOWING, appear, self);
}

void progress_pill_follow(ProgressPill *self, LabPage *page)
{
    g_signal_group_set_target(self->page, page);
    update(self, page);
}

static void cancel(ProgressPill *self)
{
    g_autoptr(LabPage) page = g_signal_group_dup_target(self->page);
    worker_cancel(lab_page_get_worker(page));
}

static void progress_pill_dispose(GObject *object)
{
    ProgressPill *self = PROGRESS_PILL(object);
    g_clear_handle_id(&self->delay, g_source_remove);
    g_clear_object(&self->page);
    G_OBJECT_CLASS(progress_pill_parent_class)->dispose(object);
}

static void progress_pill_class_init(ProgressPillClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = progress_pill_dispose;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "progresspill");
}

static void progress_pill_init(ProgressPill *self)
{
    self->phase = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    self->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL);
    GtkWidget *button = gtk_button_new_with_label(_("Cancel"));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(cancel), self);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->phase));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->bar));
    gtk_box_append(GTK_BOX(self), button);
    g_object_set(self, "spacing", 12, "visible", FALSE, NULL);

    self->page = g_signal_group_new(LAB_TYPE_PAGE);
    g_signal_group_connect_swapped(self->page, "progress", G_CALLBACK(update), self);
}
