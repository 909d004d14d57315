#include "precision/sweep-view.h"

#include "base/markdown.h"
#include "base/number.h"
#include "plot/plot-view.h"
#include "precision/parts.h"
#include "precision/precision-page.h"
#include "precision/sweep/sweep.h"

#include <glib/gi18n.h>

/* Past this many ULP the errors get a logarithmic axis. */
#define LARGE_ERROR 20

struct _SweepView {
    PrecisionView parent_instance;
    GtkWidget *text, *variables, *ends[2], *row, *builds[2], *worst[2];
    PlotView *plot;
    SweepResult *report;
    gboolean is_zoomed;
    double zoomed[2];
};

G_DEFINE_FINAL_TYPE(SweepView, sweep_view, PRECISION_TYPE_VIEW)

typedef struct {
    SweepRequest request;
    Expression *expression;
    const char *device;
} Job;

static void job_free(gpointer job)
{
    expression_free(((Job *)job)->expression);
    g_free(job);
}

static gpointer run_job(gpointer data, Progress *progress, GError **error)
{
    const Job *job = data;
    const Device *device = device_find(job->device, error);
    return device ? sweep_run(&job->request, device, progress, error) : NULL;
}

static const char *side_name(const SweepResult *report, int side)
{
    return side ? device_side_name(report->device) : "CPU";
}

static void add_side(Plot *plot, const SweepResult *report, int which)
{
    const SweepSide *side = &report->sides[which];
    g_autofree char *name = g_strdup_printf("%s, %s", side_name(report, which),
                                            side->missing         ? side->missing
                                            : side->is_exhaustive ? _("exhaustive")
                                                                  : _("sampled"));
    plot_add_series(plot, name, report->count < SWEEP_BINS / 4 ? PLOT_POINTS : PLOT_LINE,
                    which ? COLOR_GPU : COLOR_CPU);
    for (int bin = 0; bin < SWEEP_BINS && !side->missing; bin++) {
        if (report->range.edges[bin] == report->range.edges[bin + 1])
            continue;
        gboolean is_lost = !isnan(side->lost[bin]);
        plot_add_point(plot, is_lost ? (PlotPoint){side->lost[bin], INFINITY,
                                                   .note = _("The result is infinite or NaN")}
                                     : (PlotPoint){side->bins[bin].x, side->bins[bin].error,
                                                   .note = _("Click to open it in Expression")});
    }
}

static Plot *new_plot(SweepView *self)
{
    const SweepResult *report = self->report;
    const SweepRange *range = &report->range;
    g_autofree char *title = g_strdup_printf(_("Worst error of %.200s, %s"),
                                             gtk_editable_get_text(GTK_EDITABLE(self->text)),
                                             row_title(report->focus.row));
    g_autofree char *valid = g_utf8_make_valid(title, -1);
    PlotScale across = !range->is_logarithmic      ? PLOT_LINEAR
                       : range->linear_within != 0 ? PLOT_SIGNED_LOG
                                                   : PLOT_LOG;
    PlotScale up = fmax(report->sides[0].worst.error, report->sides[1].worst.error) > LARGE_ERROR
                       ? PLOT_SIGNED_LOG
                       : PLOT_LINEAR;
    Plot *plot = plot_new(
        valid,
        (PlotAxis){report->variable, NULL, across, range->linear_within, range->from, range->to},
        (PlotAxis){_("Error"), "ULP", up, .linear_within = 1});
    add_side(plot, report, 0);
    add_side(plot, report, 1);
    return plot;
}

static void show_worst(SweepView *self, int which)
{
    const SweepSide *side = &self->report->sides[which];
    gtk_widget_set_visible(self->worst[which], !isnan(side->worst.error));
    g_autofree char *label = g_strdup_printf(
        side->lost_count ? _("%s’s worst finite: %s ULP at %s = %s")
                         : _("%s’s worst: %s ULP at %s = %s"),
        side_name(self->report, which), ULPS_TEXT(side->worst.error), self->report->variable,
        NUMBER_TEXT(self->report->range.format, side->worst.x));
    gtk_button_set_label(GTK_BUTTON(self->worst[which]), label);
    gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(self->worst[which]))),
                            PANGO_ELLIPSIZE_END);
}

static void on_done(gpointer owner, gpointer result, const GError *error)
{
    SweepView *self = owner;
    if (error) {
        precision_view_show_error(owner, _("Could Not Sweep"), error);
        return;
    }
    sweep_result_free(self->report);
    const SweepResult *report = self->report = result;
    g_autofree char *detail =
        g_strdup_printf("CPU, %s. %s, %s. %s", report->sides[0].summary, side_name(report, 1),
                        report->sides[1].summary, report->comparison ? report->comparison : "");
    gboolean is_poor =
        fmax(report->sides[0].worst.error, report->sides[1].worst.error) > LARGE_ERROR ||
        report->sides[0].lost_count || report->sides[1].lost_count;
    precision_view_show_verdict(owner,
                                is_poor             ? TONE_CAUTION
                                : !report->compared ? TONE_NEUTRAL
                                                    : TONE_ROUNDING,
                                report->sentence, detail);
    if (!report->sides[0].is_exhaustive && report->sides[0].seconds > 0 &&
        report->sides[0].tried < report->count)
        verdict_banner_set_action(precision_view_get_banner(owner), _("Try Every Input"),
                                  "sweep.exhaustive");
    (self->is_zoomed ? plot_view_refine : plot_view_set_plot)(self->plot, new_plot(self));
    show_worst(self, 0);
    show_worst(self, 1);
}

static guint chosen(GtkWidget *drop_down)
{
    return gtk_drop_down_get_selected(GTK_DROP_DOWN(drop_down));
}

static void sweep(SweepView *self, gboolean exhaustive)
{
    static const WorkerTask task = {run_job, on_done, job_free, (GDestroyNotify)sweep_result_free};
    PrecisionView *view = PRECISION_VIEW(self);
    g_autoptr(GError) error = NULL;
    g_autoptr(Expression) expression = parts_parse(self->text, self->variables, TRUE, &error);
    double ends[2] = {self->zoomed[0], self->zoomed[1]};
    for (int i = 0; i < 2 && !self->is_zoomed; i++)
        parts_set_faulty(self->ends[i],
                         !error &&
                             !sweep_parse_end(gtk_editable_get_text(GTK_EDITABLE(self->ends[i])),
                                              i ? INFINITY : -INFINITY, &ends[i], &error));
    if (error) {
        on_done(self, NULL, error);
        return;
    }
    EvalFocus focus = {chosen(self->row), BUILD_CPU + chosen(self->builds[0]),
                       BUILD_GPU + chosen(self->builds[1])};
    Job job = {{expression, focus, ends[0], ends[1], exhaustive},
               .device = lab_page_get_device_id(precision_view_get_page(view))};
    job.expression = g_steal_pointer(&expression);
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
    self->zoomed[0] = from;
    self->zoomed[1] = to;
    sweep(self, FALSE);
}

static void open_argument(SweepView *self, double x)
{
    EvalFocus focus = self->report->focus;
    const char *others = gtk_editable_get_text(GTK_EDITABLE(self->variables));
    g_autofree char *exact = sweep_exact_argument(x);
    g_autofree char *variables =
        g_strdup_printf("%s%s = %s%s%s", focus.row == ROW_C ? "float " : "", self->report->variable,
                        exact, *others ? "; " : "", others);
    precision_page_show(
        PRECISION_PAGE(precision_view_get_page(PRECISION_VIEW(self))), "expression",
        g_variant_new_parsed(
            "{'expression': <%s>, 'variables': <%s>, 'row': <%u>, 'cpu': <%u>, 'gpu': <%u>}",
            gtk_editable_get_text(GTK_EDITABLE(self->text)), variables, focus.row,
            focus.cpu - BUILD_CPU, focus.gpu - BUILD_GPU));
}

static void on_activated(SweepView *self, guint series, guint index)
{
    open_argument(self, plot_point(plot_view_get_plot(self->plot), series, index)->x);
}

static void on_worst(SweepView *self, GtkWidget *button)
{
    open_argument(self, self->report->sides[button == self->worst[1]].worst.x);
}

static void sweep_view_save(PrecisionView *view)
{
    plot_view_export(SWEEP_VIEW(view)->plot);
}

static void write_inputs(PrecisionView *view, GString *document)
{
    SweepView *self = SWEEP_VIEW(view);
    parts_write_expression(document, self->text, self->variables);
    markdown_item(document, _("Type"), parts_chosen_text(self->row));
    markdown_item(document, "CPU", parts_chosen_text(self->builds[0]));
    markdown_item(document, "GPU", parts_chosen_text(self->builds[1]));
}

static void write_evidence(PrecisionView *view, GString *document)
{
    SweepView *self = SWEEP_VIEW(view);
    const SweepRange *range = &self->report->range;
    markdown_item(document, _("From"), NUMBER_TEXT(range->format, range->from));
    markdown_item(document, _("To"), NUMBER_TEXT(range->format, range->to));
    for (int side = 0; side < 2; side++)
        if (gtk_widget_get_visible(self->worst[side]))
            markdown_item(document, NULL, gtk_button_get_label(GTK_BUTTON(self->worst[side])));
}

static void sweep_view_finalize(GObject *object)
{
    sweep_result_free(SWEEP_VIEW(object)->report);
    G_OBJECT_CLASS(sweep_view_parent_class)->finalize(object);
}

static void sweep_view_class_init(SweepViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = sweep_view_finalize;
    PRECISION_VIEW_CLASS(klass)->run = sweep_view_run;
    PRECISION_VIEW_CLASS(klass)->write_inputs = write_inputs;
    PRECISION_VIEW_CLASS(klass)->write_evidence = write_evidence;
    PRECISION_VIEW_CLASS(klass)->save = sweep_view_save;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "sweep.exhaustive", NULL,
                                    on_exhaustive);
}

static GtkWidget *new_controls(SweepView *self)
{
    const char *rows[ROW_COUNT + 1] = {NULL};
    for (EvalRow row = 0; row < ROW_COUNT; row++)
        rows[row] = row_title(row);
    self->text = parts_entry(_("Swept expression"), "x*x - 1",
                             _("An expression with one variable, such as sin(x)"), 0);
    self->variables = parts_entry(_("Other variables"), "", _("a = 0.1"), 24);
    self->ends[0] = parts_entry(_("From"), "0.5", _("least"), 10);
    self->ends[1] = parts_entry(_("To"), "2", _("largest"), 10);
    self->row = parts_name(gtk_drop_down_new_from_strings(rows), _("Type"), NULL);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->row), ROW_F32);
    self->builds[0] = parts_build_choice(BUILD_CPU);
    self->builds[1] = parts_build_choice(BUILD_GPU);
    return COLUMN(8, ROW(8, self->text, parts_label(_("with"), "dim-label"), self->variables),
                  ROW(8, parts_label(_("From"), "dim-label"), self->ends[0],
                      parts_label(_("to"), "dim-label"), self->ends[1],
                      parts_label(_("in"), "dim-label"), self->row,
                      g_object_new(GTK_TYPE_BOX, "hexpand", TRUE, NULL),
                      parts_label("CPU", "heading cpu"), self->builds[0],
                      parts_label("GPU", "heading gpu"), self->builds[1]));
}

static void sweep_view_init(SweepView *self)
{
    PrecisionView *view = PRECISION_VIEW(self);
    self->plot = plot_view_new(_("Error over the range"), "sweep");
    g_signal_connect_swapped(self->plot, "zoomed", G_CALLBACK(on_zoomed), self);
    g_signal_connect_swapped(self->plot, "activated", G_CALLBACK(on_activated), self);
    for (int i = 0; i < 2; i++) {
        self->worst[i] = g_object_new(GTK_TYPE_BUTTON, "hexpand", TRUE, "visible", FALSE,
                                      "tooltip-text", _("Open it in Expression"), NULL);
        g_signal_connect_swapped(self->worst[i], "clicked", G_CALLBACK(on_worst), self);
    }
    precision_view_lay_out(view, new_controls(self),
                           COLUMN(8, GTK_WIDGET(self->plot),
                                  parts_style(ROW(8, self->worst[0], self->worst[1]), "compact")));
    precision_view_add_input(view, "expression", self->text, "text");
    precision_view_add_input(view, "variables", self->variables, "text");
    precision_view_add_input(view, "from", self->ends[0], "text");
    precision_view_add_input(view, "to", self->ends[1], "text");
    precision_view_add_input(view, "row", self->row, "selected");
    precision_view_add_input(view, "cpu", self->builds[0], "selected");
    precision_view_add_input(view, "gpu", self->builds[1], "selected");
}
