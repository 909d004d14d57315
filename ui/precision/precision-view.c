/* What the four views share: keeping controls and inputs in step, when to run, and the banner. */
#include "precision/precision-view.h"

#include "base/errors.h"
#include "choice.h"
#include "device/device-report.h"
#include "device/fault.h"

#include <glib/gi18n.h>

/* Longer than the gap between two keys of one word. */
#define TYPING_PAUSE_MS 350

/* A control, and the member that it edits. A SourcePane knows its own. */
typedef struct {
    GtkWidget *control;
    char **text;
    guint *choice;
} BoundControl;

typedef struct {
    VerdictBanner *banner;
    GtkWidget *evidence;
    GArray *bindings;
    const WorkerTask *task; /* of the last job */
    guint pause;            /* the timer that runs while inputs have changed and not been run */
    gboolean is_due;        /* it has to run when it next comes into sight */
    gboolean is_setting;    /* controls are being changed, and not by the user */

    /* What came of the inputs. Neither is set while there is nothing to report. */
    gboolean has_result;
    GError *failure;
} PrecisionViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(PrecisionView, precision_view, ADW_TYPE_BIN)

static guint edited_signal;

static PrecisionViewPrivate *private_of(PrecisionView *self)
{
    return precision_view_get_instance_private(self);
}

LabPage *precision_view_get_page(PrecisionView *self)
{
    return LAB_PAGE(gtk_widget_get_ancestor(GTK_WIDGET(self), LAB_TYPE_PAGE));
}

const char *precision_view_get_device_id(PrecisionView *self)
{
    return lab_page_get_device_id(precision_view_get_page(self));
}

static void drop_job(PrecisionView *self)
{
    const WorkerTask *task = private_of(self)->task;
    if (task)
        worker_drop(lab_page_get_worker(precision_view_get_page(self)), task, self);
}

static void stop(PrecisionView *self)
{
    g_clear_handle_id(&private_of(self)->pause, g_source_remove);
    drop_job(self);
}

static void forget_outcome(PrecisionView *self)
{
    PrecisionViewPrivate *view = private_of(self);
    view->has_result = FALSE;
    g_clear_error(&view->failure);
    gtk_widget_add_css_class(view->evidence, "stale");
}

void precision_view_run(PrecisionView *self)
{
    PrecisionViewPrivate *view = private_of(self);
    stop(self);
    view->is_due = !gtk_widget_get_mapped(GTK_WIDGET(self));
    if (!view->is_due)
        PRECISION_VIEW_GET_CLASS(self)->run(self);
}

void precision_view_submit(PrecisionView *self, const WorkerTask *task, gpointer job)
{
    drop_job(self);
    forget_outcome(self);
    private_of(self)->task = task;
    gtk_widget_add_css_class(GTK_WIDGET(private_of(self)->banner), "stale");
    worker_submit(lab_page_get_worker(precision_view_get_page(self)), task, job, self);
}

static void show_in_banner(PrecisionView *self, Tone tone, const char *sentence, const char *detail)
{
    forget_outcome(self);
    verdict_banner_show(private_of(self)->banner, tone, sentence, detail);
    verdict_banner_set_action(private_of(self)->banner, NULL, NULL);
}

void precision_view_show_verdict(PrecisionView *self, Tone tone, const char *sentence,
                                 const char *detail)
{
    show_in_banner(self, tone, sentence, detail);
    private_of(self)->has_result = TRUE;
    gtk_widget_remove_css_class(private_of(self)->evidence, "stale");
}

void precision_view_show_prompt(PrecisionView *self, const char *sentence)
{
    show_in_banner(self, TONE_NEUTRAL, sentence, NULL);
}

void precision_view_show_error(PrecisionView *self, const char *doing, const GError *error)
{
    if (error_is_cancelled(error)) {
        precision_view_show_prompt(self, _("Cancelled"));
    } else {
        show_in_banner(self, TONE_BAD, error->message, NULL);
        private_of(self)->failure = g_error_copy(error);
    }
    if (error_is_cancelled(error) || fault_of(error))
        verdict_banner_set_action(private_of(self)->banner, _("Run Again"), "view.run");
    if (fault_of(error))
        lab_page_show_error(precision_view_get_page(self), doing, error);
}

Report *precision_view_get_report(PrecisionView *self)
{
    PrecisionViewPrivate *view = private_of(self);
    if (view->pause || view->is_due)
        return NULL;
    if (!view->failure)
        return view->has_result ? PRECISION_VIEW_GET_CLASS(self)->make_report(self) : NULL;
    Report *report = report_of_failure(view->failure);
    PRECISION_VIEW_GET_CLASS(self)->add_inputs(self, report);
    report_add_setup(report, lab_page_get_device(precision_view_get_page(self)));
    return report;
}

static void on_pause_over(gpointer self)
{
    private_of(self)->pause = 0;
    precision_view_run(self);
}

static void run_after(PrecisionView *self, guint milliseconds)
{
    g_clear_handle_id(&private_of(self)->pause, g_source_remove);
    private_of(self)->pause = g_timeout_add_once(milliseconds, on_pause_over, self);
}

void precision_view_note_choice(PrecisionView *self)
{
    run_after(self, 0);
}

static void note_typing(PrecisionView *self)
{
    run_after(self, TYPING_PAUSE_MS);
    g_signal_emit(self, edited_signal, 0);
}

static void on_control_changed(PrecisionView *self, GParamSpec *property, GtkWidget *control)
{
    PrecisionViewPrivate *view = private_of(self);
    if (view->is_setting)
        return;
    const BoundControl *binding = &g_array_index(view->bindings, BoundControl, 0);
    while (binding->control != control)
        binding++;
    if (binding->text) {
        g_free(*binding->text);
        *binding->text = g_strdup(gtk_editable_get_text(GTK_EDITABLE(control)));
        note_typing(self);
    } else {
        *binding->choice = choice_get(GTK_DROP_DOWN(control));
        precision_view_note_choice(self);
    }
}

static void add_binding(PrecisionView *self, BoundControl binding, const char *signal,
                        GCallback handler)
{
    g_array_append_val(private_of(self)->bindings, binding);
    g_signal_connect_object(binding.control, signal, handler, self, G_CONNECT_SWAPPED);
}

void precision_view_bind_text(PrecisionView *self, GtkEntry *entry, char **member)
{
    add_binding(self, (BoundControl){.control = GTK_WIDGET(entry), .text = member}, "notify::text",
                G_CALLBACK(on_control_changed));
    g_signal_connect_object(entry, "activate", G_CALLBACK(precision_view_run), self,
                            G_CONNECT_SWAPPED);
}

void precision_view_bind_choice(PrecisionView *self, GtkDropDown *drop_down, guint *member)
{
    add_binding(self, (BoundControl){.control = GTK_WIDGET(drop_down), .choice = member},
                "notify::selected", G_CALLBACK(on_control_changed));
}

void precision_view_bind_numbers(PrecisionView *self, SourcePane *pane, NumberInput *member)
{
    source_pane_bind(pane, member);
    add_binding(self, (BoundControl){.control = GTK_WIDGET(pane)}, "edited",
                G_CALLBACK(note_typing));
}

static void show_member(const BoundControl *binding)
{
    if (binding->text) {
        gtk_editable_set_text(GTK_EDITABLE(binding->control), *binding->text);
    } else if (binding->choice) {
        /* A lab may name a choice that this menu lacks, and the menu's own then stands. */
        choice_set(GTK_DROP_DOWN(binding->control), (int)*binding->choice);
        *binding->choice = choice_get(GTK_DROP_DOWN(binding->control));
    } else {
        source_pane_show(SOURCE_PANE(binding->control));
    }
}

static void take_inputs(PrecisionView *self, const PrecisionInputs *inputs)
{
    PrecisionViewPrivate *view = private_of(self);
    PRECISION_VIEW_GET_CLASS(self)->load(self, inputs);
    view->is_setting = TRUE;
    for (guint i = 0; i < view->bindings->len; i++)
        show_member(&g_array_index(view->bindings, BoundControl, i));
    view->is_setting = FALSE;
}

void precision_view_load(PrecisionView *self, const PrecisionInputs *inputs, gboolean may_run)
{
    take_inputs(self, inputs);
    if (may_run) {
        precision_view_run(self);
        return;
    }
    stop(self);
    private_of(self)->is_due = FALSE;
    precision_view_show_prompt(self, _("These inputs have not been run yet."));
    verdict_banner_set_action(private_of(self)->banner, _("Run"), "view.run");
}

void precision_view_store(PrecisionView *self, PrecisionInputs *inputs)
{
    PRECISION_VIEW_GET_CLASS(self)->store(self, inputs);
}

void precision_view_set_up(PrecisionView *self, VerdictBanner *banner, GtkWidget *evidence)
{
    private_of(self)->banner = banner;
    private_of(self)->evidence = evidence;
    verdict_banner_show(banner, TONE_NEUTRAL, _("Working…"), NULL);
    take_inputs(self, &(PrecisionInputs){0});
}

static void precision_view_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(precision_view_parent_class)->map(widget);
    if (private_of(PRECISION_VIEW(widget))->is_due)
        precision_view_run(PRECISION_VIEW(widget));
}

static void on_run(GtkWidget *self, const char *action, GVariant *parameter)
{
    precision_view_run(PRECISION_VIEW(self));
}

static void precision_view_dispose(GObject *object)
{
    PrecisionViewPrivate *view = private_of(PRECISION_VIEW(object));
    view->is_setting = TRUE;
    g_clear_handle_id(&view->pause, g_source_remove);
    g_clear_pointer(&view->bindings, g_array_unref);
    g_clear_error(&view->failure);
    G_OBJECT_CLASS(precision_view_parent_class)->dispose(object);
}

static void precision_view_class_init(PrecisionViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = precision_view_dispose;
    GTK_WIDGET_CLASS(klass)->map = precision_view_map;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "view.run", NULL, on_run);
    edited_signal = g_signal_new("edited", PRECISION_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
    g_type_ensure(VERDICT_TYPE_BANNER);
    g_type_ensure(SOURCE_TYPE_PANE);
}

static void precision_view_init(PrecisionView *self)
{
    private_of(self)->bindings = g_array_new(FALSE, FALSE, sizeof(BoundControl));
    private_of(self)->is_due = TRUE;
}
