/* Says where the cells are, and offers Cut, Copy and Clear or else Place. */
#include "life/life-selection-bar.h"

#include "config.h"

#include <glib/gi18n.h>

struct _LifeSelectionBar {
    GtkBox parent_instance;
    GtkLabel *extent;
    GtkWidget *selection_tools, *floating_tools;
};

G_DEFINE_FINAL_TYPE(LifeSelectionBar, life_selection_bar, GTK_TYPE_BOX)

void life_selection_bar_present(LifeSelectionBar *self, const LifeEditor *editor)
{
    gboolean floats = editor->floating.area.width > 0;
    LifeRect area = floats ? editor->floating.area : editor->selection;
    g_autofree char *text =
        g_strdup_printf(_("%1$d×%2$d at (%3$d, %4$d)"), area.width, area.height, area.x, area.y);
    gtk_label_set_text(self->extent, text);
    gtk_widget_set_visible(GTK_WIDGET(self), area.width > 0);
    gtk_widget_set_visible(self->floating_tools, floats);
    gtk_widget_set_visible(self->selection_tools, !floats);
}

static void life_selection_bar_class_init(LifeSelectionBarClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/life/life-selection-bar.ui");
    gtk_widget_class_bind_template_child(widget, LifeSelectionBar, extent);
    gtk_widget_class_bind_template_child(widget, LifeSelectionBar, selection_tools);
    gtk_widget_class_bind_template_child(widget, LifeSelectionBar, floating_tools);
}

static void life_selection_bar_init(LifeSelectionBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
