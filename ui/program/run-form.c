/* A panel that is folded away still shows, on its button, that it holds something. */
#include "program/run-form.h"

#include "choice.h"
#include "config.h"
#include "program/plain-text.h"

#include <glib/gi18n.h>

struct _RunForm {
    GtkBox parent_instance;
    GtkEditable *arguments, *options, *seconds;
    GtkToggleButton *input_toggle, *options_toggle;
    AdwBin *input_frame;
    GtkTextBuffer *input;
    GtkDropDown *check;
    GtkCheckButton *unconfined;
    gboolean is_live; /* a change is the user's */
};

G_DEFINE_FINAL_TYPE(RunForm, run_form, GTK_TYPE_BOX)

static char *text_or_null(gpointer holder)
{
    g_autofree char *text = NULL;
    g_object_get(holder, "text", &text, NULL);
    return *text ? g_steal_pointer(&text) : NULL;
}

void run_form_save_state(RunForm *self, ProgramDraft *draft)
{
    draft->arguments = text_or_null(self->arguments);
    draft->options = text_or_null(self->options);
    draft->seconds = text_or_null(self->seconds);
    draft->input = text_or_null(self->input);
    OPTIONAL_SET(draft->check, choice_get(self->check));
}

gboolean run_form_is_unconfined(RunForm *self)
{
    return gtk_check_button_get_active(self->unconfined);
}

void run_form_confine(RunForm *self)
{
    gtk_check_button_set_active(self->unconfined, FALSE);
}

static gboolean has_options(RunForm *self)
{
    return *gtk_editable_get_text(self->options) || *gtk_editable_get_text(self->seconds) ||
           choice_get(self->check) != JOURNAL_CHECK_AUTO;
}

static void label_toggle(GtkToggleButton *toggle, const char *name, gboolean holds_something)
{
    g_autofree char *label = g_strconcat(name, holds_something ? " •" : "", NULL);
    gtk_button_set_label(GTK_BUTTON(toggle), label);
}

static void label_toggles(RunForm *self)
{
    gboolean is_unconfined = run_form_is_unconfined(self);
    label_toggle(self->input_toggle, _("Input"), gtk_text_buffer_get_char_count(self->input) > 0);
    label_toggle(self->options_toggle, is_unconfined ? _("Unconfined") : _("Options"),
                 has_options(self));
    if (is_unconfined)
        gtk_widget_add_css_class(GTK_WIDGET(self->options_toggle), "unconfined");
    else
        gtk_widget_remove_css_class(GTK_WIDGET(self->options_toggle), "unconfined");
}

void run_form_restore(RunForm *self, const ProgramDraft *draft)
{
    self->is_live = FALSE;
    gtk_editable_set_text(self->arguments, draft->arguments ? draft->arguments : "");
    gtk_editable_set_text(self->options, draft->options ? draft->options : "");
    gtk_editable_set_text(self->seconds, draft->seconds ? draft->seconds : "");
    gtk_text_buffer_set_text(self->input, draft->input ? draft->input : "", -1);
    choice_set(self->check, OPTIONAL_OR(draft->check, JOURNAL_CHECK_AUTO));
    run_form_confine(self);
    gtk_toggle_button_set_active(self->input_toggle, FALSE);
    gtk_toggle_button_set_active(self->options_toggle, has_options(self));
    label_toggles(self);
    self->is_live = TRUE;
}

static void on_changed(RunForm *self)
{
    if (!self->is_live)
        return;
    label_toggles(self);
    g_signal_emit_by_name(self, "changed");
}

/* A small screen has room for one panel above the results. */
static void on_unfolded(RunForm *self, GtkToggleButton *toggle)
{
    if (gtk_toggle_button_get_active(toggle))
        gtk_toggle_button_set_active(
            toggle == self->input_toggle ? self->options_toggle : self->input_toggle, FALSE);
}

static void on_activated(RunForm *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "program.run", NULL);
}

static void run_form_dispose(GObject *object)
{
    RUN_FORM(object)->is_live = FALSE;
    G_OBJECT_CLASS(run_form_parent_class)->dispose(object);
}

static void run_form_class_init(RunFormClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = run_form_dispose;
    g_signal_new("changed", RUN_TYPE_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX "/ui/program/run-form.ui");
    gtk_widget_class_bind_template_child(widget, RunForm, arguments);
    gtk_widget_class_bind_template_child(widget, RunForm, options);
    gtk_widget_class_bind_template_child(widget, RunForm, seconds);
    gtk_widget_class_bind_template_child(widget, RunForm, input_toggle);
    gtk_widget_class_bind_template_child(widget, RunForm, options_toggle);
    gtk_widget_class_bind_template_child(widget, RunForm, input_frame);
    gtk_widget_class_bind_template_child(widget, RunForm, check);
    gtk_widget_class_bind_template_child(widget, RunForm, unconfined);
    gtk_widget_class_bind_template_callback(widget, on_changed);
    gtk_widget_class_bind_template_callback(widget, on_unfolded);
    gtk_widget_class_bind_template_callback(widget, on_activated);
}

static void run_form_init(RunForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->seconds), G_STRINGIFY(PROGRAM_DEFAULT_SECONDS));
    choice_add(self->check, C_("blocks checked", "Automatic"), JOURNAL_CHECK_AUTO);
    choice_add(self->check, C_("blocks checked", "All"), JOURNAL_CHECK_ALL);
    choice_add(self->check, C_("blocks checked", "None"), JOURNAL_CHECK_NONE);
    self->input =
        gtk_text_view_get_buffer(plain_text_new_in(self->input_frame, _("Standard Input"), TRUE));
    g_signal_connect_object(self->input, "changed", G_CALLBACK(on_changed), self,
                            G_CONNECT_SWAPPED);
}
