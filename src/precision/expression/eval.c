#include "precision/expression/eval.h"

#include "base/number.h"
#include "base/parallel.h"
#include "precision/expression/cuda-source.h"
#include "precision/expression/explain.h"
#include "precision/expression/operation.h"

#include <glib/gi18n.h>

#define STEP_DIGITS 20
#define SENTENCE_DIGITS 12

typedef struct {
    EvalReport *report;
    Exact *exact;
    Queue *queue;
    Program *programs[ROW_COUNT];
    Slot *traces[ROW_COUNT][BUILD_COUNT];
    char *source;
} Evaluation;

static void evaluation_clear(Evaluation *evaluation)
{
    eval_report_free(evaluation->report);
    exact_free(evaluation->exact);
    queue_free(evaluation->queue);
    g_free(evaluation->source);
    for (Row row = 0; row < ROW_COUNT; row++) {
        program_free(evaluation->programs[row]);
        for (Build build = 0; build < BUILD_COUNT; build++)
            g_free(evaluation->traces[row][build]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evaluation, evaluation_clear)

static void finding_clear(gpointer finding)
{
    g_free(((Finding *)finding)->text);
}

static GArray *findings_new(void)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_array_set_clear_func(findings, finding_clear);
    return findings;
}

static void step_report_clear(gpointer data)
{
    StepReport *step = data;
    g_free(step->label);
    g_free(step->exact);
}

void eval_report_free(EvalReport *report)
{
    if (!report)
        return;
    g_free(report->exact);
    g_free(report->exact_note);
    g_free(report->sentence);
    g_free(report->caveat);
    g_array_unref(report->findings);
    g_array_unref(report->steps);
    g_clear_pointer(&report->remedies, g_array_unref);
    g_free(report);
}

static const ExactValue *exact_result(const Evaluation *evaluation)
{
    return &evaluation->exact->values[evaluation->exact->expression->count - 1];
}

static void describe_exact(Evaluation *evaluation)
{
    EvalReport *report = evaluation->report;
    const ExactValue *value = exact_result(evaluation);
    report->exact = exact_text(value, EXACT_DIGITS);
    report->is_settled = exact_is_settled(value);
    if (value->state == EXACT_UNDEFINED) {
        report->exact_note = g_strdup(_("No real number has this value."));
    } else if (value->state == EXACT_UNKNOWN) {
        report->exact_note = g_strdup_printf(_("Even %d bits do not settle it."), EXACT_MAX_BITS);
    } else if (!report->is_settled) {
        g_autofree char *low = digits_text(&value->range->left, 3, FALSE);
        g_autofree char *high = digits_text(&value->range->right, 3, FALSE);
        report->exact_note = g_strdup_printf(_("With %d bits it lies between about %s and %s."),
                                             EXACT_MAX_BITS, low, high);
    }
}

/* Only fills the compiler's memory. A failure comes again, and is reported, when the build runs. */
static void compile_ahead(gsize index, gpointer data)
{
    const Evaluation *evaluation = data;
    GBytes *image = cuda_source_compile(evaluation->source, BUILD_GPU + index,
                                        evaluation->report->device->capability, NULL);
    g_clear_pointer(&image, g_bytes_unref);
}

static gboolean run_builds(Evaluation *evaluation, Progress *progress, GError **error)
{
    EvalReport *report = evaluation->report;
    Slot results[ROW_COUNT];
    Run runs[ROW_COUNT];
    for (Row row = 0; row < ROW_COUNT; row++)
        runs[row] = (Run){evaluation->programs[row], .results = &results[row]};
    if (report->device->kind == DEVICE_GPU && cuda_source_is_quick(runs[0].program)) {
        evaluation->source = cuda_source_for_runs(runs, ROW_COUNT);
        parallel_for(BUILD_COUNT - BUILD_GPU, compile_ahead, evaluation);
    }
    for (Build build = 0; build < BUILD_COUNT; build++) {
        if (!progress_step(progress, (double)build / BUILD_COUNT, error) ||
            !run_on_side(evaluation->queue, runs, ROW_COUNT, build, error))
            return FALSE;
        for (Row row = 0; row < ROW_COUNT; row++) {
            Outcome *outcome = &report->outcomes[row][build];
            *outcome = (Outcome){runs[row].missing, runs[row].modelled};
            /* A card computes something all the same, but it means nothing. */
            if (!outcome->missing &&
                (results[row].undefined || report->outcomes[row][BUILD_CPU].missing))
                outcome->missing = _("undefined in C");
            if (!outcome->missing)
                outcome->reading = reading_new(program_type(runs[row].program), results[row],
                                               exact_result(evaluation));
        }
    }
    return TRUE;
}

/* Leaves trace->slots NULL if the build cannot be traced. */
static gboolean get_trace(Evaluation *evaluation, Row row, Build build, Trace *trace,
                          GError **error)
{
    const Program *program = evaluation->programs[row];
    const Outcome *outcome = &evaluation->report->outcomes[row][build];
    Slot **kept = &evaluation->traces[row][build];
    if (!*kept && (build == BUILD_CPU || !outcome->missing)) {
        g_autofree Slot *slots = g_new(Slot, program->count);
        Run run = {program, .traced = TRUE, .results = slots};
        if (!run_on_side(evaluation->queue, &run, 1, build, error))
            return FALSE;
        /* Watching the steps must not have changed how they were compiled. */
        if (outcome->missing || slot_same(slots[program->count - 1], outcome->reading.slot))
            *kept = g_steal_pointer(&slots);
    }
    *trace = (Trace){evaluation->exact, program, build, *kept};
    return TRUE;
}

static gboolean sides_differ(const EvalReport *report, Focus focus)
{
    const Outcome *cpu = &report->outcomes[focus.row][focus.cpu];
    const Outcome *gpu = &report->outcomes[focus.row][focus.gpu];
    return !cpu->missing && !gpu->missing && !slot_same(cpu->reading.slot, gpu->reading.slot);
}

static gboolean find_difference(Evaluation *evaluation, Focus focus, GArray *findings, Cause *cause,
                                GError **error)
{
    Trace cpu, gpu, usual = {0};
    if (!get_trace(evaluation, focus.row, focus.cpu, &cpu, error) ||
        !get_trace(evaluation, focus.row, focus.gpu, &gpu, error) ||
        (focus.gpu == BUILD_GPU_FAST &&
         !get_trace(evaluation, focus.row, BUILD_GPU, &usual, error)))
        return FALSE;
    /* With no trace, the builds' results still show which option made the difference. */
    const Outcome *outcomes = evaluation->report->outcomes[focus.row];
    Slot result = outcomes[focus.gpu].reading.slot;
    *cause = gpu.slots ? explain_difference(&cpu, &gpu, usual.slots ? &usual : NULL, findings)
             : focus.gpu == BUILD_GPU_FAST && !slot_same(result, outcomes[BUILD_GPU].reading.slot)
                 ? CAUSE_INTRINSIC
             : slot_same(outcomes[BUILD_CPU].reading.slot, outcomes[BUILD_GPU_NO_FMA].reading.slot)
                 ? CAUSE_FMA
                 : CAUSE_LIBRARY;
    return TRUE;
}

static void list_steps(EvalReport *report, const Trace *cpu, const Trace *gpu)
{
    for (guint i = 0; i < cpu->program->count; i++) {
        const ExactValue *exact = &cpu->exact->values[i];
        ValueType type = cpu->program->steps[i].result;
        StepReport step = {node_label(&cpu->exact->expression->nodes[i]),
                           exact_text(exact, STEP_DIGITS), gpu->slots != NULL,
                           reading_new(type, cpu->slots[i], exact)};
        if (step.has_gpu)
            step.gpu = reading_new(type, gpu->slots[i], exact);
        if (step.has_gpu && report->first_part < 0 && !cpu->slots[i].undefined &&
            !slot_same(cpu->slots[i], gpu->slots[i]))
            report->first_part = (int)i;
        g_array_append_val(report->steps, step);
    }
}

static char *describe_difference(const Reading *cpu, const Reading *gpu, Cause cause)
{
    const char *title = eval_cause_title(cause);
    double first = cpu->slot.high, second = gpu->slot.high;
    guint64 distance = cpu->type <= TYPE_F64 && isfinite(first) && isfinite(second)
                           ? float_distance((FloatFormat)cpu->type, first, second)
                           : 0;
    if (distance == 0 || distance > 9999)
        return g_strdup_printf(_("The CPU gives %s and the GPU %s, because of %s"), cpu->text,
                               gpu->text, title);
    return g_strdup_printf(_("The sides differ by %d ULP, because of %s"), (int)distance, title);
}

/* The second half of a sentence. */
static char *describe_error(const Evaluation *evaluation, const Reading *reading, Cause cause)
{
    g_autofree char *exact = exact_text(exact_result(evaluation), SENTENCE_DIGITS);
    if (exact_result(evaluation)->state == EXACT_UNDEFINED)
        /* Translators: these follow "Same on both;" or "On the CPU,". */
        return g_strdup_printf(_("the result is %s, and there is no true value"), reading->text);
    if (cause == CAUSE_NONE ||
        (!evaluation->report->is_settled && cause <= CAUSE_NOT_REPRESENTABLE))
        return g_strdup_printf(evaluation->report->is_settled
                                   ? _("%s is exact")
                                   : _("the result is %s, and the true value is undecided"),
                               reading->text);
    if (cause == CAUSE_NOT_REPRESENTABLE)
        /* Translators: a number and a type: "1.8 has no exact float". */
        return g_strdup_printf(_("%s has no exact %s"), exact, type_name(reading->type));
    if (!evaluation->report->is_settled)
        return g_strdup_printf(_("the result is %s, because of %s"), reading->text,
                               eval_cause_title(cause));
    if (reading->error < 0.5 || reading->error > 9999 || type_is_whole(reading->type))
        return g_strdup_printf(_("the result is %s and not %s, because of %s"), reading->text,
                               exact, eval_cause_title(cause));
    return g_strdup_printf(_("the result is %s ULP from the true value, because of %s"),
                           ULPS_TEXT(reading->error), eval_cause_title(cause));
}

static gboolean judge(Evaluation *evaluation, GError **error)
{
    EvalReport *report = evaluation->report;
    Focus focus = report->focus;
    const Outcome *outcomes = report->outcomes[focus.row];
    Build cpu_build = outcomes[focus.cpu].missing ? BUILD_CPU : focus.cpu;
    Trace cpu, gpu;
    if (!get_trace(evaluation, focus.row, cpu_build, &cpu, error) ||
        !get_trace(evaluation, focus.row, focus.gpu, &gpu, error))
        return FALSE;
    list_steps(report, &cpu, &gpu);
    report->is_compared = !outcomes[focus.cpu].missing && !outcomes[focus.gpu].missing;

    if (sides_differ(report, focus)) {
        if (!find_difference(evaluation, focus, report->findings, &report->cause, error))
            return FALSE;
        report->verdict = report->cause == CAUSE_FLUSH || report->cause == CAUSE_INTRINSIC ||
                                  report->cause == CAUSE_NARROWER_FORMAT
                              ? VERDICT_LOWER_PRECISION
                              : VERDICT_ROUNDING;
        report->sentence = describe_difference(&outcomes[focus.cpu].reading,
                                               &outcomes[focus.gpu].reading, report->cause);
        report->main_findings = report->findings->len;
        explain_error(&cpu, report->findings);
        return TRUE;
    }
    report->cause = explain_error(&cpu, report->findings);
    report->main_findings = report->findings->len;
    if (outcomes[cpu_build].missing) {
        report->sentence = g_strdup(_("C leaves this expression undefined"));
        return TRUE;
    }
    g_autofree char *rest = describe_error(evaluation, &outcomes[cpu_build].reading, report->cause);
    report->sentence =
        g_strdup_printf(report->is_compared ? _("Same on both; %s") : _("On the CPU, %s"), rest);
    return TRUE;
}

/* What the user would see with one side built another way. */
static gboolean note_other_builds(Evaluation *evaluation, GError **error)
{
    static const char *const sentences[BUILD_COUNT] = {
        N_("Built plainly, the CPU gives %s instead."),
        N_("With FMA the CPU gives %s instead."),
        N_("With the x87’s 80 bits the CPU gives %s instead."),
        N_("With nvcc’s defaults the GPU gives %s instead."),
        N_("With --fmad=false the GPU gives %s instead."),
        N_("With --use_fast_math the GPU gives %s instead, because of %s."),
    };
    EvalReport *report = evaluation->report;
    const Outcome *outcomes = report->outcomes[report->focus.row];
    for (Build build = 0; build < BUILD_COUNT; build++) {
        Focus focus = report->focus;
        Build *changed = build < BUILD_GPU ? &focus.cpu : &focus.gpu, present = *changed;
        *changed = build;
        if (!sides_differ(report, focus) || outcomes[present].missing ||
            slot_same(outcomes[build].reading.slot, outcomes[present].reading.slot))
            continue;
        g_autoptr(GArray) unused = findings_new();
        Cause cause = build == BUILD_CPU_X87 || present == BUILD_CPU_X87 ? CAUSE_NARROWER_FORMAT
                      : present == BUILD_GPU_FAST                        ? CAUSE_NONE
                                                                         : CAUSE_FMA;
        if (build == BUILD_GPU_FAST && !find_difference(evaluation, focus, unused, &cause, error))
            return FALSE;
        finding_add(report->findings, cause, -1, _(sentences[build]), outcomes[build].reading.text,
                    eval_cause_title(cause));
    }
    return TRUE;
}

static gboolean note_other_rows(Evaluation *evaluation, GError **error)
{
    EvalReport *report = evaluation->report;
    Row row = report->focus.row;
    const Reading *here = &report->outcomes[row][BUILD_CPU].reading;
    const Reading *wide = &report->outcomes[ROW_F64][BUILD_CPU].reading;
    if (!report->outcomes[row][BUILD_CPU].missing && here->type < TYPE_F64 &&
        !slot_same(here->slot, wide->slot))
        finding_add(
            report->findings, CAUSE_NARROWER_FORMAT, -1,
            _("In double it is %s. If one side of your program has double and the other %s, "
              "it is the narrower format that differs, not the device."),
            wide->text, type_name(here->type));

    Trace as_c;
    g_autoptr(GArray) found = findings_new();
    if (row != ROW_C && !get_trace(evaluation, ROW_C, BUILD_CPU, &as_c, error))
        return FALSE;
    if (row != ROW_C)
        explain_error(&as_c, found);
    for (guint i = 0; i < found->len; i++) {
        const Finding *finding = &g_array_index(found, Finding, i);
        if (finding->cause == CAUSE_INTEGER_DIVISION || as_c.slots[finding->step].undefined)
            finding_add(report->findings, finding->cause, -1, "%s", finding->text);
    }
    return TRUE;
}

/* Two things that are easily typed and mean something else. */
static void note_spelling(Evaluation *evaluation)
{
    const Expression *expression = evaluation->exact->expression;
    GArray *findings = evaluation->report->findings;
    gboolean noted_bits = FALSE, noted_call = evaluation->report->focus.row != ROW_C;
    for (guint i = 0; i < expression->count; i++) {
        const Node *node = &expression->nodes[i];
        const Step *step = &node->step;
        if (!noted_bits && step->op == OP_INPUT &&
            g_regex_match_simple("^0x([0-9a-f]{8}){1,2}$", node->text, G_REGEX_CASELESS, 0)) {
            finding_add(
                findings, CAUSE_NONE, -1,
                _("%s is a whole number. For the number that has these bits, write bits(%s)."),
                node->text, node->text);
            noted_bits = TRUE;
        } else if (!noted_call && (op_is_library(step->op) || step->op == OP_SQRT) &&
                   step->type == TYPE_F64 &&
                   expression->nodes[step->operands[0]].step.result == TYPE_F32) {
            const char *name = operation_of(step->op)->spelling;
            finding_add(findings, CAUSE_NONE, -1,
                        _("In C, %s takes a float as a double. C++ and CUDA call %sf instead."),
                        name, name);
            noted_call = TRUE;
        }
    }
}

static char *find_caveat(const EvalReport *report)
{
    const Outcome *gpu = &report->outcomes[report->focus.row][report->focus.gpu];
    if (report->device->kind == DEVICE_CPU ||
        report->outcomes[report->focus.row][BUILD_CPU].missing)
        return NULL;
    if (gpu->missing)
        return g_strdup(report->device->kind == DEVICE_GPU
                            ? _("Fast intrinsics have to be compiled. NVRTC is missing, or the "
                                "expression is too long.")
                            : _("CUDA’s maths library and fast intrinsics need a GPU."));
    if (!gpu->modelled ||
        slot_same(gpu->reading.slot,
                  report->outcomes[report->focus.row][BUILD_GPU_NO_FMA].reading.slot))
        return NULL;
    return g_strdup(
        report->device->kind == DEVICE_GPU
            ? _("NVRTC is missing or the expression too long, so products are fused as nvcc "
                "usually does.")
            : _("The emulator fuses as nvcc usually does. A card may fuse differently."));
}

EvalReport *eval_run(const Expression *expression, Focus focus, gboolean find_remedies,
                     const Device *device, Progress *progress, GError **error)
{
    g_auto(Evaluation) evaluation = {g_new0(EvalReport, 1), exact_new(expression)};
    EvalReport *report = evaluation.report;
    focus = focus_resolve(focus, expression);
    *report = (EvalReport){device, .focus = focus, .findings = findings_new(), .first_part = -1,
                           .steps = g_array_new(FALSE, FALSE, sizeof(StepReport))};
    g_array_set_clear_func(report->steps, step_report_clear);
    for (Row row = 0; row < ROW_COUNT; row++)
        evaluation.programs[row] = program_new(expression, row);

    progress_phase(progress, _("Finding the exact value"), 0, 0.2);
    if (!exact_settle(evaluation.exact, progress, error))
        return NULL;
    describe_exact(&evaluation);
    progress_phase(progress, _("Compiling and running"), 0.2, 0.7);
    if ((device->kind != DEVICE_CPU && !(evaluation.queue = queue_new(device, progress, error))) ||
        !run_builds(&evaluation, progress, error) || !judge(&evaluation, error) ||
        !note_other_builds(&evaluation, error) || !note_other_rows(&evaluation, error))
        return NULL;
    note_spelling(&evaluation);
    report->caveat = find_caveat(report);
    progress_phase(progress, _("Trying remedies"), 0.7, 1);
    if (find_remedies && sides_differ(report, focus) &&
        !remedies_find(report, evaluation.exact, evaluation.queue, progress, error))
        return NULL;
    return g_steal_pointer(&evaluation.report);
}
