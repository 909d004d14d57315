/* Its buttons stay sensitive at the ends, so that the focus is not lost there. */
#include "program/traffic/stepper.h"

struct _Stepper {
    GtkBox parent_instance;
    GtkWidget *back, *words, *on;
};

G_DEFINE_FINAL_TYPE(Stepper, stepper, GTK_TYPE_BOX)

static void name_button(GtkWidget *button, const char *name)
{
    gtk_widget_set_tooltip_text(button, name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void stepper_name_buttons(Stepper *self, const char *back, const char *on)
{
    name_button(self->back, back);
    name_button(self->on, on);
}

void stepper_show(Stepper *self, const char *words, guint count)
{
    gtk_label_set_text(GTK_LABEL(self->words), words);
    gtk_widget_set_sensitive(self->back, count > 1);
    gtk_widget_set_sensitive(self->on, count > 1);
}

static void on_clicked(Stepper *self, GtkWidget *button)
{
    g_signal_emit_by_name(self, "stepped", button == self->on ? 1 : -1);
}

static void stepper_class_init(StepperClass *klass)
{
    g_signal_new("stepped", STEPPER_TYPE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_INT);
}

static GtkWidget *add_button(Stepper *self, const char *icon)
{
    GtkWidget *button = gtk_button_new_from_icon_name(icon);
    gtk_widget_add_css_class(button, "flat");
    g_signal_connect_object(button, "clicked", G_CALLBACK(on_clicked), self, G_CONNECT_SWAPPED);
    gtk_box_append(GTK_BOX(self), button);
    return button;
}

static void stepper_init(Stepper *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "stepper");
    self->back = add_button(self, "go-previous-symbolic");
    self->words =
        g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 8, NULL);
    gtk_widget_add_css_class(self->words, "numeric");
    gtk_box_append(GTK_BOX(self), self->words);
    self->on = add_button(self, "go-next-symbolic");
}
