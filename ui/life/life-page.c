#include "life/life-page-private.h"

#include "base/stopwatch.h"
#include "config.h"
#include "life/history.h"
#include "life/life-library.h"
#include "life/rule.h"

#include <glib/gi18n.h>
#include <math.h>

/* Texts that changed with every frame could not be read, and would slow the boards down. */
#define PRESENT_SECONDS 0.08

G_DEFINE_FINAL_TYPE(LifePage, life_page, LAB_TYPE_PAGE)

/* Generations a second, for each place of the slider. */
static const int speeds[] = {1, 2, 5, 10, 20, 30, 60, 120, 300, 1000, 10000, LIFE_FLAT_OUT};

int life_page_get_speed(LifePage *self)
{
    return speeds[lround(gtk_adjustment_get_value(self->speed))];
}

void life_page_set_speed(LifePage *self, int speed)
{
    for (guint i = 0; i < G_N_ELEMENTS(speeds); i++)
        if (speeds[i] == speed)
            gtk_adjustment_set_value(self->speed, i);
}

static void on_speed_changed(LifePage *self)
{
    const LifeStatus *status = life_driver_get_status(self->driver);
    gboolean races = status && status->mode == LIFE_MODE_RACE;
    double speed = races ? LIFE_FLAT_OUT : life_page_get_speed(self);
    g_autofree char *count = text_count((guint64)speed);
    g_autofree char *text =
        speed == LIFE_FLAT_OUT ? g_strdup(_("Flat out")) : g_strdup_printf(_("%s gen/s"), count);
    gtk_label_set_text(self->speed_label, text);
    gtk_widget_set_sensitive(gtk_widget_get_parent(GTK_WIDGET(self->speed_label)), !races);
    life_driver_set_speed(self->driver, speed);
}

static void present_verdict(LifePage *self, const LifeStatus *status)
{
    g_autofree char *sentence = life_status_sentence(status);
    g_autofree char *evidence = life_status_evidence(status);
    Verdict verdict;
    gboolean compared = life_status_verdict(status, &verdict);
    verdict_banner_show(self->verdict, compared ? tone_of_verdict(verdict) : TONE_NEUTRAL, sentence,
                        evidence);
    if (status->difference.cells > 0)
        verdict_banner_set_action(self->verdict, _("Show the First"), "life.show-difference");
    else
        verdict_banner_set_action(self->verdict,
                                  status->mode == LIFE_MODE_LOCKSTEP ? NULL : _("Compare Both"),
                                  "life.compare");
}

static void present_notice(LifePage *self, const LifeStatus *status)
{
    g_autofree char *edge = life_status_edge_warning(status);
    g_autofree char *too_large = g_strdup_printf(
        _("This board is too large for Undo and Reset, which keep %1$d MiB of boards, up to %2$d "
          "MiB each."),
        (int)(LIFE_HISTORY_BYTES >> 20), (int)(LIFE_HISTORY_BOARD_BYTES >> 20));
    const char *limit = status->is_too_large_to_undo ? too_large : NULL;
    const LifeLesson *lesson = self->lesson;
    gtk_widget_set_visible(GTK_WIDGET(self->notice), edge || limit || lesson);
    if (edge) {
        verdict_banner_show(self->notice, TONE_CAUTION, edge, limit);
        verdict_banner_set_action(self->notice, _("Change the Board…"), "life.board");
    } else if (limit) {
        verdict_banner_show(self->notice, TONE_NEUTRAL, limit, NULL);
        verdict_banner_set_action(self->notice, NULL, NULL);
    } else if (lesson) {
        verdict_banner_show(self->notice, TONE_NEUTRAL, _(lesson->sentence), _(lesson->detail));
        verdict_banner_set_action(self->notice, _(lesson->button), lesson->action);
    }
}

static void present_status(LifePage *self, const LifeStatus *status)
{
    const LifeSideStatus *lead = &status->sides[status->lead];
    LifeGrid grid = status->grid;
    g_autofree char *count = text_count(lead->generation);
    g_autofree char *alive = text_count(lead->census.population);
    g_autofree char *rule = life_rule_text(grid.rule);
    g_autofree char *board = g_strdup_printf(grid.wraps ? _("%1$d×%2$d · %3$s · wrapping")
                                                        : _("%1$d×%2$d · %3$s · dead edges"),
                                             grid.width, grid.height, rule);
    gtk_label_set_text(self->generation, count);
    gtk_label_set_text(self->population, alive);
    gtk_label_set_text(self->board_label, board);

    TimingRow rows[LIFE_SIDES];
    guint shown = life_pane_get_timing(self->cpu_pane, status, &rows[0]);
    shown += life_pane_get_timing(self->gpu_pane, status, &rows[shown]);
    timing_bar_show(self->timing, rows, shown);
}

static void present_tools(LifePage *self)
{
    const LifeEditor *editor = self->editor;
    gboolean floats = editor->floating.area.width > 0;
    LifeRect area = floats ? editor->floating.area : editor->selection;
    g_autofree char *text =
        g_strdup_printf(_("%1$d×%2$d at (%3$d, %4$d)"), area.width, area.height, area.x, area.y);
    gtk_label_set_text(self->tools_label, text);
    gtk_widget_set_visible(self->tools, area.width > 0);
    gtk_widget_set_visible(self->floating_tools, floats);
    gtk_widget_set_visible(self->selection_tools, !floats);

    gboolean playing = life_driver_is_playing(self->driver);
    const char *icon = playing ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";
    if (g_str_equal(gtk_button_get_icon_name(self->play), icon))
        return;
    gtk_button_set_icon_name(self->play, icon);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->play),
                                playing ? _("Pause (Enter)") : _("Play (Enter)"));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->play), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   playing ? _("Pause") : _("Play"), -1);
}

static gboolean present(gpointer data)
{
    LifePage *self = data;
    const LifeStatus *status = life_driver_get_status(self->driver);
    self->present_source = 0;
    self->presented_at = stopwatch_now();
    if (!status)
        return G_SOURCE_REMOVE;
    life_pane_present(self->cpu_pane, status);
    life_pane_present(self->gpu_pane, status);
    present_verdict(self, status);
    present_notice(self, status);
    present_status(self, status);
    present_tools(self);
    on_speed_changed(self);
    return G_SOURCE_REMOVE;
}

static void on_changed(LifePage *self)
{
    const LifeStatus *status = life_driver_get_status(self->driver);
    if (status) {
        const LifeSideStatus *lead = &status->sides[status->lead];
        life_plot_add(self->plot, lead->generation, lead->census.population);
        life_page_update_actions(self, status);
    }
    double wait = MAX(self->presented_at + PRESENT_SECONDS - stopwatch_now(), 0);
    if (!self->present_source)
        self->present_source = g_timeout_add((guint)(wait * 1000), present, self);
}

void life_page_focus_board(LifePage *self)
{
    const LifeStatus *status = life_driver_get_status(self->driver);
    life_pane_focus(status && status->mode == LIFE_MODE_GPU ? self->gpu_pane : self->cpu_pane);
}

static void on_go_to(LifePage *self)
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
    life_driver_submit(self->driver,
                       (LifeJob){life_job_go_to, _("Running"), _("Could Not Go to That Generation"),
                                 .count = generation});
}

static void take_focus(LabPage *page)
{
    life_page_focus_board(LIFE_PAGE(page));
}

static void life_page_dispose(GObject *object)
{
    LifePage *self = LIFE_PAGE(object);
    if (self->driver) {
        life_driver_close(self->driver);
        g_signal_handlers_disconnect_by_data(self->driver, self);
        g_signal_handlers_disconnect_by_data(self->editor, self);
    }
    g_clear_handle_id(&self->present_source, g_source_remove);
    G_OBJECT_CLASS(life_page_parent_class)->dispose(object);
    g_clear_pointer(&self->arriving, life_board_unref);
    g_clear_object(&self->actions);
    g_clear_object(&self->editor);
    g_clear_object(&self->driver);
}

static void life_page_class_init(LifePageClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = life_page_dispose;
    LAB_PAGE_CLASS(klass)->take_focus = take_focus;
    life_page_install_file_methods(LAB_PAGE_CLASS(klass));
    life_page_install_state_methods(LAB_PAGE_CLASS(klass));
    LAB_PAGE_CLASS(klass)->shortcuts = life_page_shortcuts();

    g_type_ensure(LIFE_TYPE_BOARD_FORM);
    g_type_ensure(LIFE_TYPE_LIBRARY);
    g_type_ensure(LIFE_TYPE_PANE);
    g_type_ensure(LIFE_TYPE_PLOT);
    g_type_ensure(TIMING_TYPE_BAR);
    g_type_ensure(VERDICT_TYPE_BANNER);
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX "/ui/life/life-page.ui");
    gtk_widget_class_bind_template_child(widget, LifePage, cpu_pane);
    gtk_widget_class_bind_template_child(widget, LifePage, gpu_pane);
    gtk_widget_class_bind_template_child(widget, LifePage, play);
    gtk_widget_class_bind_template_child(widget, LifePage, speed);
    gtk_widget_class_bind_template_child(widget, LifePage, density);
    gtk_widget_class_bind_template_child(widget, LifePage, seed);
    gtk_widget_class_bind_template_child(widget, LifePage, speed_label);
    gtk_widget_class_bind_template_child(widget, LifePage, generation);
    gtk_widget_class_bind_template_child(widget, LifePage, population);
    gtk_widget_class_bind_template_child(widget, LifePage, board_label);
    gtk_widget_class_bind_template_child(widget, LifePage, tools_label);
    gtk_widget_class_bind_template_child(widget, LifePage, go_to_problem);
    gtk_widget_class_bind_template_child(widget, LifePage, patterns_button);
    gtk_widget_class_bind_template_child(widget, LifePage, random_button);
    gtk_widget_class_bind_template_child(widget, LifePage, generation_button);
    gtk_widget_class_bind_template_child(widget, LifePage, board_button);
    gtk_widget_class_bind_template_child(widget, LifePage, go_to);
    gtk_widget_class_bind_template_child(widget, LifePage, tools);
    gtk_widget_class_bind_template_child(widget, LifePage, selection_tools);
    gtk_widget_class_bind_template_child(widget, LifePage, floating_tools);
    gtk_widget_class_bind_template_child(widget, LifePage, board_form);
    gtk_widget_class_bind_template_child(widget, LifePage, plot);
    gtk_widget_class_bind_template_child(widget, LifePage, verdict);
    gtk_widget_class_bind_template_child(widget, LifePage, notice);
    gtk_widget_class_bind_template_child(widget, LifePage, timing);
    gtk_widget_class_bind_template_callback(widget, on_speed_changed);
    gtk_widget_class_bind_template_callback(widget, on_go_to);
    gtk_widget_class_bind_template_callback(widget, life_page_focus_board);
}

static void life_page_init(LifePage *self)
{
    self->driver = life_driver_new(LAB_PAGE(self));
    self->editor = life_editor_new(LAB_PAGE(self), self->driver);
    life_page_install_actions(self);
    gtk_widget_init_template(GTK_WIDGET(self));
    life_pane_attach(self->cpu_pane, self->editor, LIFE_CPU);
    life_pane_attach(self->gpu_pane, self->editor, LIFE_GPU);
    life_board_form_attach(self->board_form, self->driver);
    g_signal_connect_swapped(self->driver, "changed", G_CALLBACK(on_changed), self);
    g_signal_connect_swapped(self->editor, "changed", G_CALLBACK(on_changed), self);
    g_signal_connect_swapped(self->board_form, "new-board", G_CALLBACK(life_page_forget_board),
                             self);
    on_speed_changed(self);
}
