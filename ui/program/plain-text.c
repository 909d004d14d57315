/* A template cannot make the frame, whose scrollbars are our own. */
#include "program/plain-text.h"

#include "scroll-frame.h"

GtkTextView *plain_text_new_in(AdwBin *bin, const char *name, gboolean is_editable)
{
    GtkTextView *view =
        g_object_new(GTK_TYPE_TEXT_VIEW, "monospace", TRUE, "editable", is_editable,
                     "cursor-visible", is_editable, "accepts-tab", FALSE, "left-margin", 10,
                     "right-margin", 10, "top-margin", 6, "bottom-margin", 10, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(view), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    GtkWidget *frame = GTK_WIDGET(scroll_frame_new_for_text(view));
    gtk_widget_add_css_class(frame, "pane");
    adw_bin_set_child(bin, frame);
    return view;
}
