#include "precision/compare-view.h"

#include "base/markdown.h"
#include "grid/number-grid.h"
#include "plot/export.h"
#include "plot/plot-view.h"
#include "precision/compare/compare.h"
#include "precision/parts.h"
#include "precision/source-pane.h"

#include <glib/gi18n.h>

struct _CompareView {
    PrecisionView parent_instance;
    SourcePane *sources[2];
    GtkWidget *type, *tolerance, *threshold, *entry;
    NumberGrid *grids[2], *map;
    PlotView *histogram;
    CompareReport *report;
    int next_side; /* the one that Open fills */
    gboolean is_selecting;
};

G_DEFINE_FINAL_TYPE(CompareView, compare_view, PRECISION_TYPE_VIEW)

/* The drop-down's rows after the first. */
static const FloatFormat formats[] = {FLOAT_F32, FLOAT_F64, FLOAT_F16, FLOAT_BF16};

typedef struct {
    CompareRequest request;
    Source sources[2];
} Job;

static void job_free(gpointer data)
{
    Job *job = data;
    for (int side = 0; side < 2; side++) {
        pane_source_clear(&job->sources[side]);
        g_clear_pointer(&job->request.content[side], g_bytes_unref);
    }
    g_free(job);
}

static gpointer run_job(gpointer data, Progress *progress, GError **error)
{
    Job *job = data;
    for (int side = 0; side < 2; side++) {
        job->request.names[side] = job->sources[side].name;
        if (!(job->request.content[side] = source_read(&job->sources[side], progress, error)))
            return NULL;
    }
    return compare_run(&job->request, progress, error);
}

static void restyle(gpointer data, GridPlace place, GridCell *cell)
{
    const CompareReport *report = data;
    cell->flagged = report->is_beyond[place.row * report->differences->columns + place.column];
}

static void on_selected(CompareView *self, GridView *view)
{
    const CompareReport *report = self->report;
    if (self->is_selecting || !report || !view->has_selection)
        return;
    self->is_selecting = TRUE;
    GridView *other =
        number_grid_get_view(view == number_grid_get_view(self->map) ? self->grids[0] : self->map);
    grid_view_select(other, (gssize)view->cursor.row, (gssize)view->cursor.column, FALSE);
    self->is_selecting = FALSE;

    gsize index = view->cursor.row * report->differences->columns + view->cursor.column;
    g_autofree char *place = compare_place(report, index);
    double part = table_at(report->differences, index);
    g_autofree char *text = g_strdup_printf(
        part == 0 ? _("At %s they are the same.")
        : report->is_beyond[index]
            ? _("At %s they differ by %s of the scale, which is beyond the threshold.")
            : _("At %s they differ by %s of the scale."),
        place, NUMBER_DIGITS(2, part));
    gtk_label_set_text(GTK_LABEL(self->entry), text);
}

static Plot *new_histogram(const CompareReport *report)
{
    g_autofree char *unit = g_strdup_printf("%s ULP", float_traits(report->format)->name);
    Plot *plot =
        plot_new(_("Sizes of the differences"),
                 (PlotAxis){_("Difference"), unit, .categories = compare_bucket_names},
                 (PlotAxis){_("Entries"), NULL,
                            table_count(report->differences) > 200 ? PLOT_LOG : PLOT_LINEAR,
                            .is_count = TRUE});
    for (int beyond = 0; beyond < 2; beyond++) {
        plot_add_series(plot, beyond ? _("Beyond it") : _("Within the threshold"), PLOT_BARS,
                        beyond ? COLOR_BAD : COLOR_ACCENT);
        for (int bucket = 0; bucket < COMPARE_BUCKETS; bucket++)
            plot_add_point(plot, (PlotPoint){bucket, (double)report->histogram[beyond][bucket]});
    }
    return plot;
}

static void show_evidence(CompareView *self, CompareReport *report)
{
    GridView *view = number_grid_get_view(self->grids[0]);
    for (int side = 0; side < 2; side++)
        number_grid_set_content(self->grids[side], NULL);
    g_clear_pointer(&self->report, compare_report_free);
    grid_view_set_characters(view, 0);
    for (int side = 0; side < 2; side++)
        number_grid_set_content(self->grids[side],
                                &(GridContent){report->pairing.tables[side],
                                               report->pairing.tables[!side], .restyle = restyle,
                                               .data = report});
    number_grid_set_content(self->map,
                            &(GridContent){report->differences, .unit = _("of the scale")});
    grid_view_set_zoom(number_grid_get_view(self->map), 1);
    self->report = report;
    gsize columns = report->differences->columns;
    grid_view_select(view, (gssize)(report->worst / columns), (gssize)(report->worst % columns),
                     FALSE);
    on_selected(self, view);
    plot_view_set_plot(self->histogram, new_histogram(report));
    gtk_label_set_text(GTK_LABEL(self->threshold), report->threshold);
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->tolerance), NUMBER_DIGITS(3, report->tolerance));
}

static void on_done(gpointer self, gpointer result, const GError *error)
{
    CompareReport *report = result;
    if (error) {
        precision_view_show_error(self, _("Could Not Compare"), error);
        return;
    }
    g_autoptr(GString) detail = g_string_new(NULL);
    for (guint i = 0; i < report->structures->len; i++)
        g_string_append_printf(detail, "%s ", g_array_index(report->structures, Structure, i).text);
    g_string_append(detail, report->explanation ? report->explanation : "");
    for (guint i = 0; i < report->notes->len; i++)
        g_string_append_printf(detail, " %s", (char *)report->notes->pdata[i]);
    precision_view_show_verdict(self, tone_of_verdict(report->verdict), report->sentence,
                                g_strstrip(detail->str));
    show_evidence(self, report);
}

static void compare_view_run(PrecisionView *view)
{
    static const WorkerTask task = {run_job, on_done, job_free,
                                    (GDestroyNotify)compare_report_free};
    CompareView *self = COMPARE_VIEW(view);
    guint type = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->type));
    const char *tolerance = gtk_editable_get_text(GTK_EDITABLE(self->tolerance));
    Job job = {{.has_format = type > 0,
                .format = formats[type ? type - 1 : 0],
                .has_tolerance = span_trim(span_of(tolerance)).length > 0}};
    g_autoptr(GError) error = NULL;
    parts_set_faulty(self->tolerance,
                     job.request.has_tolerance &&
                         !compare_parse_tolerance(tolerance, &job.request.tolerance, &error));
    if (error) {
        on_done(self, NULL, error);
    } else if (source_pane_is_empty(self->sources[0]) || source_pane_is_empty(self->sources[1])) {
        precision_view_show_prompt(view, _("Paste or open both outputs"));
    } else {
        job.sources[0] = source_pane_get(self->sources[0]);
        job.sources[1] = source_pane_get(self->sources[1]);
        precision_view_submit(view, &task, g_memdup2(&job, sizeof job));
    }
}

/* Files go to the two sides in turn. */
static SourcePane *next_source(CompareView *self)
{
    gboolean has_first = source_pane_has_file(self->sources[0]);
    self->next_side =
        has_first && (!source_pane_has_file(self->sources[1]) || self->next_side == 0);
    return self->sources[self->next_side];
}

static void compare_view_open(PrecisionView *view)
{
    source_pane_choose_file(next_source(COMPARE_VIEW(view)));
}

static void compare_view_open_file(PrecisionView *view, const char *path)
{
    source_pane_set_file(next_source(COMPARE_VIEW(view)), path);
}

static void compare_view_save(PrecisionView *view)
{
    plot_view_export(COMPARE_VIEW(view)->histogram);
}

static void draw_map(GtkWidget *map, cairo_t *cr, int width, int height)
{
    double scale = fmin((double)width / gtk_widget_get_width(map),
                        (double)height / gtk_widget_get_height(map));
    cairo_translate(cr, (width - scale * gtk_widget_get_width(map)) / 2, 0);
    cairo_scale(cr, scale, scale);
    number_grid_draw(NUMBER_GRID(map), cr);
}

static void on_export_map(GtkWidget *self, const char *action, GVariant *parameter)
{
    export_view(GTK_WIDGET(COMPARE_VIEW(self)->map), "differences", draw_map);
}

static void write_inputs(PrecisionView *view, GString *document)
{
    CompareView *self = COMPARE_VIEW(view);
    markdown_item(document, _("Type"), parts_chosen_text(self->type));
    markdown_item(document, _("Tolerance"), gtk_editable_get_text(GTK_EDITABLE(self->tolerance)));
    for (int side = 0; side < 2; side++)
        source_pane_write(self->sources[side], document);
}

static void write_evidence(PrecisionView *view, GString *document)
{
    CompareView *self = COMPARE_VIEW(view);
    markdown_item(document, NULL, gtk_label_get_text(GTK_LABEL(self->entry)));
    markdown_item(document, NULL, self->report->threshold);
}

static void compare_view_finalize(GObject *object)
{
    compare_report_free(COMPARE_VIEW(object)->report);
    G_OBJECT_CLASS(compare_view_parent_class)->finalize(object);
}

static void compare_view_class_init(CompareViewClass *klass)
{
    PrecisionViewClass *view = PRECISION_VIEW_CLASS(klass);
    view->run = compare_view_run;
    view->write_inputs = write_inputs;
    view->write_evidence = write_evidence;
    view->open = compare_view_open;
    view->open_file = compare_view_open_file;
    view->save = compare_view_save;
    G_OBJECT_CLASS(klass)->finalize = compare_view_finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "compare.export-map", NULL,
                                    on_export_map);
}

static GtkWidget *titled(NumberGrid *grid, const char *title, const char *classes,
                         GtkWidget *button)
{
    GtkWidget *heading = parts_style(ROW(0, parts_label(title, classes), button), "grid-title");
    GtkWidget *frame = number_grid_frame(grid);
    g_object_set(frame, "hexpand", TRUE, "vexpand", TRUE, "height-request", 110, NULL);
    return COLUMN(2, heading, frame);
}

static GtkWidget *new_evidence(CompareView *self)
{
    self->grids[0] = number_grid_new(NULL, _("First, aligned"));
    self->grids[1] = number_grid_new(number_grid_get_view(self->grids[0]), _("Second, aligned"));
    self->map = number_grid_new(NULL, _("Heat map of the differences"));
    g_signal_connect_object(number_grid_get_view(self->grids[0]), "selected",
                            G_CALLBACK(on_selected), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(number_grid_get_view(self->map), "selected", G_CALLBACK(on_selected),
                            self, G_CONNECT_SWAPPED);
    self->histogram = plot_view_new(_("Histogram of the differences"), "histogram");
    self->entry = parts_paragraph("notes");
    self->threshold = parts_paragraph("notes dim-label");

    GtkWidget *export =
        parts_name(parts_style(parts_button(_("Export…"), "compare.export-map"), "flat caption"),
                   _("Export the Heat Map"), NULL);
    g_object_set(export, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);
    GtkWidget *grids = ROW(8, titled(self->grids[0], _("First"), "heading cpu", NULL),
                           titled(self->grids[1], _("Second"), "heading gpu", NULL),
                           titled(self->map, _("Where they differ"), "heading", export));
    gtk_box_set_homogeneous(GTK_BOX(grids), TRUE);
    gtk_widget_set_size_request(grids, -1, 138);

    const char *types[] = {_("Detect"), "float", "double", "f16", "bf16", NULL};
    self->type = parts_name(gtk_drop_down_new_from_strings(types), _("Computed in"),
                            _("The type that the programs compute in"));
    self->tolerance =
        parts_name(parts_entry("", "", "", 9), _("Tolerance"),
                   _("The part of the data’s scale that counts as rounding, such as 1e-4"));
    GtkWidget *settings = COLUMN(8, self->entry,
                                 ROW(8, parts_label(_("Type"), "dim-label"), self->type,
                                     parts_label(_("Tolerance"), "dim-label"), self->tolerance),
                                 self->threshold);
    GtkWidget *lower = ROW(8, settings, GTK_WIDGET(self->histogram));
    gtk_box_set_homogeneous(GTK_BOX(lower), TRUE);
    g_object_set(self->entry, "max-width-chars", 1, NULL);
    g_object_set(self->threshold, "max-width-chars", 1, NULL);
    return parts_scroller(COLUMN(8, grids, lower));
}

static void compare_view_init(CompareView *self)
{
    PrecisionView *view = PRECISION_VIEW(self);
    const char *hint = _("Paste a matrix or a program’s output, or drop a file");
    self->sources[0] =
        source_pane_new(view, "first", "first-file", _("First"),
                        text_from_resource("data/examples/precision/table-cpu.txt"), hint);
    self->sources[1] =
        source_pane_new(view, "second", "second-file", _("Second"),
                        text_from_resource("data/examples/precision/table-gpu.txt"), hint);
    GtkWidget *sources = ROW(8, GTK_WIDGET(self->sources[0]), GTK_WIDGET(self->sources[1]));
    gtk_box_set_homogeneous(GTK_BOX(sources), TRUE);
    precision_view_lay_out(view, sources, new_evidence(self));
    precision_view_add_input(view, "type", self->type, "selected");
    precision_view_add_input(view, "tolerance", self->tolerance, "text");
}
