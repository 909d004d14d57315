/* Everything here is written to the oldest supported versions. Their successors are too new for
 * Debian 12, and the build pins the API level so that newer libraries do not warn. */
#include "compat.h"

#include "config.h"

#include <glib/gi18n.h>

typedef struct {
    GtkWidget *owner;
    FileChosen chosen;
} Recipient;

static Recipient *recipient_new(GtkWidget *owner, FileChosen chosen)
{
    Recipient *recipient = g_new0(Recipient, 1);
    recipient->chosen = chosen;
    g_set_weak_pointer(&recipient->owner, owner);
    return recipient;
}

static void recipient_free(gpointer data, GClosure *closure)
{
    Recipient *recipient = data;
    g_clear_weak_pointer(&recipient->owner);
    g_free(recipient);
}

static void hand_over(const Recipient *recipient, GFile *file)
{
    if (recipient->owner && file && g_file_peek_path(file))
        recipient->chosen(recipient->owner, g_file_peek_path(file));
}

/* A chooser waits here for its next use, and is never freed. GTK 4.8's list of a folder can outlive
 * its chooser, and then calls into it when a file there changes, as one does on every save. */
static GQueue idle_choosers;

static void on_chooser_response(GtkNativeDialog *chooser, int response, Recipient *recipient)
{
    if (response == GTK_RESPONSE_ACCEPT) {
        g_autoptr(GFile) file = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser));
        hand_over(recipient, file);
    }
    g_signal_handlers_disconnect_by_data(chooser, recipient);
    gtk_native_dialog_set_transient_for(chooser, NULL);
    g_queue_push_head(&idle_choosers, chooser);
}

static void add_kind(GtkFileChooser *chooser, FileKind kind)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, kind.name);
    g_auto(GStrv) patterns = g_strsplit(kind.patterns, ";", -1);
    for (char **pattern = patterns; *pattern; pattern++) {
        if (g_str_has_prefix(*pattern, "*."))
            gtk_file_filter_add_suffix(filter, *pattern + 2);
        else
            gtk_file_filter_add_pattern(filter, *pattern);
    }
    gtk_file_chooser_add_filter(chooser, filter);
}

/* Each title has its own, since GTK 4.8 frees a filter twice when it is removed. */
static GtkNativeDialog *take_chooser(const char *title, GtkFileChooserAction action,
                                     const FileKind *kinds)
{
    for (guint i = 0; i < idle_choosers.length; i++) {
        if (g_str_equal(title, gtk_native_dialog_get_title(g_queue_peek_nth(&idle_choosers, i))))
            return g_queue_pop_nth(&idle_choosers, i);
    }
    GtkFileChooser *chooser =
        GTK_FILE_CHOOSER(gtk_file_chooser_native_new(title, NULL, action, NULL, NULL));
    for (; kinds && kinds->name; kinds++)
        add_kind(chooser, *kinds);
    if (action == GTK_FILE_CHOOSER_ACTION_OPEN)
        add_kind(chooser, (FileKind){_("All Files"), "*"});
    return GTK_NATIVE_DIALOG(chooser);
}

static void choose(GtkWidget *owner, const char *title, const char *suggested_name,
                   const FileKind *kinds, FileChosen chosen)
{
    GtkNativeDialog *chooser = take_chooser(
        title, suggested_name ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, kinds);
    if (suggested_name)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), suggested_name);
    g_signal_connect_data(chooser, "response", G_CALLBACK(on_chooser_response),
                          recipient_new(owner, chosen), recipient_free, 0);
    gtk_native_dialog_set_transient_for(chooser, GTK_WINDOW(gtk_widget_get_root(owner)));
    gtk_native_dialog_set_modal(chooser, TRUE);
    gtk_native_dialog_show(chooser);
}

void compat_choose_to_open(GtkWidget *owner, const char *title, const FileKind *kinds,
                           FileChosen chosen)
{
    choose(owner, title, NULL, kinds, chosen);
}

void compat_choose_to_save(GtkWidget *owner, const char *title, const char *suggested_name,
                           const FileKind *kinds, FileChosen chosen)
{
    choose(owner, title, suggested_name, kinds, chosen);
}

static gboolean on_drop(GtkDropTarget *target, const GValue *value, double x, double y,
                        Recipient *recipient)
{
    for (GSList *link = g_value_get_boxed(value); link; link = link->next)
        hand_over(recipient, link->data);
    return TRUE;
}

void compat_accept_files(GtkWidget *target, GtkWidget *owner, FileChosen dropped)
{
    GtkDropTarget *drop = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_data(drop, "drop", G_CALLBACK(on_drop), recipient_new(owner, dropped),
                          recipient_free, 0);
    gtk_widget_add_controller(target, GTK_EVENT_CONTROLLER(drop));
}

/* Every other button's response is its action's name. */
static void on_alert_response(GtkWindow *parent, const char *response, GtkWindow *dialog)
{
    if (g_str_equal(response, "close"))
        return;
    /* The action may destroy the parent, and the dialog outlives this call. */
    gtk_window_set_transient_for(dialog, NULL);
    gtk_widget_activate_action(GTK_WIDGET(parent), response, NULL);
}

void compat_alert(GtkWindow *parent, const Alert *alert)
{
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, alert->heading, alert->body));
    adw_message_dialog_set_extra_child(dialog, alert->extra);
    adw_message_dialog_add_response(dialog, "close",
                                    alert->discard_label ? _("_Cancel") : _("_Close"));
    if (alert->discard_label) {
        adw_message_dialog_add_response(dialog, alert->discard_name, alert->discard_label);
        adw_message_dialog_set_response_appearance(dialog, alert->discard_name,
                                                   ADW_RESPONSE_DESTRUCTIVE);
    }
    adw_message_dialog_set_default_response(dialog, "close");
    if (alert->action_label) {
        adw_message_dialog_add_response(dialog, alert->action_name, alert->action_label);
        adw_message_dialog_set_response_appearance(dialog, alert->action_name,
                                                   ADW_RESPONSE_SUGGESTED);
        g_signal_connect_object(dialog, "response", G_CALLBACK(on_alert_response), parent,
                                G_CONNECT_SWAPPED);
    }
    gtk_window_present(GTK_WINDOW(dialog));
}

/* libadwaita 1.2 tells a screen reader nothing of a toast, which is gone before one could go and
 * find it. So its words stay on as the overlay's description. */
static void describe_latest_toast(AdwToastOverlay *overlay, AdwToast *toast)
{
    g_autofree char *words = NULL;
    pango_parse_markup(adw_toast_get_title(toast), -1, 0, NULL, &words, NULL, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(overlay), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   words, -1);
}

/* libadwaita 1.2 uses freed memory if a toast is gone before it has finished sliding in, as after a
 * quick Escape. So it is added with animations off, and the style sheet fades it in. */
void compat_add_toast(AdwToastOverlay *overlay, AdwToast *toast)
{
    GtkSettings *settings = gtk_widget_get_settings(GTK_WIDGET(overlay));
    gboolean is_animated = adw_get_enable_animations(GTK_WIDGET(overlay));
    describe_latest_toast(overlay, toast);
    if (is_animated)
        g_object_set(settings, "gtk-enable-animations", FALSE, NULL);
    adw_toast_overlay_add_toast(overlay, toast);
    if (is_animated)
        gtk_settings_reset_property(settings, "gtk-enable-animations");
}

void compat_show_about(GtkWindow *parent)
{
    adw_show_about_window(parent, "application-name", "Lockstep", "application-icon",
                          APPLICATION_ID, "version", VERSION, "license-type", GTK_LICENSE_MIT_X11,
                          "developer-name", _("The Lockstep authors"),
                          /* Translators: who made this translation, for the About dialog. */
                          "translator-credits", _("translator-credits"), "comments",
                          _("Runs the same work on the CPU and a CUDA GPU, and says whether a "
                            "difference is a bug or rounding."),
                          NULL);
}
