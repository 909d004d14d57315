/* Words an event. Only a card's times are shown, since the emulator's say nothing of one. */
#include "program/event-row.h"

#include "base/text.h"
#include "config.h"

#include <glib/gi18n.h>

struct _EventRow {
    GtkBox parent_instance;
    GtkImage *icon;
    GtkLabel *name, *summary, *place;
    GtkWidget *data_button;
};

G_DEFINE_FINAL_TYPE(EventRow, event_row, GTK_TYPE_BOX)

static char *describe_checks(const ProgramEvent *launch)
{
    g_autofree char *count = text_count(launch->blocks_checked);
    if (launch->has_failed)
        return g_strdup(C_("launch", "failed"));
    if (launch->blocks_checked == 0)
        return g_strdup(C_("launch", "not checked"));
    if (launch->blocks_checked >= launch->blocks)
        return g_strdup(C_("blocks", "all checked"));
    return g_strdup_printf(
        ngettext("%s block checked", "%s blocks checked", launch->blocks_checked), count);
}

static char *describe(const ProgramEvent *event, const ProgramResult *result)
{
    GString *words = g_string_new(event->summary);
    g_autofree char *checks = describe_checks(event), *time = text_duration(event->seconds);
    if (event->kind == PROGRAM_LAUNCH)
        g_string_append_printf(words, " · %s", checks);
    if (result && result->device->kind == DEVICE_GPU && event->seconds > 0 && !event->has_failed)
        g_string_append_printf(words, " · %s", time);
    return g_string_free(words, FALSE);
}

static char *describe_place(const ProgramEvent *event, const ProgramResult *result)
{
    if (event->line == 0)
        return g_strdup("");
    if (!result || result->sources->len == 1 || !event->file)
        return g_strdup_printf(_("Line %u"), event->line);
    g_autofree char *file = g_filename_display_basename(event->file);
    return g_strdup_printf("%s:%u", file, event->line);
}

static gboolean has_buffers(const ProgramEvent *event, const ProgramResult *result)
{
    for (guint i = 0; result && event->kind == PROGRAM_LAUNCH && i < result->buffers->len; i++)
        if (((const ProgramBuffer *)result->buffers->pdata[i])->launch == event->number)
            return TRUE;
    return FALSE;
}

void event_row_show(EventRow *self, const ProgramEvent *event, const ProgramResult *result)
{
    static const char *const icons[] = {
        [PROGRAM_LAUNCH] = "media-playback-start-symbolic",
        [PROGRAM_COPY] = "edit-copy-symbolic",
        [PROGRAM_FILL] = "edit-clear-symbolic",
    };
    gboolean is_launch = event->kind == PROGRAM_LAUNCH;
    gtk_image_set_from_icon_name(self->icon, event->has_failed ? "lockstep-wrong-symbolic"
                                                               : icons[event->kind]);
    const char *look = event->has_failed ? "error" : is_launch ? "gpu" : "dim-label";
    gtk_widget_set_css_classes(GTK_WIDGET(self->icon), (const char *[]){look, NULL});

    g_autofree char *number = text_count(event->number);
    g_autofree char *name = is_launch ? g_strdup_printf(_("Launch %1$s: %2$s"), number, event->name)
                                      : g_strdup(event->name);
    g_autofree char *summary = describe(event, result), *place = describe_place(event, result);
    gtk_label_set_text(self->name, name);
    gtk_widget_set_css_classes(GTK_WIDGET(self->name),
                               (const char *[]){is_launch ? "heading" : NULL, NULL});
    gtk_label_set_text(self->summary, summary);
    gtk_label_set_text(self->place, place);
    /* Either may be cut short. */
    g_autofree char *whole = g_strjoin("\n", name, summary, NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), whole);

    gtk_widget_set_visible(self->data_button, has_buffers(event, result));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(self->data_button), "t", event->number);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->data_button), "run.show-data");
}

static void event_row_class_init(EventRowClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX "/ui/program/event-row.ui");
    gtk_widget_class_bind_template_child(widget, EventRow, icon);
    gtk_widget_class_bind_template_child(widget, EventRow, name);
    gtk_widget_class_bind_template_child(widget, EventRow, summary);
    gtk_widget_class_bind_template_child(widget, EventRow, place);
    gtk_widget_class_bind_template_child(widget, EventRow, data_button);
}

static void event_row_init(EventRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
