/* Words a CUDA error as a dialog. */
#include "fault-dialog.h"

#include "compat.h"
#include "device/fault.h"
#include "prose.h"

#include <glib/gi18n.h>

static void copy_details(GtkButton *button, const char *report)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(button)), report);
    gtk_button_set_label(button, _("Copied"));
}

static GtkWidget *details_new(const char *details, char *report)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", details, "max-width-chars", 48, NULL);
    prose_wrap(GTK_LABEL(label));
    gtk_widget_add_css_class(label, "monospace");
    gtk_widget_add_css_class(label, "caption");

    GtkWidget *copy = gtk_button_new_with_label(_("Copy Details"));
    gtk_widget_set_halign(copy, GTK_ALIGN_END);
    g_object_set_data_full(G_OBJECT(copy), "report", report, g_free);
    g_signal_connect(copy, "clicked", G_CALLBACK(copy_details), report);

    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    gtk_widget_add_css_class(box, "card");
    gtk_widget_add_css_class(box, "padded");
    gtk_box_append(GTK_BOX(box), label);
    gtk_box_append(GTK_BOX(box), copy);
    return box;
}

void fault_dialog_present(GtkWindow *parent, const char *doing, const GError *error)
{
    const Fault *fault = fault_of(error);
    const char *restart = _("After this error CUDA works again only in a new process. Restarting "
                            "keeps your work.");
    g_autofree char *body = g_strjoin("\n\n", error->message, fault->advice,
                                      fault->needs_restart ? restart : NULL, NULL);
    char *report = g_strjoin("\n", doing, error->message, fault->details, NULL);
    compat_alert(parent, &(Alert){.heading = doing,
                                  .body = body,
                                  .extra = details_new(fault->details, report),
                                  .action_label = fault->needs_restart ? _("_Restart") : NULL,
                                  .action_name = "win.restart"});
}
