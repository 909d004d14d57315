/* Owns the result, which the panes borrow. It turns between Findings and Output as the run goes,
 * but leaves a user who chose another pane there. */
#include "program/run-view.h"

#include "config.h"
#include "palette.h"
#include "program/data-view.h"
#include "program/event-list.h"
#include "program/output-view.h"
#include "program/ptx-view.h"
#include "program/rounding/rounding-pane.h"
#include "program/run-findings.h"
#include "program/traffic/diagram-pane.h"
#include "program/traffic/subject.h"

#include <glib/gi18n.h>

/* In characters. */
#define LONGEST_VERDICT 300
#define LONGEST_STEP 100

struct _RunView {
    AdwBin parent_instance;
    GtkStack *states, *panes;
    RunNotice *notice;
    GtkWidget *results;
    VerdictBanner *banner;
    FindingList *findings;
    DiagramPane *diagrams;
    OutputView *output;
    EventList *events;
    DataView *data;
    RoundingPane *rounding;
    PtxView *ptx;

    ProgramResult *result;
    gboolean is_outdated;
    char *file;
    guint line;
};

G_DEFINE_FINAL_TYPE(RunView, run_view, ADW_TYPE_BIN)

/* Finding a line's PTX reads all of it, so that waits until it is looked at. */
static void show_ptx(RunView *self)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(self->ptx)))
        ptx_view_show(self->ptx, self->result, self->file, self->line);
}

void run_view_set_line(RunView *self, const char *file, guint line)
{
    if (line == self->line && g_strcmp0(file, self->file) == 0)
        return;
    g_free(self->file);
    self->file = g_strdup(file);
    self->line = line;
    show_ptx(self);
    diagram_pane_follow_line(self->diagrams, file, line);
}

/* A compiler's message can fill a page, and Findings has all of it. */
static char *shorten(const char *sentence, glong longest)
{
    g_autofree char *start =
        g_utf8_substring(sentence, 0, MIN(g_utf8_strlen(sentence, -1), longest));
    if (g_str_equal(start, sentence))
        return g_steal_pointer(&start);
    char *last_stop = g_strrstr(start, ". ");
    if (last_stop)
        last_stop[strlen(". ")] = '\0';
    return g_strconcat(start, "…", NULL);
}

/* An undecided verdict ends in the step to take next, so the middle is what gives way. */
static char *shorten_verdict(const ProgramResult *result)
{
    const char *last_stop = g_strrstr(result->sentence, ". ");
    if (!last_stop || !result->has_verdict || result->verdict != VERDICT_UNDECIDED)
        return shorten(result->sentence, LONGEST_VERDICT);
    const char *step = last_stop + strlen(". ");
    g_autofree char *before = g_strndup(result->sentence, last_stop + 1 - result->sentence);
    g_autofree char *start = shorten(before, LONGEST_VERDICT - LONGEST_STEP);
    return g_strjoin(" ", start, step, NULL);
}

static void show_verdict(RunView *self)
{
    g_autofree char *words = shorten_verdict(self->result);
    gtk_widget_set_opacity(GTK_WIDGET(self->panes), self->is_outdated ? OUTDATED_OPACITY : 1);
    if (self->is_outdated) {
        g_autofree char *before = g_strdup_printf(_("The last run: %s"), words);
        verdict_banner_show(self->banner, TONE_NEUTRAL,
                            _("Outdated. Press Run to check your changes."), before);
        return;
    }
    /* Only the first sentence is bold. */
    const char *stop = strstr(words, ". ");
    g_autofree char *first = stop ? g_strndup(words, stop + 1 - words) : g_strdup(words);
    verdict_banner_show(self->banner, program_result_get_tone(self->result), first,
                        stop ? stop + 2 : NULL);
}

void run_view_set_outdated(RunView *self, gboolean is_outdated)
{
    self->is_outdated = is_outdated;
    if (self->result)
        show_verdict(self);
}

static void clear(RunView *self)
{
    finding_list_clear(self->findings);
    output_view_clear(self->output);
    event_list_clear(self->events);
    data_view_show(self->data, NULL);
    diagram_pane_show(self->diagrams, NULL, NULL, 0);
    rounding_pane_show(self->rounding, NULL);
    g_clear_pointer(&self->result, program_result_free);
    show_ptx(self);
    self->is_outdated = FALSE;
    gtk_widget_set_opacity(GTK_WIDGET(self->panes), 1);
    gtk_stack_page_set_needs_attention(gtk_stack_get_page(self->panes, GTK_WIDGET(self->findings)),
                                       FALSE);
}

void run_view_show_notice(RunView *self, Notice notice)
{
    run_notice_show(self->notice, notice);
    if (run_view_has_notice(self))
        return;
    gtk_stack_set_visible_child(self->states, GTK_WIDGET(self->notice));
    clear(self);
    gtk_stack_set_visible_child(self->panes, GTK_WIDGET(self->findings));
}

gboolean run_view_has_notice(RunView *self)
{
    return gtk_stack_get_visible_child(self->states) == GTK_WIDGET(self->notice);
}

static void turn_unless_chosen(RunView *self, gpointer pane)
{
    gpointer shown = gtk_stack_get_visible_child(self->panes);
    if (shown == self->findings || shown == self->output)
        gtk_stack_set_visible_child(self->panes, pane);
}

void run_view_show_phase(RunView *self, const char *phase)
{
    g_autofree char *words = g_strconcat(phase, "…", NULL);
    verdict_banner_show(self->banner, TONE_NEUTRAL, words, NULL);
}

void run_view_begin(RunView *self)
{
    turn_unless_chosen(self, self->output);
    clear(self);
    run_view_show_phase(self, _("Compiling"));
    finding_list_add_remark(self->findings,
                            (Remark){.detail = _("Findings are shown once the run has ended.")});
    gtk_stack_set_visible_child(self->states, self->results);
}

void run_view_add_output(RunView *self, const TranscriptNews *news)
{
    output_view_add(self->output, news);
}

void run_view_add_events(RunView *self, const GPtrArray *events)
{
    event_list_add(self->events, events);
}

void run_view_show_cancelled(RunView *self)
{
    turn_unless_chosen(self, self->output);
    finding_list_clear(self->findings);
    verdict_banner_show(self->banner, TONE_NEUTRAL,
                        _("The run was cancelled, so it has no verdict."), NULL);
}

static gboolean has_pictured_finding(const ProgramResult *result)
{
    guint position;
    for (guint i = 0; i < result->findings->len; i++)
        if (subjects_find_finding(result->traffic, result->findings->pdata[i], &position))
            return TRUE;
    return FALSE;
}

static gboolean has_studied_numbers(const ProgramResult *result)
{
    return result->rounding && result->rounding->rows->len + result->rounding->results->len > 0;
}

void run_view_finish(RunView *self, ProgramResult *result)
{
    self->result = result;
    show_verdict(self);
    run_findings_list(self->findings, result);
    output_view_finish(self->output, result);
    event_list_finish(self->events, result);
    data_view_show(self->data, result);
    rounding_pane_show(self->rounding, result);
    diagram_pane_show(self->diagrams, result, self->file, self->line);
    show_ptx(self);

    gboolean is_good = program_result_get_tone(result) == TONE_GOOD;
    gboolean has_printed = result->output->len + result->errors->len > 0;
    gtk_stack_page_set_needs_attention(gtk_stack_get_page(self->panes, GTK_WIDGET(self->findings)),
                                       result->findings->len + result->messages->len > 0);
    gpointer shown = gtk_stack_get_visible_child(self->panes);
    gboolean shows_nothing =
        (shown == self->data && data_view_is_empty(self->data)) ||
        (shown == self->rounding && !is_good && !has_studied_numbers(result)) ||
        (shown == self->diagrams && !is_good && !has_pictured_finding(result));
    if (!result->has_verdict || shows_nothing)
        gtk_stack_set_visible_child(self->panes, GTK_WIDGET(self->findings));
    else if (result->verdict == VERDICT_ROUNDING)
        turn_unless_chosen(self, self->rounding);
    else if (!is_good || !has_printed)
        turn_unless_chosen(self, self->findings);
}

const ProgramResult *run_view_get_result(RunView *self)
{
    return self->result;
}

void run_view_turn(RunView *self, int direction)
{
    GtkWidget *shown = gtk_stack_get_visible_child(self->panes), *panes = GTK_WIDGET(self->panes);
    GtkWidget *next =
        direction > 0 ? gtk_widget_get_next_sibling(shown) : gtk_widget_get_prev_sibling(shown);
    GtkWidget *other_end =
        direction > 0 ? gtk_widget_get_first_child(panes) : gtk_widget_get_last_child(panes);
    gtk_stack_set_visible_child(self->panes, next ? next : other_end);
}

static void on_line_activated(RunView *self, guint line, const char *file)
{
    g_signal_emit_by_name(self, "line-activated", line, file);
}

static void show_data(GtkWidget *widget, const char *action, GVariant *launch)
{
    RunView *self = RUN_VIEW(widget);
    data_view_choose_launch(self->data, g_variant_get_uint64(launch));
    gtk_stack_set_visible_child(self->panes, GTK_WIDGET(self->data));
}

static void show_rounding(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_stack_set_visible_child(RUN_VIEW(widget)->panes, GTK_WIDGET(RUN_VIEW(widget)->rounding));
}

static void show_diagram(GtkWidget *widget, const char *action, GVariant *position)
{
    RunView *self = RUN_VIEW(widget);
    gtk_stack_set_visible_child(self->panes, GTK_WIDGET(self->diagrams));
    diagram_pane_choose(self->diagrams, g_variant_get_int32(position));
}

/* Where they are in sight already, it goes on to the next finding's. */
static gboolean turn_to_diagrams(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    RunView *self = RUN_VIEW(widget);
    if (gtk_widget_get_mapped(GTK_WIDGET(self->diagrams)))
        diagram_pane_choose_next_finding(self->diagrams);
    gtk_stack_set_visible_child(self->panes, GTK_WIDGET(self->diagrams));
    diagram_pane_focus(self->diagrams);
    return TRUE;
}

static void run_view_finalize(GObject *object)
{
    program_result_free(RUN_VIEW(object)->result);
    g_free(RUN_VIEW(object)->file);
    G_OBJECT_CLASS(run_view_parent_class)->finalize(object);
}

static void run_view_class_init(RunViewClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = run_view_finalize;
    g_signal_new("line-activated", RUN_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_STRING);
    gtk_widget_class_install_action(widget, "run.show-data", "t", show_data);
    gtk_widget_class_install_action(widget, "run.show-diagram", "i", show_diagram);
    gtk_widget_class_install_action(widget, "run.show-rounding", NULL, show_rounding);

    g_type_ensure(DATA_TYPE_VIEW);
    g_type_ensure(DIAGRAM_TYPE_PANE);
    g_type_ensure(EVENT_TYPE_LIST);
    g_type_ensure(FINDING_TYPE_LIST);
    g_type_ensure(OUTPUT_TYPE_VIEW);
    g_type_ensure(PTX_TYPE_VIEW);
    g_type_ensure(ROUNDING_TYPE_PANE);
    g_type_ensure(RUN_TYPE_NOTICE);
    g_type_ensure(VERDICT_TYPE_BANNER);
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX "/ui/program/run-view.ui");
    gtk_widget_class_bind_template_child(widget, RunView, states);
    gtk_widget_class_bind_template_child(widget, RunView, panes);
    gtk_widget_class_bind_template_child(widget, RunView, notice);
    gtk_widget_class_bind_template_child(widget, RunView, results);
    gtk_widget_class_bind_template_child(widget, RunView, banner);
    gtk_widget_class_bind_template_child(widget, RunView, findings);
    gtk_widget_class_bind_template_child(widget, RunView, diagrams);
    gtk_widget_class_bind_template_child(widget, RunView, output);
    gtk_widget_class_bind_template_child(widget, RunView, events);
    gtk_widget_class_bind_template_child(widget, RunView, data);
    gtk_widget_class_bind_template_child(widget, RunView, rounding);
    gtk_widget_class_bind_template_child(widget, RunView, ptx);
    gtk_widget_class_bind_template_callback(widget, on_line_activated);
}

static void run_view_init(RunView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_swapped(self->ptx, "map", G_CALLBACK(show_ptx), self);

    /* From the editor too. */
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_set_scope(GTK_SHORTCUT_CONTROLLER(keys), GTK_SHORTCUT_SCOPE_MANAGED);
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_d, GDK_CONTROL_MASK),
                         gtk_callback_action_new(turn_to_diagrams, NULL, NULL)));
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
}
