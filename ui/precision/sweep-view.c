/* Sweeps a range, or the part of it that the plot is zoomed to, and plots the error. */
#include "precision/sweep-view.h"

#include "choice.h"
#include "config.h"
#include "plot/plot-view.h"
#include "precision/parts.h"
#include "precision/precision-page.h"
#include "precision/sweep/sweep-report.h"

#include <glib/gi18n.h>

/* With fewer arguments than this, a line would suggest values between them. */
#define LEAST_FOR_A_LINE (SWEEP_BINS / 4)

struct _SweepView {
    PrecisionView parent_instance;
    GtkEntry *text, *variables, *from, *to;
    GtkDropDown *row, *cpu, *gpu;
    VerdictBanner *banner;
    GtkWidget *evidence;
    GtkButton *cpu_worst, *gpu_worst;
    PlotView *plot;

    SweepInputs inputs;
    gboolean is_zoomed; /* the next two then stand in for the inputs' range */
    double zoomed_from, zoomed_to;
    SweepResult *result;
};

G_DEFINE_FINAL_TYPE(SweepView, sweep_view, PRECISION_TYPE_VIEW)

typedef struct {
    SweepRequest request;
    Expression *expression; /* which the request borrows */
    const char *device;
} SweepJob;

static void job_free(gpointer job)
{
    expression_free(((SweepJob *)job)->expression);
    g_free(job);
}

static gpointer run_job(gpointer data, Progress *progress, GError **error)
{
    const SweepJob *job = data;
    const Device *device = device_find(job->device, error);
    return device ? sweep_run(&job->request, device, progress, error) : NULL;
}

static void add_side(Plot *plot, const SweepResult *result, int which)
{
    const SweepSide *side = &result->sides[which];
    g_autofree char *name = g_strdup_printf("%s, %s", sweep_side_name(result, which),
                                            side->missing         ? side->missing
                                            : side->is_exhaustive ? _("exhaustive")
                                                                  : _("sampled"));
    plot_add_series(plot, name, result->count < LEAST_FOR_A_LINE ? PLOT_POINTS : PLOT_LINE,
                    which ? COLOR_GPU : COLOR_CPU);
    for (int bin = 0; bin < SWEEP_BINS && !side->missing; bin++) {
        if (result->range.edges[bin] == result->range.edges[bin + 1])
            continue;
        gboolean is_lost = !isnan(side->lost[bin]);
        plot_add_point(plot, is_lost ? (PlotPoint){.x = side->lost[bin],
                                                   .y = INFINITY,
                                                   .note = _("The result is infinite or NaN")}
                                     : (PlotPoint){.x = side->bins[bin].x,
                                                   .y = side->bins[bin].error,
                                                   .note = _("Click to open it in Expression")});
    }
}

static Plot *new_plot(SweepView *self)
{
    const SweepResult *result = self->result;
    const SweepRange *range = &result->range;
    g_autofree char *title = g_strdup_printf(_("Worst error of %.200s, %s"),
                                             self->inputs.expression, row_title(result->focus.row));
    g_autofree char *valid = g_utf8_make_valid(title, -1);
    PlotScale across = !range->is_logarithmic      ? PLOT_LINEAR
                       : range->linear_within != 0 ? PLOT_SIGNED_LOG
                                                   : PLOT_LOG;
    PlotScale up = sweep_has_large_error(result) ? PLOT_SIGNED_LOG : PLOT_LINEAR;
    Plot *plot =
        plot_new(valid,
                 (PlotAxis){.title = result->variable,
                            .unit = NULL,
                            .scale = across,
                            .linear_within = range->linear_within,
                            .from = range->from,
                            .to = range->to},
                 (PlotAxis){.title = _("Error"), .unit = "ULP", .scale = up, .linear_within = 1});
    add_side(plot, result, 0);
    add_side(plot, result, 1);
    return plot;
}

static void show_worst(SweepView *self, int which, GtkButton *button)
{
    const SweepSide *side = &self->result->sides[which];
    gtk_widget_set_visible(GTK_WIDGET(button), !isnan(side->worst.error));
    g_autofree char *label = g_strdup_printf(
        side->lost_count ? _("%s’s worst finite: %s ULP at %s = %s")
                         : _("%s’s worst: %s ULP at %s = %s"),
        sweep_side_name(self->result, which), ULPS_TEXT(side->worst.error), self->result->variable,
        NUMBER_TEXT(self->result->range.format, side->worst.x));
    gtk_button_set_label(button, label);
    gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(button)), PANGO_ELLIPSIZE_END);
}

static void on_done(gpointer owner, gpointer result, const GError *error)
{
    SweepView *self = owner;
    if (error) {
        precision_view_show_error(owner, _("Could Not Sweep"), error);
        return;
    }
    sweep_result_free(self->result);
    self->result = result;
    g_autofree char *detail = sweep_detail(self->result);
    precision_view_show_verdict(owner, sweep_tone(self->result), self->result->sentence, detail);
    if (sweep_could_try_more(self->result))
        verdict_banner_set_action(self->banner, _("Try Every Input"), "sweep.exhaustive");
    (self->is_zoomed ? plot_view_refine : plot_view_set_plot)(self->plot, new_plot(self));
    show_worst(self, 0, self->cpu_worst);
    show_worst(self, 1, self->gpu_worst);
}

static gboolean read_range(SweepView *self, SweepRequest *request, GError **error)
{
    if (self->is_zoomed) {
        request->from = self->zoomed_from;
        request->to = self->zoomed_to;
        return TRUE;
    }
    gboolean has_from = sweep_parse_end(self->inputs.from, -INFINITY, &request->from, error);
    gboolean has_both = has_from && sweep_parse_end(self->inputs.to, INFINITY, &request->to, error);
    parts_set_faulty(self->from, !has_from);
    parts_set_faulty(self->to, has_from && !has_both);
    return has_both;
}

static void sweep(SweepView *self, gboolean exhaustive)
{
    static const WorkerTask task = {
        .run = run_job,
        .done = on_done,
        .free_job = job_free,
        .free_result = (GDestroyNotify)sweep_result_free,
    };
    PrecisionView *view = PRECISION_VIEW(self);
    g_autoptr(GError) error = NULL;
    ExpressionPlace place;
    g_autoptr(Expression) expression =
        expression_parse(self->inputs.expression, self->inputs.variables, TRUE, &place, &error);
    parts_show_fault(self->text, self->variables, error ? &place : NULL);
    parts_set_faulty(self->from, FALSE);
    parts_set_faulty(self->to, FALSE);
    SweepRequest request = {
        .expression = expression,
        .focus = INPUTS_FOCUS(&self->inputs),
        .exhaustive = exhaustive,
    };
    if (!expression || !read_range(self, &request, &error)) {
        on_done(self, NULL, error);
        return;
    }
    SweepJob job = {
        .request = request,
        .expression = g_steal_pointer(&expression),
        .device = precision_view_get_device_id(view),
    };
    precision_view_submit(view, &task, g_memdup2(&job, sizeof job));
}

static void sweep_view_run(PrecisionView *view)
{
    SWEEP_VIEW(view)->is_zoomed = FALSE;
    sweep(SWEEP_VIEW(view), FALSE);
}

static void on_exhaustive(GtkWidget *self, const char *action, GVariant *parameter)
{
    sweep(SWEEP_VIEW(self), TRUE);
}

static void on_zoomed(SweepView *self, double from, double to)
{
    self->is_zoomed = TRUE;
    self->zoomed_from = from;
    self->zoomed_to = to;
    sweep(self, FALSE);
}

static void open_argument(SweepView *self, double x)
{
    PrecisionInputs opened = {0};
    OPTIONAL_SET(opened.view, VIEW_EXPRESSION);
    sweep_open_argument(&self->inputs, self->result, x, &opened.expression);
    precision_page_show(PRECISION_PAGE(precision_view_get_page(PRECISION_VIEW(self))), &opened);
    expression_inputs_clear(&opened.expression);
}

static void on_activated(SweepView *self, guint series, guint index)
{
    open_argument(self, plot_point(plot_view_get_plot(self->plot), series, index)->x);
}

static void on_worst(SweepView *self, GtkButton *button)
{
    open_argument(self, self->result->sides[button == self->gpu_worst].worst.x);
}

static void sweep_view_export_plot(PrecisionView *view)
{
    plot_view_export(SWEEP_VIEW(view)->plot);
}

static void sweep_view_load(PrecisionView *view, const PrecisionInputs *from)
{
    sweep_inputs_copy(&SWEEP_VIEW(view)->inputs, &from->sweep);
}

static void sweep_view_store(PrecisionView *view, PrecisionInputs *to)
{
    sweep_inputs_copy(&to->sweep, &SWEEP_VIEW(view)->inputs);
}

static Report *sweep_view_make_report(PrecisionView *view)
{
    SweepView *self = SWEEP_VIEW(view);
    return sweep_report_new(&self->inputs, self->result);
}

static void sweep_view_add_inputs(PrecisionView *view, Report *report)
{
    sweep_report_add_inputs(report, &SWEEP_VIEW(view)->inputs);
}

static void sweep_view_finalize(GObject *object)
{
    sweep_inputs_clear(&SWEEP_VIEW(object)->inputs);
    sweep_result_free(SWEEP_VIEW(object)->result);
    G_OBJECT_CLASS(sweep_view_parent_class)->finalize(object);
}

static void sweep_view_class_init(SweepViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = sweep_view_finalize;
    PrecisionViewClass *view = PRECISION_VIEW_CLASS(klass);
    view->load = sweep_view_load;
    view->store = sweep_view_store;
    view->run = sweep_view_run;
    view->make_report = sweep_view_make_report;
    view->add_inputs = sweep_view_add_inputs;
    view->export_plot = sweep_view_export_plot;

    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_install_action(widget, "sweep.exhaustive", NULL, on_exhaustive);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/precision/sweep-view.ui");
    gtk_widget_class_bind_template_child(widget, SweepView, text);
    gtk_widget_class_bind_template_child(widget, SweepView, variables);
    gtk_widget_class_bind_template_child(widget, SweepView, from);
    gtk_widget_class_bind_template_child(widget, SweepView, to);
    gtk_widget_class_bind_template_child(widget, SweepView, row);
    gtk_widget_class_bind_template_child(widget, SweepView, cpu);
    gtk_widget_class_bind_template_child(widget, SweepView, gpu);
    gtk_widget_class_bind_template_child(widget, SweepView, banner);
    gtk_widget_class_bind_template_child(widget, SweepView, evidence);
    gtk_widget_class_bind_template_child(widget, SweepView, cpu_worst);
    gtk_widget_class_bind_template_child(widget, SweepView, gpu_worst);
    gtk_widget_class_bind_template_callback(widget, on_worst);
}

static void sweep_view_init(SweepView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (EvalRow row = 0; row < ROW_COUNT; row++)
        choice_add(self->row, row_title(row), (int)row);
    parts_offer_builds(self->cpu, self->gpu);
    self->plot = plot_view_new(_("Error over the range"), "sweep");
    g_signal_connect_swapped(self->plot, "zoomed", G_CALLBACK(on_zoomed), self);
    g_signal_connect_swapped(self->plot, "activated", G_CALLBACK(on_activated), self);
    gtk_box_prepend(GTK_BOX(self->evidence), GTK_WIDGET(self->plot));

    PrecisionView *view = PRECISION_VIEW(self);
    precision_view_bind_text(view, self->text, &self->inputs.expression);
    precision_view_bind_text(view, self->variables, &self->inputs.variables);
    precision_view_bind_text(view, self->from, &self->inputs.from);
    precision_view_bind_text(view, self->to, &self->inputs.to);
    precision_view_bind_choice(view, self->row, &self->inputs.row.value);
    precision_view_bind_choice(view, self->cpu, &self->inputs.cpu.value);
    precision_view_bind_choice(view, self->gpu, &self->inputs.gpu.value);
    precision_view_set_up(view, self->banner, self->evidence);
}
