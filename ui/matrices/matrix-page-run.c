/* Sends the tab's inputs to its worker, and shows what comes back. */
#include "matrices/matrix-page-private.h"

#include "base/errors.h"
#include "device/fault.h"
#include "matrix/crossover.h"
#include "palette.h"

#include <glib/gi18n.h>

#define DETAILS_IN_BANNER 2

typedef struct {
    MatmulRequest request;
    const char *device_id;
    UserKernel *own; /* NULL for a built-in kernel with its own launch */
    gboolean is_warned;
} Job;

/* One of these is set. */
typedef struct {
    MatmulResult *report;
    Diagnosis *diagnosis;
    char *warning; /* nothing was run */
} Outcome;

static void outcome_free(gpointer data)
{
    Outcome *outcome = data;
    g_clear_pointer(&outcome->report, matmul_result_unref);
    g_clear_pointer(&outcome->diagnosis, diagnosis_unref);
    g_free(outcome->warning);
    g_free(outcome);
}

static Job *job_new(MatrixPage *self)
{
    Job job = {{.a = table_ref(draft_get_table(self->draft, OPERAND_A)),
                .b = table_ref(draft_get_table(self->draft, OPERAND_B)),
                .type = matrix_page_get_input_type(self),
                .cpu_kernel = gtk_drop_down_get_selected(self->cpu_picker),
                .kernel = kernel_picker_get_kernel(self->kernel_picker)},
               lab_page_get_device_id(LAB_PAGE(self))};
    return g_memdup2(&job, sizeof job);
}

static void job_free(gpointer data)
{
    Job *job = data;
    table_unref(job->request.a);
    table_unref(job->request.b);
    user_kernel_free(job->own);
    g_free(job);
}

static gpointer multiply(gpointer data, Progress *progress, GError **error)
{
    Job *job = data;
    progress_phase(progress, _("Starting the device…"), 0, 0);
    MatmulRequest *request = &job->request;
    if (!(request->device = device_find(job->device_id, error)))
        return NULL;
    Outcome outcome = {0};
    MatmulShape shape = {request->a->rows, request->b->columns, request->a->columns};
    if (!job->own)
        outcome.report = matmul_run(request, progress, error);
    else if (job->is_warned ||
             !(outcome.warning = diagnosis_watchdog_warning(request->device, shape)))
        outcome.diagnosis = diagnosis_run(request, job->own, progress, error);
    return outcome.report || outcome.diagnosis || outcome.warning
               ? g_memdup2(&outcome, sizeof outcome)
               : NULL;
}

static void say(MatrixPage *self, Tone tone, const char *sentence, const char *detail)
{
    verdict_banner_show(self->verdict, tone, sentence, detail);
    verdict_banner_set_action(self->verdict, NULL, NULL);
}

void matrix_page_show_selection(MatrixPage *self)
{
    GridView *view = result_view_get_view(self->results);
    gboolean chosen = self->report && self->is_current && view->has_selection;
    number_grid_highlight(matrix_editor_get_grid(self->editors[OPERAND_A]),
                          chosen ? view->cursor.row : GRID_NONE, GRID_NONE);
    number_grid_highlight(matrix_editor_get_grid(self->editors[OPERAND_B]), GRID_NONE,
                          chosen ? view->cursor.column : GRID_NONE);
    entry_panel_show(self->entry_panel, LAB_PAGE(self),
                     self->report && view->has_selection ? self->report : NULL, view->cursor.row,
                     view->cursor.column);
}

static void fade_results(MatrixPage *self, gboolean are_outdated)
{
    gpointer views[] = {self->results, self->errors_panel, self->entry_panel};
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++)
        gtk_widget_set_opacity(views[i], are_outdated ? OUTDATED_OPACITY : 1);
}

static void set_report(MatrixPage *self, MatmulResult *report)
{
    g_clear_pointer(&self->report, matmul_result_unref);
    self->report = matmul_result_ref(report);
    result_view_set_report(self->results, report);
    errors_panel_show(self->errors_panel, report);
    fade_results(self, FALSE);
    matrix_page_show_selection(self);
}

static void offer_cure(MatrixPage *self)
{
    verdict_banner_set_action(self->verdict, _("Apply the Fix"), "matrices.cure-example");
}

/* With the sidebar open there is less room here, and the details are there. */
void matrix_page_show_verdict(MatrixPage *self)
{
    const MatmulResult *report = self->report;
    g_autoptr(GString) detail = g_string_new(NULL);
    guint shown = gtk_widget_get_visible(self->sidebar) ? 0 : DETAILS_IN_BANNER;
    for (guint i = 0; i < MIN(report->details->len, shown); i++)
        g_string_append_printf(detail, "%s%s", i ? " " : "", (char *)report->details->pdata[i]);
    say(self, tone_of_verdict(report->verdict), report->sentence, detail->str);
    if (kernel_panel_get_example(self->kernel_panel))
        offer_cure(self);
    else if (report->measures.differing > 0 || report->measures.sides[SIDE_GPU].largest_steps > 0)
        verdict_banner_set_action(self->verdict, _("Worst Entry"), "matrices.show-worst");
}

static void show_failure(MatrixPage *self, const GError *error)
{
    kernel_panel_show_error(self->kernel_panel, error);
    if (error_is_cancelled(error)) {
        say(self, TONE_NEUTRAL, _("Cancelled."), NULL);
    } else if (g_error_matches(error, LOCKSTEP_ERROR, LOCKSTEP_ERROR_COMPILE)) {
        matrix_page_show_panel(self, self->kernel_panel);
        say(self, TONE_BAD, _("The kernel does not compile."),
            _("The errors are marked at their lines."));
    } else {
        say(self, TONE_BAD, _("Could not multiply."), error->message);
    }
    if (fault_of(error))
        lab_page_show_error(LAB_PAGE(self), _("Could Not Multiply"), error);
}

/* The dialog also says where, if the trace could tell. */
static void show_stop(MatrixPage *self, const Diagnosis *diagnosis)
{
    const Finding *stop = diagnosis->findings->pdata[0];
    g_autoptr(GError) fault = g_error_copy(diagnosis->fault);
    if (stop->has_thread && stop->line) {
        g_free(fault->message);
        fault->message = g_strdup_printf(_("Line %u: %s"), stop->line, stop->detail);
    }
    say(self, TONE_BAD, diagnosis->sentence, NULL);
    if (kernel_panel_get_example(self->kernel_panel))
        offer_cure(self);
    lab_page_show_error(LAB_PAGE(self),
                        stop->kind == FINDING_NEVER_LAUNCHED ? _("The Kernel Could Not Start")
                                                             : _("The Kernel Was Stopped"),
                        fault);
}

static char *describe_failure(const GError *error)
{
    if (!error || error_is_cancelled(error))
        return NULL;
    return g_strjoin("\n", error->message, fault_of(error) ? fault_of(error)->details : NULL, NULL);
}

static void multiplied(gpointer owner, gpointer result, const GError *error)
{
    MatrixPage *self = owner;
    const Outcome outcome = result ? *(Outcome *)result : (Outcome){0};
    if (outcome.diagnosis) {
        kernel_panel_show_diagnosis(self->kernel_panel, outcome.diagnosis);
        if (outcome.diagnosis->findings->len > 0)
            matrix_page_show_panel(self, self->kernel_panel);
    } else if (outcome.report) {
        kernel_panel_show_plain(self->kernel_panel, outcome.report);
    }
    MatmulResult *report = outcome.diagnosis ? outcome.diagnosis->result : outcome.report;
    self->is_current = report != NULL;
    g_free(self->failure);
    self->failure =
        report ? NULL : describe_failure(outcome.diagnosis ? outcome.diagnosis->fault : error);
    set_report(self, report);
    if (report) {
        matrix_page_show_verdict(self);
    } else if (outcome.diagnosis) {
        show_stop(self, outcome.diagnosis);
    } else if (outcome.warning) {
        kernel_panel_outdate(self->kernel_panel);
        say(self, TONE_CAUTION, _("This run may freeze the screen."), outcome.warning);
        verdict_banner_set_action(self->verdict, _("Run Anyway"), "matrices.run-anyway");
    } else {
        show_failure(self, error);
    }
    g_clear_pointer(&result, outcome_free);
}

static const WorkerTask multiply_task = {multiply, multiplied, job_free, outcome_free};

static gboolean check_shapes(MatrixPage *self)
{
    const Table *a = draft_get_table(self->draft, OPERAND_A);
    g_autoptr(GError) error = NULL;
    gboolean fit = product_check_shapes(a, draft_get_table(self->draft, OPERAND_B), &error);
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        matrix_editor_set_mismatched(self->editors[which], !fit);
    if (!fit) {
        g_autofree char *remedy =
            g_strdup_printf(ngettext("Give B %zu Row", "Give B %zu Rows", a->columns), a->columns);
        say(self, TONE_CAUTION, _("These shapes do not multiply."), error->message);
        verdict_banner_set_action(self->verdict, remedy, "matrices.match-shapes");
    }
    return fit;
}

static void outdate_results(MatrixPage *self)
{
    worker_drop(lab_page_get_worker(LAB_PAGE(self)), &multiply_task, self);
    self->is_current = FALSE;
    g_clear_pointer(&self->failure, g_free);
    fade_results(self, TRUE);
    kernel_panel_outdate(self->kernel_panel);
}

void matrix_page_outdate(MatrixPage *self)
{
    outdate_results(self);
    matrix_page_show_selection(self);
    if (check_shapes(self))
        say(self, TONE_NEUTRAL, _("Press Multiply to run these inputs."),
            self->report ? _("The results below are from before the change.") : NULL);
}

void matrix_page_run(MatrixPage *self, RunKind kind, gboolean is_warned)
{
    if (!matrix_editor_commit(self->editors[OPERAND_A]) ||
        !matrix_editor_commit(self->editors[OPERAND_B])) {
        say(self, TONE_CAUTION, _("One cell does not hold a number."),
            _("Correct it, or press Escape in it."));
        return;
    }
    if (!check_shapes(self))
        return;
    g_autoptr(GError) error = NULL;
    UserKernel *own = NULL;
    if ((kind != RUN_AS_SET || !kernel_panel_is_plain(self->kernel_panel)) &&
        !(own = kernel_panel_read(self->kernel_panel, &error))) {
        say(self, TONE_CAUTION, _("This launch cannot be used."), error->message);
        return;
    }
    Job *job = job_new(self);
    job->own = own;
    job->is_warned = is_warned;
    if (own)
        own->check = kind == RUN_CHECKED;
    self->held_run = kind;
    outdate_results(self);
    if (own)
        kernel_panel_show_running(self->kernel_panel);
    worker_submit(lab_page_get_worker(LAB_PAGE(self)), &multiply_task, job, self);
    say(self, TONE_NEUTRAL, _("Multiplying…"), NULL);
}

void matrix_page_multiply(MatrixPage *self)
{
    matrix_page_run(self, RUN_AS_SET, FALSE);
}

static gpointer find_crossover(gpointer data, Progress *progress, GError **error)
{
    Job *job = data;
    gsize side;
    job->request.device = device_find(job->device_id, error);
    return job->request.device ? crossover_find(&job->request, &side, progress, error) : NULL;
}

static void found_crossover(gpointer owner, gpointer sentence, const GError *error)
{
    if (sentence)
        errors_panel_show_speed(MATRIX_PAGE(owner)->errors_panel, sentence);
    else
        lab_page_show_error(owner, _("Could Not Time the Kernel"), error);
    g_free(sentence);
}

void matrix_page_find_crossover(MatrixPage *self)
{
    static const WorkerTask task = {find_crossover, found_crossover, job_free, g_free};
    if (!kernel_panel_is_plain(self->kernel_panel)) {
        lab_page_toast(LAB_PAGE(self),
                       _("Only a built-in kernel with its own launch can be timed across sizes."));
        return;
    }
    worker_drop(lab_page_get_worker(LAB_PAGE(self)), &task, self);
    worker_submit(lab_page_get_worker(LAB_PAGE(self)), &task, job_new(self), self);
}
