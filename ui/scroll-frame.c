/* Scrollbars that are moved between frames, and never during a layout. */
#include "scroll-frame.h"

/* A grid counts in cells, and its page can fall short of the whole by a rounding error. */
#define NEGLIGIBLE_OVERFLOW 0.05

typedef struct {
    GtkWidget *bar;
    GtkAdjustment *source;
    guint idle;
} Follower;

static Follower *follower_of(gpointer bar)
{
    return g_object_get_data(bar, "follower");
}

static void follower_free(gpointer data)
{
    Follower *follower = data;
    g_clear_handle_id(&follower->idle, g_source_remove);
    g_object_unref(follower->source);
    g_free(follower);
}

static gboolean catch_up(gpointer data)
{
    Follower *follower = data;
    GtkAdjustment *source = follower->source;
    double upper = gtk_adjustment_get_upper(source), page = gtk_adjustment_get_page_size(source);
    gtk_adjustment_configure(gtk_scrollbar_get_adjustment(GTK_SCROLLBAR(follower->bar)),
                             gtk_adjustment_get_value(source), 0, upper,
                             gtk_adjustment_get_step_increment(source),
                             gtk_adjustment_get_page_increment(source), page);
    gboolean can_scroll = upper - page > NEGLIGIBLE_OVERFLOW;
    gtk_widget_set_opacity(follower->bar, can_scroll);
    gtk_widget_set_can_target(follower->bar, can_scroll);
    follower->idle = 0;
    return G_SOURCE_REMOVE;
}

static void on_source_changed(GtkWidget *bar)
{
    Follower *follower = follower_of(bar);
    if (!follower->idle)
        follower->idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, catch_up, follower, NULL);
}

static void on_dragged(GtkWidget *bar, GtkAdjustment *own)
{
    gtk_adjustment_set_value(follower_of(bar)->source, gtk_adjustment_get_value(own));
}

static GtkWidget *late_scrollbar_new(GtkOrientation orientation, GtkAdjustment *source)
{
    GtkAdjustment *own = gtk_adjustment_new(0, 0, 0, 0, 0, 0);
    Follower follower = {gtk_scrollbar_new(orientation, own), g_object_ref(source)};
    g_object_set_data_full(G_OBJECT(follower.bar), "follower",
                           g_memdup2(&follower, sizeof follower), follower_free);
    g_signal_connect_object(source, "changed", G_CALLBACK(on_source_changed), follower.bar,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(source, "value-changed", G_CALLBACK(on_source_changed), follower.bar,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(own, "value-changed", G_CALLBACK(on_dragged), follower.bar,
                            G_CONNECT_SWAPPED);
    g_object_set(follower.bar, orientation == GTK_ORIENTATION_VERTICAL ? "halign" : "valign",
                 GTK_ALIGN_END, NULL);
    on_source_changed(follower.bar);
    return follower.bar;
}

GtkOverlay *scroll_frame_new(GtkWidget *child, GtkAdjustment *across, GtkAdjustment *down)
{
    GtkOverlay *frame =
        g_object_new(GTK_TYPE_OVERLAY, "child", child, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    gtk_overlay_add_overlay(frame, late_scrollbar_new(GTK_ORIENTATION_VERTICAL, down));
    gtk_overlay_add_overlay(frame, late_scrollbar_new(GTK_ORIENTATION_HORIZONTAL, across));
    gtk_widget_add_css_class(GTK_WIDGET(frame), "scrolls");
    return frame;
}

GtkOverlay *scroll_frame_new_for_text(GtkTextView *view)
{
    GtkScrolledWindow *window =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, "hscrollbar-policy",
                     GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_EXTERNAL, NULL);
    return scroll_frame_new(GTK_WIDGET(window), gtk_scrolled_window_get_hadjustment(window),
                            gtk_scrolled_window_get_vadjustment(window));
}
