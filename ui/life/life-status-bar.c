/* Shows the board's figures. Two of them are buttons: Go to Generation, and the board's form. */
#include "life/life-status-bar.h"

#include "config.h"
#include "life/life-board-form.h"
#include "life/life-plot.h"

#include <glib/gi18n.h>

struct _LifeStatusBar {
    GtkBox parent_instance;
    GtkLabel *generation, *population, *board_label, *go_to_problem;
    GtkMenuButton *generation_button, *board_button;
    GtkEditable *go_to;
    LifeBoardForm *board_form;
    LifePlot *plot;
    TimingBar *timing;
    LifeDriver *driver;
};

G_DEFINE_FINAL_TYPE(LifeStatusBar, life_status_bar, GTK_TYPE_BOX)

void life_status_bar_present(LifeStatusBar *self, const LifeStatus *status, const TimingRow *times,
                             guint time_count)
{
    const LifeSideStatus *lead = &status->sides[status->lead];
    g_autofree char *generation = text_count(lead->generation);
    g_autofree char *population = text_count(lead->census.population);
    g_autofree char *board = life_status_board(status);
    gtk_label_set_text(self->generation, generation);
    gtk_label_set_text(self->population, population);
    gtk_label_set_text(self->board_label, board);
    timing_bar_show(self->timing, times, time_count);
}

static void plot_generation(LifePlot *plot, LifeDriver *driver)
{
    const LifeStatus *status = life_driver_get_status(driver);
    if (!status)
        return;
    const LifeSideStatus *lead = &status->sides[status->lead];
    life_plot_add(plot, lead->generation, lead->census.population);
}

/* The new board is there already, and is the plot's first point. */
static void start_plot_again(LifeStatusBar *self)
{
    life_plot_clear(self->plot);
    plot_generation(self->plot, self->driver);
}

static void on_go_to(LifeStatusBar *self)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->go_to)));
    guint64 generation;
    gboolean valid =
        g_ascii_string_to_unsigned(text, 10, 0, LIFE_MAX_GENERATION, &generation, NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->go_to_problem), !valid);
    if (!valid)
        return;
    gtk_menu_button_popdown(self->generation_button);
    life_driver_set_playing(self->driver, FALSE);
    LifeJob job = {
        .request = {.kind = LIFE_REQUEST_GO_TO, .generation = generation},
        .phase = _("Running"),
        .failure = _("Could Not Go to That Generation"),
    };
    life_driver_submit(self->driver, job);
}

void life_status_bar_ask_for_generation(LifeStatusBar *self)
{
    gtk_menu_button_popup(self->generation_button);
}

void life_status_bar_show_board_form(LifeStatusBar *self)
{
    gtk_menu_button_popup(self->board_button);
}

static void on_popover_closed(GtkWidget *self)
{
    gtk_widget_activate_action(self, "life.focus-board", NULL);
}

void life_status_bar_attach(LifeStatusBar *self, LifeDriver *driver, LifeLoader *loader)
{
    self->driver = driver;
    life_board_form_attach(self->board_form, driver);
    g_signal_connect_object(driver, "changed", G_CALLBACK(plot_generation), self->plot,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(loader, "forgotten", G_CALLBACK(start_plot_again), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->board_form, "new-board", G_CALLBACK(life_loader_forget_board),
                            loader, G_CONNECT_SWAPPED);
}

static void life_status_bar_class_init(LifeStatusBarClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    g_type_ensure(LIFE_TYPE_BOARD_FORM);
    g_type_ensure(LIFE_TYPE_PLOT);
    g_type_ensure(TIMING_TYPE_BAR);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/life/life-status-bar.ui");
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, generation);
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, population);
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, board_label);
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, go_to_problem);
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, generation_button);
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, board_button);
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, go_to);
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, board_form);
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, plot);
    gtk_widget_class_bind_template_child(widget, LifeStatusBar, timing);
    gtk_widget_class_bind_template_callback(widget, on_go_to);
    gtk_widget_class_bind_template_callback(widget, on_popover_closed);
}

static void life_status_bar_init(LifeStatusBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
