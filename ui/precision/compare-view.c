/* Compares two pasted or opened outputs, and shows them aligned, with where and how far they
 * differ. */
#include "precision/compare-view.h"

#include "choice.h"
#include "config.h"
#include "grid/number-grid.h"
#include "plot/export.h"
#include "plot/plot-view.h"
#include "precision/compare/compare-report.h"
#include "precision/compare/outputs.h"
#include "precision/parts.h"

#include <glib/gi18n.h>

/* With more entries, a bar of one would vanish on a linear axis. */
#define MOST_FOR_LINEAR_BARS 200
/* A grid's titles and three rows. */
#define LEAST_GRID_HEIGHT 110

struct _CompareView {
    PrecisionView parent_instance;
    SourcePane *first, *second;
    GtkDropDown *type;
    GtkEntry *tolerance;
    VerdictBanner *banner;
    GtkWidget *evidence;
    GtkBox *first_column, *second_column, *map_column, *lower_row;
    GtkLabel *selected, *threshold;
    NumberGrid *grids[2], *map;
    PlotView *histogram;

    CompareInputs inputs;
    Comparison *comparison;
    gboolean opened_second; /* the last file went to that side */
    gboolean is_selecting;  /* one grid is following another */
};

G_DEFINE_FINAL_TYPE(CompareView, compare_view, PRECISION_TYPE_VIEW)

typedef struct {
    CompareInputs inputs;
    CompareOptions options;
} CompareJob;

static void job_free(gpointer job)
{
    compare_inputs_clear(&((CompareJob *)job)->inputs);
    g_free(job);
}

static gpointer run_job(gpointer data, Progress *progress, GError **error)
{
    const CompareJob *job = data;
    g_autofree char *first = number_input_name(&job->inputs.first, _("First"));
    g_autofree char *second = number_input_name(&job->inputs.second, _("Second"));
    return compare_inputs_run(&job->inputs, (const char *[]){first, second}, &job->options,
                              progress, error);
}

static void restyle(gpointer data, GridPlace place, GridCell *cell)
{
    const Comparison *comparison = data;
    cell->flagged =
        comparison->is_beyond[place.row * comparison->differences->columns + place.column];
}

static void on_selected(CompareView *self, GridView *view)
{
    const Comparison *comparison = self->comparison;
    if (self->is_selecting || !comparison || !view->has_selection)
        return;
    self->is_selecting = TRUE;
    GridView *other =
        number_grid_get_view(view == number_grid_get_view(self->map) ? self->grids[0] : self->map);
    grid_view_select(other, (gssize)view->cursor.row, (gssize)view->cursor.column, FALSE);
    self->is_selecting = FALSE;

    gsize index = view->cursor.row * comparison->differences->columns + view->cursor.column;
    g_autofree char *text = comparison_describe_entry(comparison, index);
    gtk_label_set_text(self->selected, text);
}

static Plot *new_histogram(const Comparison *comparison)
{
    g_autofree char *unit = g_strdup_printf("%s ULP", float_traits(comparison->format)->name);
    Plot *plot = plot_new(
        _("Sizes of the differences"),
        (PlotAxis){.title = _("Difference"), .unit = unit, .categories = compare_bucket_names},
        (PlotAxis){.title = _("Entries"),
                   .unit = NULL,
                   .scale = table_count(comparison->differences) > MOST_FOR_LINEAR_BARS
                                ? PLOT_LOG
                                : PLOT_LINEAR,
                   .is_count = TRUE});
    for (int beyond = 0; beyond < 2; beyond++) {
        plot_add_series(plot, beyond ? _("Beyond it") : _("Within the threshold"), PLOT_BARS,
                        beyond ? COLOR_BAD : COLOR_ACCENT);
        for (int bucket = 0; bucket < COMPARE_BUCKETS; bucket++)
            plot_add_point(
                plot, (PlotPoint){.x = bucket, .y = (double)comparison->histogram[beyond][bucket]});
    }
    return plot;
}

static void show_evidence(CompareView *self, Comparison *comparison)
{
    GridView *view = number_grid_get_view(self->grids[0]);
    /* The grids borrow the comparison, so they let go of it first. */
    for (int side = 0; side < 2; side++)
        number_grid_set_content(self->grids[side], NULL);
    g_clear_pointer(&self->comparison, comparison_free);
    grid_view_set_characters(view, 0);
    for (int side = 0; side < 2; side++)
        number_grid_set_content(self->grids[side],
                                &(GridContent){.table = comparison->pairing.tables[side],
                                               .other = comparison->pairing.tables[!side],
                                               .restyle = restyle,
                                               .data = comparison});
    number_grid_set_content(
        self->map, &(GridContent){.table = comparison->differences, .unit = _("of the scale")});
    grid_view_set_zoom(number_grid_get_view(self->map), 1);
    self->comparison = comparison;
    gsize columns = comparison->differences->columns;
    grid_view_select(view, (gssize)(comparison->worst / columns),
                     (gssize)(comparison->worst % columns), FALSE);
    on_selected(self, view);
    plot_view_set_plot(self->histogram, new_histogram(comparison));
    gtk_label_set_text(self->threshold, comparison->threshold);
    gtk_entry_set_placeholder_text(self->tolerance, NUMBER_DIGITS(3, comparison->tolerance));
}

static void on_done(gpointer self, gpointer result, const GError *error)
{
    Comparison *comparison = result;
    if (error) {
        precision_view_show_error(self, _("Could Not Compare"), error);
        return;
    }
    g_autofree char *detail = compare_detail(comparison);
    precision_view_show_verdict(self, tone_of_verdict(comparison->verdict), comparison->sentence,
                                detail);
    show_evidence(self, comparison);
}

static gboolean read_options(const CompareInputs *inputs, CompareOptions *options, GError **error)
{
    options->has_format = inputs->type.value != COMPARED_DETECT;
    if (options->has_format)
        options->format = (FloatFormat)inputs->type.value;
    options->has_tolerance = span_trim(span_of(inputs->tolerance)).length > 0;
    return !options->has_tolerance ||
           compare_parse_tolerance(inputs->tolerance, &options->tolerance, error);
}

static void compare_view_run(PrecisionView *view)
{
    static const WorkerTask task = {
        .run = run_job,
        .done = on_done,
        .free_job = job_free,
        .free_result = (GDestroyNotify)comparison_free,
    };
    CompareView *self = COMPARE_VIEW(view);
    CompareJob job = {0};
    g_autoptr(GError) error = NULL;
    parts_set_faulty(self->tolerance, !read_options(&self->inputs, &job.options, &error));
    if (error) {
        on_done(self, NULL, error);
    } else if (number_input_is_empty(&self->inputs.first) ||
               number_input_is_empty(&self->inputs.second)) {
        precision_view_show_prompt(view, _("Paste or open both outputs"));
    } else {
        compare_inputs_copy(&job.inputs, &self->inputs);
        precision_view_submit(view, &task, g_memdup2(&job, sizeof job));
    }
}

/* Files go to the two sides in turn. */
static SourcePane *next_source(CompareView *self)
{
    self->opened_second = number_input_has_file(&self->inputs.first) &&
                          (!number_input_has_file(&self->inputs.second) || !self->opened_second);
    return self->opened_second ? self->second : self->first;
}

static void compare_view_open(PrecisionView *view)
{
    source_pane_choose_file(next_source(COMPARE_VIEW(view)));
}

static void compare_view_open_file(PrecisionView *view, const char *path)
{
    source_pane_set_file(next_source(COMPARE_VIEW(view)), path);
}

static void compare_view_export_plot(PrecisionView *view)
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

static void compare_view_load(PrecisionView *view, const PrecisionInputs *from)
{
    compare_inputs_copy(&COMPARE_VIEW(view)->inputs, &from->compare);
}

static void compare_view_store(PrecisionView *view, PrecisionInputs *to)
{
    compare_inputs_copy(&to->compare, &COMPARE_VIEW(view)->inputs);
}

static Report *compare_view_make_report(PrecisionView *view)
{
    CompareView *self = COMPARE_VIEW(view);
    return compare_report_new(&self->inputs, self->comparison);
}

static void compare_view_add_inputs(PrecisionView *view, Report *report)
{
    compare_report_add_inputs(report, &COMPARE_VIEW(view)->inputs);
}

static void compare_view_finalize(GObject *object)
{
    compare_inputs_clear(&COMPARE_VIEW(object)->inputs);
    comparison_free(COMPARE_VIEW(object)->comparison);
    G_OBJECT_CLASS(compare_view_parent_class)->finalize(object);
}

static void compare_view_class_init(CompareViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = compare_view_finalize;
    PrecisionViewClass *view = PRECISION_VIEW_CLASS(klass);
    view->load = compare_view_load;
    view->store = compare_view_store;
    view->run = compare_view_run;
    view->make_report = compare_view_make_report;
    view->add_inputs = compare_view_add_inputs;
    view->open = compare_view_open;
    view->open_file = compare_view_open_file;
    view->export_plot = compare_view_export_plot;

    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_install_action(widget, "compare.export-map", NULL, on_export_map);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/precision/compare-view.ui");
    gtk_widget_class_bind_template_child(widget, CompareView, first);
    gtk_widget_class_bind_template_child(widget, CompareView, second);
    gtk_widget_class_bind_template_child(widget, CompareView, type);
    gtk_widget_class_bind_template_child(widget, CompareView, tolerance);
    gtk_widget_class_bind_template_child(widget, CompareView, banner);
    gtk_widget_class_bind_template_child(widget, CompareView, evidence);
    gtk_widget_class_bind_template_child(widget, CompareView, first_column);
    gtk_widget_class_bind_template_child(widget, CompareView, second_column);
    gtk_widget_class_bind_template_child(widget, CompareView, map_column);
    gtk_widget_class_bind_template_child(widget, CompareView, lower_row);
    gtk_widget_class_bind_template_child(widget, CompareView, selected);
    gtk_widget_class_bind_template_child(widget, CompareView, threshold);
}

/* With a `leader` it scrolls and selects together with that grid. */
static NumberGrid *add_grid(CompareView *self, GtkBox *column, NumberGrid *leader, const char *name)
{
    NumberGrid *grid = number_grid_new(leader ? number_grid_get_view(leader) : NULL, name);
    GtkWidget *frame = number_grid_frame(grid);
    gtk_widget_set_size_request(frame, -1, LEAST_GRID_HEIGHT);
    gtk_box_append(column, frame);
    if (!leader)
        g_signal_connect_object(number_grid_get_view(grid), "selected", G_CALLBACK(on_selected),
                                self, G_CONNECT_SWAPPED);
    return grid;
}

static void compare_view_init(CompareView *self)
{
    static const ComparedType types[] = {COMPARED_DETECT, COMPARED_F32, COMPARED_F64, COMPARED_F16,
                                         COMPARED_BF16};
    gtk_widget_init_template(GTK_WIDGET(self));
    parts_make_prose(self->selected);
    parts_make_prose(self->threshold);
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        choice_add(self->type, compared_type_title(types[i]), (int)types[i]);
    self->grids[0] = add_grid(self, self->first_column, NULL, _("First, aligned"));
    self->grids[1] = add_grid(self, self->second_column, self->grids[0], _("Second, aligned"));
    self->map = add_grid(self, self->map_column, NULL, _("Heat map of the differences"));
    self->histogram = plot_view_new(_("Histogram of the differences"), "histogram");
    gtk_box_append(self->lower_row, GTK_WIDGET(self->histogram));

    PrecisionView *view = PRECISION_VIEW(self);
    precision_view_bind_numbers(view, self->first, &self->inputs.first);
    precision_view_bind_numbers(view, self->second, &self->inputs.second);
    precision_view_bind_choice(view, self->type, &self->inputs.type.value);
    precision_view_bind_text(view, self->tolerance, &self->inputs.tolerance);
    precision_view_set_up(view, self->banner, self->evidence);
}
