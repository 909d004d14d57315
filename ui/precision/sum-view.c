#include "precision/sum-view.h"

#include "base/markdown.h"
#include "base/text.h"
#include "plot/plot-view.h"
#include "precision/label-table.h"
#include "precision/parts.h"
#include "precision/source-pane.h"
#include "precision/sum/sum.h"

#include <glib/gi18n.h>

#define SOURCE_GIVEN PATTERN_COUNT

struct _SumView {
    PrecisionView parent_instance;
    GtkWidget *source, *count, *counting, *exact, *description;
    SourcePane *numbers;
    LabelTable *results;
    PlotView *plot;
    SumResult *report;
    SumMethodId method; /* the one that is described */
};

G_DEFINE_FINAL_TYPE(SumView, sum_view, PRECISION_TYPE_VIEW)

enum { COLUMN_METHOD, COLUMN_CPU, COLUMN_GPU = 4 };
static const LabelColumn columns[] = {
    {N_("Method"), 15},
    {"CPU", 15, FALSE, 0, "monospace"},
    {N_("ULP"), 8, FALSE, 1, "monospace"},
    {NULL, 1},
    {"GPU", 15, FALSE, 0, "monospace"},
    {N_("ULP"), 8, FALSE, 1, "monospace"},
    {0},
};

typedef struct {
    SumRequest request;
    Source given;
    const char *device;
} Job;

static void job_free(gpointer job)
{
    pane_source_clear(&((Job *)job)->given);
    g_free(job);
}

static gpointer run_job(gpointer data, Progress *progress, GError **error)
{
    Job *job = data;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Table) table = NULL;
    if (job->given.name) {
        progress_phase(progress, _("Reading"), 0, 1);
        g_autoptr(GBytes) bytes = source_read(&job->given, progress, error);
        if (!bytes || !(table = sum_read(bytes, job->given.name, notes, progress, error)))
            return NULL;
        job->request.source = (SumSource){table, .count = table_count(table)};
    }
    const Device *device = device_find(job->device, error);
    SumResult *report = device ? sum_run(&job->request, device, progress, error) : NULL;
    if (report)
        g_ptr_array_extend_and_steal(report->notes, g_steal_pointer(&notes));
    return report;
}

static void add_side(Plot *plot, const char *name, Color color, const SumOutcome *outcomes)
{
    plot_add_series(plot, name, PLOT_POINTS, color);
    for (SumMethodId id = 0; id < SUM_METHOD_COUNT; id++) {
        const SumOutcome *outcome = &outcomes[id];
        for (guint run = 0; run < outcome->runs; run++) {
            g_autofree char *note = g_strdup_printf(_("%s gives %s"), _(sum_methods[id].title),
                                                    outcome->readings[run].text);
            if (run == outcome->worst || outcome->distinct > 1)
                plot_add_point(plot,
                               (PlotPoint){outcome->median_seconds, outcome->readings[run].error,
                                           run == outcome->worst ? _(sum_methods[id].title) : NULL,
                                           note});
        }
    }
}

static void show_outcome(SumView *self, SumMethodId id, guint column, const SumOutcome *outcome)
{
    label_table_take(self->results, id, column,
                     outcome->runs ? parts_mark_value(sum_worst(outcome)) : g_strdup("–"));
    label_table_set(self->results, id, column + 1,
                    outcome->runs ? ULPS_TEXT(sum_worst(outcome)->error) : "");
}

static void describe_outcome(GString *text, const char *side, const SumOutcome *outcome)
{
    if (!outcome->runs)
        return;
    g_autofree char *time = text_duration(outcome->median_seconds);
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("%s: %s (%s) in %s"), side, sum_worst(outcome)->text,
                           sum_worst(outcome)->bits, time);
    if (outcome->distinct > 1)
        g_string_append_printf(text, _(", the worst of %u different totals"), outcome->distinct);
}

static void describe_method(SumView *self, guint id)
{
    self->method = id;
    if (!self->report)
        return;
    g_autoptr(GString) text = g_string_new(_(sum_methods[id].description));
    describe_outcome(g_string_append_c(text, '.'), "CPU", &self->report->cpu[id]);
    describe_outcome(text, device_side_name(self->report->device), &self->report->gpu[id]);
    g_autofree char *markup =
        g_markup_printf_escaped("<b>%s</b>  %s", _(sum_methods[id].title), text->str);
    gtk_label_set_markup(GTK_LABEL(self->description), markup);
}

static const char *timed_name(const Device *device)
{
    return device->kind == DEVICE_GPU ? device->name : _("Emulated GPU (not a GPU’s times)");
}

static void show_results(SumView *self, const SumResult *report)
{
    g_autofree char *count = text_count(report->count);
    g_autofree char *title = g_strdup_printf(
        ngettext("Exact sum of %s float", "Exact sum of %s floats", report->count), count);
    g_autofree char *exact =
        g_markup_printf_escaped("<b>%s</b>  <tt>%s</tt>", title, report->exact);
    gtk_label_set_markup(GTK_LABEL(self->exact), exact);
    label_table_set_title(self->results, COLUMN_GPU, device_side_name(report->device));

    for (SumMethodId id = 0; id < SUM_METHOD_COUNT; id++) {
        show_outcome(self, id, COLUMN_CPU, &report->cpu[id]);
        show_outcome(self, id, COLUMN_GPU, &report->gpu[id]);
    }
    Plot *plot =
        plot_new(_("Error against cost"), (PlotAxis){_("Time of the sum alone"), "s", PLOT_LOG},
                 (PlotAxis){_("Error"), "ULP", PLOT_SIGNED_LOG, .linear_within = 1});
    add_side(plot, "CPU", COLOR_CPU, report->cpu);
    add_side(plot, timed_name(report->device), COLOR_GPU, report->gpu);
    plot_view_set_plot(self->plot, plot);
}

static void on_done(gpointer self, gpointer result, const GError *error)
{
    SumResult *report = result;
    if (error) {
        precision_view_show_error(self, _("Could Not Sum"), error);
        return;
    }
    g_autoptr(GString) detail = g_string_new(NULL);
    for (guint i = 0; i < report->notes->len; i++)
        g_string_append_printf(detail, "%s ", (char *)report->notes->pdata[i]);
    gboolean is_poor = report->verdict != VERDICT_WRONG &&
                       !(sum_worst(&report->cpu[SUM_SERIAL])->error < POOR_ULPS);
    precision_view_show_verdict(self, is_poor ? TONE_CAUTION : tone_of_verdict(report->verdict),
                                report->sentence, detail->str);
    sum_result_free(SUM_VIEW(self)->report);
    SUM_VIEW(self)->report = report;
    show_results(self, report);
    describe_method(self, SUM_VIEW(self)->method);
}

static void sum_view_run(PrecisionView *view)
{
    static const WorkerTask task = {run_job, on_done, job_free, (GDestroyNotify)sum_result_free};
    SumView *self = SUM_VIEW(view);
    guint source = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->source));
    gtk_widget_set_visible(self->counting, source != SOURCE_GIVEN);
    gtk_widget_set_visible(GTK_WIDGET(self->numbers), source == SOURCE_GIVEN);
    Job job = {{{.pattern = source, .seed = 1}},
               .device = lab_page_get_device_id(precision_view_get_page(view))};
    g_autoptr(GError) error = NULL;
    if (source == SOURCE_GIVEN)
        job.given = source_pane_get(self->numbers);
    else
        sum_count_parse(gtk_editable_get_text(GTK_EDITABLE(self->count)), &job.request.source.count,
                        &error);
    parts_set_faulty(self->count, error != NULL);
    if (error)
        on_done(self, NULL, error);
    else
        precision_view_submit(view, &task, g_memdup2(&job, sizeof job));
}

static SourcePane *show_numbers(PrecisionView *view)
{
    gtk_drop_down_set_selected(GTK_DROP_DOWN(SUM_VIEW(view)->source), SOURCE_GIVEN);
    return SUM_VIEW(view)->numbers;
}

static void sum_view_open(PrecisionView *view)
{
    source_pane_choose_file(show_numbers(view));
}

static void sum_view_open_file(PrecisionView *view, const char *path)
{
    source_pane_set_file(show_numbers(view), path);
}

static void sum_view_save(PrecisionView *view)
{
    plot_view_export(SUM_VIEW(view)->plot);
}

static void write_inputs(PrecisionView *view, GString *document)
{
    SumView *self = SUM_VIEW(view);
    if (gtk_widget_get_visible(GTK_WIDGET(self->numbers))) {
        source_pane_write(self->numbers, document);
        return;
    }
    markdown_item(document, _("Numbers"), parts_chosen_text(self->source));
    markdown_item(document, _("How many"), gtk_editable_get_text(GTK_EDITABLE(self->count)));
}

static char *time_of(const SumOutcome *outcome)
{
    return outcome->runs ? text_duration(outcome->median_seconds) : g_strdup("–");
}

static void write_evidence(PrecisionView *view, GString *document)
{
    const SumResult *report = SUM_VIEW(view)->report;
    markdown_item(document, _("Exact value"), report->exact);
    label_table_write(SUM_VIEW(view)->results, document, NULL);

    markdown_heading(document, 4, _("Time of the sum alone"));
    markdown_table_row(
        document, (const char *[]){_("Method"), "CPU", timed_name(report->device), NULL}, TRUE);
    for (SumMethodId id = 0; id < SUM_METHOD_COUNT; id++) {
        g_autofree char *cpu = time_of(&report->cpu[id]), *gpu = time_of(&report->gpu[id]);
        markdown_table_row(document, (const char *[]){_(sum_methods[id].title), cpu, gpu, NULL},
                           FALSE);
    }
}

static void sum_view_finalize(GObject *object)
{
    sum_result_free(SUM_VIEW(object)->report);
    G_OBJECT_CLASS(sum_view_parent_class)->finalize(object);
}

static void sum_view_class_init(SumViewClass *klass)
{
    PrecisionViewClass *view = PRECISION_VIEW_CLASS(klass);
    view->run = sum_view_run;
    view->write_inputs = write_inputs;
    view->write_evidence = write_evidence;
    view->open = sum_view_open;
    view->open_file = sum_view_open_file;
    view->save = sum_view_save;
    G_OBJECT_CLASS(klass)->finalize = sum_view_finalize;
}

static void sum_view_init(SumView *self)
{
    PrecisionView *view = PRECISION_VIEW(self);
    const char *sources[PATTERN_COUNT + 2] = {[SOURCE_GIVEN] = _("Typed, or from a file")};
    for (SumPattern pattern = 0; pattern < PATTERN_COUNT; pattern++)
        sources[pattern] = sum_pattern_title(pattern);
    self->source = parts_name(gtk_drop_down_new_from_strings(sources), _("Numbers to sum"), NULL);
    self->count = parts_entry(_("Count"), "1000000", "1e9", 13);
    self->counting = ROW(8, parts_label(_("How many"), "dim-label"), self->count);
    self->numbers = source_pane_new(view, "numbers", "file", _("Numbers"), "1e8\n1\n-1e8\n0.1",
                                    _("Type or paste numbers, or drop a file"));
    GtkWidget *choosing =
        ROW(8, parts_label(_("Numbers"), "dim-label"), self->source, self->counting);
    gtk_widget_set_valign(choosing, GTK_ALIGN_START);

    self->results = label_table_new(_("Sums"), columns, FALSE);
    label_table_resize(self->results, SUM_METHOD_COUNT);
    for (SumMethodId id = 0; id < SUM_METHOD_COUNT; id++)
        label_table_set(self->results, id, COLUMN_METHOD, _(sum_methods[id].title));
    g_signal_connect_swapped(self->results, "chosen", G_CALLBACK(describe_method), self);
    self->exact = parts_paragraph("exact");
    self->description = parts_paragraph("padded method");
    g_object_set(self->exact, "max-width-chars", 1, NULL);
    g_object_set(self->description, "max-width-chars", 1, NULL);
    label_table_select(self->results, SUM_EXACT);
    describe_method(self, SUM_EXACT);
    GtkWidget *table = parts_style(
        parts_scroller(COLUMN(0, self->exact, GTK_WIDGET(self->results), self->description)),
        "pane");
    g_object_set(table, "hexpand", FALSE, "propagate-natural-width", TRUE, NULL);
    self->plot = plot_view_new(_("Error against cost"), "sum");

    precision_view_lay_out(view, ROW(8, choosing, GTK_WIDGET(self->numbers)),
                           ROW(8, table, GTK_WIDGET(self->plot)));

    precision_view_add_input(view, "source", self->source, "selected");
    precision_view_add_input(view, "count", self->count, "text");
}
