#include "precision/expression-view.h"

#include "base/markdown.h"
#include "precision/bit-inspector.h"
#include "precision/expression/operation.h"
#include "precision/label-table.h"
#include "precision/parts.h"

#include <glib/gi18n.h>

struct _ExpressionView {
    PrecisionView parent_instance;
    GtkWidget *text, *variables, *builds[2], *gpu_name, *exact, *notes, *remedies, *details;
    LabelTable *results, *steps;
    BitInspector *inspector;
    EvalRow row; /* the one that the user chose, or ROW_COUNT */
    EvalResult *report;
};

G_DEFINE_FINAL_TYPE(ExpressionView, expression_view, PRECISION_TYPE_VIEW)

enum { RESULT_TYPE, RESULT_CPU, RESULT_SAME = 4, RESULT_GPU };
static const LabelColumn result_columns[] = {
    {N_("Format"), 12},
    {NULL, 20, TRUE, 0, "monospace"},
    {N_("Bits"), 17, FALSE, 1, "monospace dim-label"},
    {N_("ULP"), 8, FALSE, 1, "monospace"},
    {NULL, 3, FALSE, 0.5F, "heading"},
    {NULL, 20, TRUE, 0, "monospace"},
    {N_("Bits"), 17, FALSE, 1, "monospace dim-label"},
    {N_("ULP"), 8, FALSE, 1, "monospace"},
    {0},
};

enum { STEP_LABEL, STEP_CPU, STEP_CPU_ERROR, STEP_SAME, STEP_GPU, STEP_GPU_ERROR };
static const LabelColumn step_columns[] = {
    {N_("Step"), 10, TRUE, 0, "monospace"},
    {"CPU", 10, TRUE, 0, "monospace"},
    {N_("ULP"), 8, FALSE, 1, "monospace"},
    {NULL, 3, FALSE, 0.5F, "heading"},
    {"GPU", 10, TRUE, 0, "monospace"},
    {N_("ULP"), 8, FALSE, 1, "monospace"},
    {0},
};

typedef struct {
    Expression *expression;
    EvalFocus focus;
    gboolean find_remedies;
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
    return device
               ? eval_run(job->expression, job->focus, job->find_remedies, device, progress, error)
               : NULL;
}

static const char *error_text(const NumberReading *reading, char buffer[24])
{
    return type_is_whole(reading->type) ? "" : ulps_format(buffer, reading->error);
}

static void show_outcome(ExpressionView *self, EvalRow row, guint column,
                         const EvalOutcome *outcome, const EvalOutcome *other)
{
    const NumberReading *reading = &outcome->reading;
    label_table_take(self->results, row, column,
                     outcome->missing
                         ? g_markup_printf_escaped(
                               "<span face='sans' alpha='60%%'><i>%s</i></span>", outcome->missing)
                         : parts_mark_value(reading));
    label_table_take(self->results, row, column + 1,
                     parts_mark_bits(reading->bits, other->missing ? NULL : other->reading.bits));
    label_table_set(self->results, row, column + 2,
                    outcome->missing ? "" : error_text(reading, (char[24]){0}));
}

static void show_results(ExpressionView *self)
{
    const EvalResult *report = self->report;
    for (EvalRow row = 0; row < ROW_COUNT; row++) {
        const EvalOutcome *cpu = &report->outcomes[row][report->focus.cpu];
        const EvalOutcome *gpu = &report->outcomes[row][report->focus.gpu];
        g_autofree char *title =
            row == ROW_C && !cpu->missing
                ? g_strdup_printf("%s: %s", row_title(row), type_name(cpu->reading.type))
                : g_strdup(row_title(row));
        label_table_set(self->results, row, RESULT_TYPE, title);
        show_outcome(self, row, RESULT_CPU, cpu, gpu);
        show_outcome(self, row, RESULT_GPU, gpu, cpu);
        label_table_set(self->results, row, RESULT_SAME,
                        cpu->missing || gpu->missing                      ? ""
                        : slot_same(cpu->reading.slot, gpu->reading.slot) ? "="
                                                                          : "≠");
    }
    label_table_select(self->results, (int)report->focus.row);
    gtk_label_set_text(GTK_LABEL(self->gpu_name), device_side_name(report->device));
    g_autofree char *exact =
        g_markup_printf_escaped("<b>%s</b>  <tt>%s</tt>  %s", _("Exact value"), report->exact,
                                report->exact_note ? report->exact_note : "");
    gtk_label_set_markup(GTK_LABEL(self->exact), exact);
}

static void inspect_step(ExpressionView *self, guint index)
{
    const EvalStep *step = &g_array_index(self->report->steps, EvalStep, index);
    ValueType type = step->cpu.type;
    FloatFormat format = type == TYPE_PAIR     ? FLOAT_F32
                         : type_is_whole(type) ? FLOAT_F64
                                               : (FloatFormat)type;
    g_autofree char *title =
        /* Translators: a result that is a pair of floats: "x + 1, its high float". */
        g_strdup_printf(type == TYPE_PAIR ? _("%s, its high %s") : _("%s as %s"), step->label,
                        type_name((ValueType)format));
    bit_inspector_show(self->inspector, title, format,
                       ldexp(step->cpu.slot.high, step->cpu.slot.scale),
                       step->has_gpu ? &step->gpu.slot.high : NULL);
}

static void show_steps(ExpressionView *self)
{
    const EvalResult *report = self->report;
    label_table_resize(self->steps, report->steps->len);
    label_table_set_title(self->steps, STEP_GPU, device_side_name(report->device));
    for (guint i = 0; i < report->steps->len; i++) {
        const EvalStep *step = &g_array_index(report->steps, EvalStep, i);
        gboolean parts = (int)i == report->first_part;
        label_table_set(self->steps, i, STEP_LABEL, step->label);
        label_table_take(self->steps, i, STEP_CPU, parts_mark_value(&step->cpu));
        label_table_set(self->steps, i, STEP_CPU_ERROR, error_text(&step->cpu, (char[24]){0}));
        label_table_set(self->steps, i, STEP_SAME,
                        !step->has_gpu                              ? ""
                        : parts                                     ? "▸≠"
                        : slot_same(step->cpu.slot, step->gpu.slot) ? "="
                                                                    : "≠");
        label_table_take(self->steps, i, STEP_GPU,
                         step->has_gpu ? parts_mark_value(&step->gpu) : g_strdup("–"));
        label_table_set(self->steps, i, STEP_GPU_ERROR,
                        step->has_gpu ? error_text(&step->gpu, (char[24]){0}) : "");
        g_autofree char *tip = g_strdup_printf(
            parts ? _("The sides part here. Exact value: %s") : _("Exact value: %s"), step->exact);
        GtkWidget *row = label_table_get_row(self->steps, i);
        gtk_widget_set_tooltip_text(row, tip);
        gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                       tip, -1);
        (parts ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(row, "parting");
    }
    guint shown = report->first_part >= 0 ? (guint)report->first_part : report->steps->len - 1;
    label_table_select(self->steps, (int)shown);
    inspect_step(self, shown);
}

static GtkWidget *new_remedy(const EvalRemedy *remedy, guint index)
{
    g_autofree char *gives = g_strdup_printf(_("Both give %s."), remedy->result.text);
    g_autofree char *markup = g_markup_printf_escaped("%s %s  <tt>%s</tt>", remedy->advice, gives,
                                                      remedy->expression ? remedy->expression : "");
    GtkWidget *text = parts_paragraph(""), *apply = parts_button(_("Apply"), NULL);
    gtk_label_set_markup(GTK_LABEL(text), markup);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(apply), "u", index);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(apply), "expression.apply");
    return ROW(12, text, apply);
}

static void show_remedies(ExpressionView *self)
{
    const GArray *remedies = self->report->remedies;
    gtk_widget_set_visible(self->remedies, remedies != NULL);
    if (!remedies)
        return;
    GtkWidget *list =
        COLUMN(3, parts_label(remedies->len ? _("Each of these was run, and made them match")
                                            : _("No remedy that was tried made them match"),
                              "heading"));
    for (guint i = 0; i < remedies->len; i++)
        gtk_box_append(GTK_BOX(list), new_remedy(&g_array_index(remedies, EvalRemedy, i), i));
    adw_bin_set_child(ADW_BIN(self->remedies), list);
}

/* The banner has the findings of the chief cause; the rest are notes under the table. */
static gboolean is_in_banner(const EvalResult *report, guint explanation)
{
    return explanation < report->main_explanations &&
           g_array_index(report->explanations, Explanation, explanation).cause == report->cause;
}

static void show_verdict(ExpressionView *self)
{
    const EvalResult *report = self->report;
    g_autoptr(GString) detail = g_string_new(NULL), notes = g_string_new(NULL);
    for (guint i = 0; i < report->explanations->len; i++) {
        const Explanation *explanation = &g_array_index(report->explanations, Explanation, i);
        if (is_in_banner(report, i))
            g_string_append_printf(detail, "%s ", explanation->text);
        else
            g_string_append_printf(notes, "%s• %s", notes->len ? "\n" : "", explanation->text);
    }
    g_string_append(detail, report->caveat ? report->caveat : "");
    gtk_label_set_text(GTK_LABEL(self->notes), notes->str);
    gtk_widget_set_visible(self->notes, notes->len > 0);

    gboolean is_harmless =
        report->cause == EVAL_CAUSE_NONE || report->cause == EVAL_CAUSE_NOT_REPRESENTABLE ||
        report->cause == EVAL_CAUSE_ROUNDING || report->cause == EVAL_CAUSE_LIBRARY;
    const EvalOutcome *row = report->outcomes[report->focus.row];
    gboolean is_poor = report->verdict == VERDICT_ROUNDING &&
                       fmin(row[report->focus.cpu].reading.error,
                            row[report->focus.gpu].reading.error) >= POOR_ULPS;
    Tone tone = is_poor                                ? TONE_CAUTION
                : report->verdict != VERDICT_IDENTICAL ? tone_of_verdict(report->verdict)
                : !is_harmless                         ? TONE_CAUTION
                : report->is_compared                  ? TONE_GOOD
                                                       : TONE_NEUTRAL;
    precision_view_show_verdict(PRECISION_VIEW(self), tone, report->sentence, detail->str);
    if (report->verdict != VERDICT_IDENTICAL && !report->remedies)
        verdict_banner_set_action(precision_view_get_banner(PRECISION_VIEW(self)),
                                  _("Make Them Match"), "expression.match");
}

static void on_done(gpointer owner, gpointer result, const GError *error)
{
    ExpressionView *self = owner;
    if (error) {
        precision_view_show_error(owner, _("Could Not Evaluate the Expression"), error);
        return;
    }
    eval_result_free(self->report);
    self->report = result;
    show_verdict(self);
    show_remedies(self);
    show_results(self);
    show_steps(self);
    gtk_widget_set_visible(self->details, TRUE);
}

static void evaluate(ExpressionView *self, gboolean find_remedies)
{
    static const WorkerTask task = {run_job, on_done, job_free, (GDestroyNotify)eval_result_free};
    PrecisionView *view = PRECISION_VIEW(self);
    g_autoptr(GError) error = NULL;
    Job job = {parts_parse(self->text, self->variables, FALSE, &error),
               {self->row, BUILD_CPU + gtk_drop_down_get_selected(GTK_DROP_DOWN(self->builds[0])),
                BUILD_GPU + gtk_drop_down_get_selected(GTK_DROP_DOWN(self->builds[1]))},
               find_remedies,
               lab_page_get_device_id(precision_view_get_page(view))};
    if (job.expression)
        precision_view_submit(view, &task, g_memdup2(&job, sizeof job));
    else
        on_done(self, NULL, error);
}

static void expression_view_run(PrecisionView *view)
{
    evaluate(EXPRESSION_VIEW(view), FALSE);
}

static void on_match(GtkWidget *self, const char *action, GVariant *parameter)
{
    evaluate(EXPRESSION_VIEW(self), TRUE);
}

/* Unlike setting the text, this can be undone. */
static void retype(GtkWidget *entry, const char *text)
{
    gtk_editable_delete_text(GTK_EDITABLE(entry), 0, -1);
    gtk_editable_insert_text(GTK_EDITABLE(entry), text, -1, &(int){0});
}

static void on_apply(GtkWidget *widget, const char *action, GVariant *index)
{
    ExpressionView *self = EXPRESSION_VIEW(widget);
    const GArray *remedies = self->report->remedies;
    if (!remedies || g_variant_get_uint32(index) >= remedies->len)
        return;
    const EvalRemedy *remedy = &g_array_index(remedies, EvalRemedy, g_variant_get_uint32(index));
    if (remedy->expression) {
        retype(self->text, remedy->expression);
        retype(self->variables, remedy->variables);
        self->row = ROW_COUNT;
    }
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->builds[0]), remedy->focus.cpu - BUILD_CPU);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->builds[1]), remedy->focus.gpu - BUILD_GPU);
    precision_view_run(PRECISION_VIEW(self));
}

static void on_row_chosen(ExpressionView *self, guint row)
{
    g_object_set(self, "row", row, NULL);
}

static void on_use(ExpressionView *self, const char *number)
{
    GtkEditable *entry = GTK_EDITABLE(self->text);
    gtk_editable_delete_selection(entry);
    int position = gtk_editable_get_position(entry);
    gtk_editable_insert_text(entry, number, -1, &position);
    gtk_editable_set_position(entry, position);
    gtk_entry_grab_focus_without_selecting(GTK_ENTRY(entry));
}

static void get_property(GObject *self, guint id, GValue *value, GParamSpec *property)
{
    g_value_set_uint(value, EXPRESSION_VIEW(self)->row);
}

static void set_property(GObject *self, guint id, const GValue *value, GParamSpec *property)
{
    EXPRESSION_VIEW(self)->row = g_value_get_uint(value);
}

static void write_inputs(PrecisionView *view, GString *document)
{
    ExpressionView *self = EXPRESSION_VIEW(view);
    parts_write_expression(document, self->text, self->variables);
    markdown_item(document, "CPU", parts_chosen_text(self->builds[0]));
    markdown_item(document, "GPU", parts_chosen_text(self->builds[1]));
}

static void write_evidence(PrecisionView *view, GString *document)
{
    ExpressionView *self = EXPRESSION_VIEW(view);
    const EvalResult *report = self->report;
    markdown_item(document, _("Exact value"), report->exact);
    for (guint i = 0; i < report->explanations->len; i++)
        if (!is_in_banner(report, i))
            markdown_item(document, NULL, g_array_index(report->explanations, Explanation, i).text);
    for (guint i = 0; report->remedies && i < report->remedies->len; i++) {
        const EvalRemedy *remedy = &g_array_index(report->remedies, EvalRemedy, i);
        g_autofree char *text = g_strjoin(" ", remedy->advice, remedy->expression, NULL);
        markdown_item(document, _("Made them match"), text);
    }
    label_table_write(self->results, document,
                      (const char *[]){"CPU", device_side_name(report->device)});
    markdown_heading(document, 4, row_title(report->focus.row));
    label_table_write(self->steps, document, NULL);
}

static void expression_view_finalize(GObject *object)
{
    eval_result_free(EXPRESSION_VIEW(object)->report);
    G_OBJECT_CLASS(expression_view_parent_class)->finalize(object);
}

static void expression_view_class_init(ExpressionViewClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->finalize = expression_view_finalize;
    PRECISION_VIEW_CLASS(klass)->run = expression_view_run;
    PRECISION_VIEW_CLASS(klass)->write_inputs = write_inputs;
    PRECISION_VIEW_CLASS(klass)->write_evidence = write_evidence;
    g_object_class_install_property(
        object_class, 1,
        g_param_spec_uint("row", NULL, NULL, 0, ROW_COUNT, ROW_COUNT, G_PARAM_READWRITE));
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "expression.match", NULL, on_match);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "expression.apply", "u", on_apply);
}

static GtkWidget *new_results(ExpressionView *self)
{
    self->builds[0] = parts_build_choice(BUILD_CPU);
    self->builds[1] = parts_build_choice(BUILD_GPU);
    self->gpu_name = parts_label("GPU", "heading gpu");
    self->exact = parts_paragraph("exact");
    self->results = label_table_new(_("Results"), result_columns, FALSE);
    label_table_resize(self->results, ROW_COUNT);
    g_signal_connect_swapped(self->results, "chosen", G_CALLBACK(on_row_chosen), self);
    label_table_put_title(self->results, RESULT_CPU,
                          ROW(8, parts_label("CPU", "heading cpu"), self->builds[0]));
    label_table_put_title(self->results, RESULT_GPU, ROW(8, self->gpu_name, self->builds[1]));
    return parts_style(COLUMN(0, self->exact, GTK_WIDGET(self->results)), "pane");
}

static void expression_view_init(ExpressionView *self)
{
    PrecisionView *view = PRECISION_VIEW(self);
    self->row = ROW_COUNT;
    self->text = parts_entry(_("Expression"), "1080 / 600",
                             _("An expression, such as sqrt(x+1) - sqrt(x)"), 0);
    self->variables = parts_entry(_("Variables"), "", _("x = 0.1, a = bits(0x3F800001)"), 0);
    self->notes = parts_paragraph("notes");
    self->remedies =
        parts_style(g_object_new(ADW_TYPE_BIN, "visible", FALSE, NULL), "pane padded compact");
    self->steps = label_table_new(_("Steps"), step_columns, TRUE);
    self->inspector = g_object_new(BIT_TYPE_INSPECTOR, NULL);
    g_signal_connect_swapped(self->steps, "chosen", G_CALLBACK(inspect_step), self);
    g_signal_connect_swapped(self->inspector, "use", G_CALLBACK(on_use), self);
    self->details = ROW(8, parts_style(self->steps, "pane"),
                        parts_style(self->inspector, "pane padded compact"));
    gtk_widget_set_visible(self->details, FALSE);

    precision_view_lay_out(
        view, ROW(8, self->text, parts_label(_("with"), "dim-label"), self->variables),
        parts_scroller(COLUMN(8, self->remedies, new_results(self), self->notes, self->details)));
    precision_view_add_input(view, "expression", self->text, "text");
    precision_view_add_input(view, "variables", self->variables, "text");
    precision_view_add_input(view, "row", self, "row");
    precision_view_add_input(view, "cpu", self->builds[0], "selected");
    precision_view_add_input(view, "gpu", self->builds[1], "selected");
}
