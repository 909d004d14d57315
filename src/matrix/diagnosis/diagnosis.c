/* The steps of a diagnosis, in order: understand the kernel, run and judge it, look for faults,
 * trace its use of memory, try other shapes, and conclude. */
#include "matrix/diagnosis/findings.h"

#include "base/errors.h"
#include "base/number.h"
#include "device/fault.h"
#include "matrix/diagnosis/notes.h"
#include "matrix/judge.h"

#include <glib/gi18n.h>
#include <math.h>

/* Rows this long show a stride for what it is. */
#define PATTERN_SIDE 128

typedef struct {
    KernelSubject subject;
    const MatmulRequest *request;
    MatmulResult *result;
    Examination *examination;
    Diagnosis *diagnosis;
} Work;

static void work_clear(Work *work)
{
    subject_clear(&work->subject);
    g_clear_pointer(&work->result, matmul_result_unref);
    examination_free(work->examination);
    g_clear_pointer(&work->diagnosis, diagnosis_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Work, work_clear)

static gboolean check_whole(const Table *table, const char *name, ScalarType type, GError **error)
{
    double range = ldexp(1, 8 * (int)scalar_size(type) - 1);
    for (gsize i = 0; scalar_is_whole(type) && i < table_count(table); i++) {
        double value = table_at(table, i);
        if (value != trunc(value) || fabs(value) >= range)
            return fail(
                error, LOCKSTEP_ERROR_INPUT,
                _("The kernel takes %s, which cannot hold the %s at row %zu, column %zu of %s."),
                scalar_name(type), NUMBER_TEXT(table->format, value), i / table->columns + 1,
                i % table->columns + 1, name);
    }
    return TRUE;
}

static gboolean check_square(const KernelSubject *subject, GError **error)
{
    MatmulShape shape = subject->shape;
    if (!subject_is_square(subject) || (shape.m == shape.n && shape.n == shape.k))
        return TRUE;
    for (guint i = 0; i < subject->program->parameter_count; i++) {
        const BoundParameter *bound = &subject->binding.bound[i];
        if (bound->is_guess && bound->role >= ROLE_M && bound->role <= ROLE_K)
            return fail(error, LOCKSTEP_ERROR_INPUT,
                        _("%s has a single size, %s, so it is right only for square sizes. These "
                          "matrices are %zu×%zu and %zu×%zu."),
                        subject->program->entry, subject->program->parameters[i].name, shape.m,
                        shape.k, shape.k, shape.n);
    }
    return TRUE;
}

/* Where nothing gives a template's numbers, each customary set is tried until one works. */
static gboolean understand(KernelSubject *subject, FloatFormat type, GError **error)
{
    const KernelSubject fresh = *subject;
    for (guint custom = 0; custom < KERNEL_CUSTOMS; custom++) {
        subject_clear(subject);
        *subject = fresh;
        progress_phase(subject->progress, _("Compiling…"), 0, 0.1);
        if (!subject_read(subject, type, custom, error) || !subject_compile(subject, error))
            return FALSE;
        progress_phase(subject->progress, _("Working out how to launch it…"), 0.1, 0.2);
        if (!subject_survey(subject, error))
            return FALSE;
        /* One number is a tile's side, and any will do. Several have to suit each other. */
        if (subject->is_understood || subject->program->numbers_guessed < 2)
            return TRUE;
    }
    return fail(
        error, LOCKSTEP_ERROR_INPUT,
        _("The kernel is a template, and is wrong with each set of numbers that Lockstep "
          "guessed, such as %s. Give its own: add its <<<…>>> line, or name it with them as "
          "the function to run."),
        subject->program->entry);
}

/* The kernel's own type decides what both sides multiply. */
static gboolean prepare(Work *work, GError **error)
{
    const MatmulRequest *request = work->request;
    KernelSubject *subject = &work->subject;
    MatmulShape shape = subject->shape;
    if (!product_check_shapes(request->a, request->b, error) ||
        !matmul_check_memory(shape.m, shape.n, shape.k, request->type, request->device, error) ||
        !understand(subject, request->type, error))
        return FALSE;
    ScalarType type = binding_type(&subject->binding, ROLE_A);
    return check_square(subject, error) && check_whole(request->a, "A", type, error) &&
           check_whole(request->b, "B", binding_type(&subject->binding, ROLE_B), error) &&
           product_init(&work->result->product, request->a, request->b, scalar_format(type), error);
}

static Table *rerun(gpointer data, const Product *product, Progress *progress, GError **error)
{
    Work *work = data;
    KernelSubject *subject = &work->subject;
    TrialSetup setup = {
        .a = product->a,
        .b = product->b,
        .launch = work->examination->geometry.launch,
        .zeroed = subject->needs_zeroed_c,
    };
    TrialRunner *runner = work->examination->real
                              ? subject_real_runner(subject, subject->shape, error)
                              : &subject->traced;
    g_autoptr(Trial) trial = runner ? trial_run(subject, runner, &setup, error) : NULL;
    return trial ? table_ref(trial->c) : NULL;
}

static gboolean judge(Work *work, GError **error)
{
    const Trial *shown = work->examination->shown;
    const SandboxResult *result = shown->result;
    work->result->sides[SIDE_GPU] = (MatmulSide){
        .device = work->subject.device,
        .kernel = g_strdup(work->subject.program->entry),
        .c = table_ref(shown->c),
        .times =
            {
                .copy_in = result->copy_in_seconds,
                .kernel = result->kernel_seconds,
                .copy_out = result->copy_out_seconds,
            },
    };
    return matmul_run_cpu_side(work->result, work->request->cpu_kernel, work->subject.progress,
                               error) &&
           matmul_judge(work->result, (MatmulRerun){.run = rerun, .data = work},
                        work->subject.progress, error);
}

/* The same remainders and the same order of sides, at a size that can be traced whole. */
static MatmulShape reduced_shape(const KernelSubject *subject)
{
    const Tiling *tiling = &subject->tiling;
    gsize unit = least_common_multiple(subject_depth_unit(subject),
                                       tiling->layout <= LAYOUT_X_ROWS
                                           ? least_common_multiple(tiling->rows, tiling->columns)
                                           : 16);
    const gsize sides[] = {subject->shape.m, subject->shape.n, subject->shape.k};
    gsize reduced[3];
    for (int i = 0; i < 3; i++) {
        gsize units = 2 + (sides[i] > sides[(i + 1) % 3]) + (sides[i] > sides[(i + 2) % 3]);
        reduced[i] = MIN(sides[i], units * unit + sides[i] % unit);
    }
    return (MatmulShape){reduced[0], reduced[1], reduced[2]};
}

static void set_coverage(Diagnosis *diagnosis, const KernelSubject *subject,
                         Examination *examination)
{
    Trial *traced = examination->traced, *shown = examination->real ? examination->real : traced;
    if (shown->result->fault)
        return;
    Tiling tiling = subject->tiling;
    if (subject->span == SPAN_ALL_OF_C)
        tiling =
            (Tiling){.layout = LAYOUT_ONE_BLOCK, .rows = shown->shape.m, .columns = shown->shape.n};
    coverage_free(diagnosis->coverage);
    diagnosis->coverage = coverage_new(shown->shape, examination->geometry.launch, tiling,
                                       g_steal_pointer(&shown->untouched),
                                       traced ? g_steal_pointer(&traced->writers) : NULL,
                                       traced && traced->result->trace.complete);
    diagnosis->coverage->is_reduced =
        memcmp(&shown->shape, &subject->shape, sizeof(MatmulShape)) != 0;
}

/* A second trace, on varied numbers. It tells a harmless double write from a race that equal data
 * hid, and shows all of a fault that only some blocks of the first trace were searched for. */
static gboolean trace_again(Work *work, MatmulShape shape, gboolean wrong, GError **error)
{
    KernelSubject *subject = &work->subject;
    Diagnosis *diagnosis = work->diagnosis;
    gboolean is_reduced = memcmp(&shape, &subject->shape, sizeof shape) != 0;
    g_auto(IntegerOperands) integers = {0};
    if (!integers_init(&integers, shape, error))
        return FALSE;
    g_autoptr(Examination) second =
        examine(subject, integers.a, integers.b, subject_geometry(subject, shape, TRUE),
                EXAMINE_TRACE_ONLY, error);
    if (!second)
        return FALSE;
    sandbox_find_lines(subject->traced.sandbox, second->traced->result);
    g_autoptr(GPtrArray) found = findings_new();
    find_in_trace(found, subject, second, wrong);
    for (guint i = 0; i < found->len; i++) {
        Finding *finding = found->pdata[i];
        if (finding->severity != SEVERITY_FAULT ||
            findings_have(diagnosis->findings, finding->kind))
            continue;
        g_autofree char *detail = finding->detail;
        finding->detail = is_reduced ? g_strdup_printf(_("Traced at %zu×%zu times %zu×%zu. %s"),
                                                       shape.m, shape.k, shape.k, shape.n, detail)
                                     : g_steal_pointer(&detail);
        findings_add(diagnosis->findings, *finding);
        *finding = (Finding){0};
    }
    if (is_reduced && second->traced->result->trace.complete)
        set_coverage(diagnosis, subject, second);
    return TRUE;
}

static gboolean find_faults(Work *work, GError **error)
{
    KernelSubject *subject = &work->subject;
    Examination *examination = work->examination;
    GPtrArray *findings = work->diagnosis->findings;
    const Product *product = &work->result->product;
    gboolean stopped = examination->shown->result->fault != NULL;
    gboolean wrong = !stopped && work->result->verdict == VERDICT_WRONG;
    /* A card may be right by luck where the emulator, which poisons shared memory, is not. */
    const Trial *traced = examination->traced;
    gboolean poisoned = FALSE;
    for (gsize i = 0; traced && !stopped && i < table_count(traced->c) && !poisoned; i++)
        poisoned = !traced->untouched[i] && isnan(table_at(traced->c, i)) &&
                   !isnan(table_at(work->result->sides[SIDE_CPU].c, i));

    find_in_launch(findings, subject, examination);
    if (wrong)
        find_mistake(findings, subject, product->a, product->b, examination->shown);
    find_in_trace(findings, subject, examination, wrong || poisoned);
    if (wrong)
        find_stray_nan(findings, examination->shown, work->result->sides[SIDE_CPU].c);
    set_coverage(work->diagnosis, subject, examination);
    if (!traced || stopped)
        return TRUE;

    gboolean can_reduce = !traced->result->trace.complete && subject_takes_other_shapes(subject) &&
                          !subject->kernel->grid.x && (wrong || findings_first_fault(findings));
    if ((can_reduce || findings_have(findings, FINDING_DUPLICATE_WRITE)) &&
        !trace_again(work, can_reduce ? reduced_shape(subject) : subject->shape, wrong, error))
        return FALSE;
    if (findings_have(findings, FINDING_RACE))
        findings_remove(findings, FINDING_DUPLICATE_WRITE);
    return TRUE;
}

/* In a small matrix every access falls in a sector or two, so one block is traced in a larger. */
static gboolean find_patterns(Work *work, GError **error)
{
    KernelSubject *subject = &work->subject;
    const Trial *traced = work->examination->traced;
    g_autoptr(Trial) roomy = NULL;
    if (!traced || work->examination->shown->result->fault)
        return TRUE;
    MatmulShape shape = traced->shape;
    if (MIN(shape.m, MIN(shape.n, shape.k)) < PATTERN_SIDE / 2 &&
        subject_takes_other_shapes(subject)) {
        g_auto(IntegerOperands) integers = {0};
        if (!integers_init(&integers, (MatmulShape){PATTERN_SIDE, PATTERN_SIDE, PATTERN_SIDE},
                           error))
            return FALSE;
        TrialSetup setup = {
            .a = integers.a,
            .b = integers.b,
            .launch = traced->launch,
            .zeroed = TRUE,
            .first_block_only = TRUE,
        };
        if (!(roomy = trial_run(subject, &subject->traced, &setup, error)))
            return FALSE;
        sandbox_find_lines(subject->traced.sandbox, roomy->result);
        traced = roomy->result->stop == STOP_NONE ? roomy : traced;
    }
    g_ptr_array_unref(work->diagnosis->patterns);
    work->diagnosis->patterns = patterns_from(&traced->result->trace);
    work->diagnosis->patterns_shape = traced->shape;
    return TRUE;
}

static gboolean run_check(Work *work, GError **error)
{
    Diagnosis *diagnosis = work->diagnosis;
    const GError *fault = work->examination->shown->result->fault;
    gboolean is_faulty =
        findings_first_fault(diagnosis->findings) || work->result->verdict == VERDICT_WRONG;
    gboolean may_pass_elsewhere = !fault || fault->code == FAULT_ASSERT ||
                                  fault->code == FAULT_MISALIGNED_ADDRESS ||
                                  dim3_volume(diagnosis->geometry.launch.grid) == 0;
    gboolean asked =
        work->subject.kernel->check && !findings_have(diagnosis->findings, FINDING_TIMEOUT);
    if (!asked && !(is_faulty && may_pass_elsewhere && check_is_quick(&work->subject)))
        return TRUE;
    progress_phase(work->subject.progress, _("Trying awkward shapes…"), 0.6, 1);
    return (diagnosis->check =
                check_shapes(&work->subject, is_faulty, diagnosis->findings, error)) != NULL;
}

/* A trace gives only lines of the kernel's own file, never of a header. */
static void name_file(GPtrArray *findings, const char *name)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        finding->file = g_strdup(name);
        for (guint j = 0; finding->also && j < finding->also->len; j++)
            g_array_index(finding->also, FindingPlace, j).file = g_strdup(name);
    }
}

static char *fault_sentence(const Finding *fault, gboolean lucky)
{
    if (!lucky)
        return g_strdup_printf(_("Wrong: %s."), fault->title);
    if (fault->kind == FINDING_FAILS_ON_SHAPES)
        return g_strdup_printf(_("These numbers are right, but %s."), fault->title);
    return g_strdup_printf(_("Wrong, though these numbers came out right: %s."), fault->title);
}

/* A faulty kernel is wrong whatever its numbers, which then only follow as a detail. */
static void conclude(Work *work)
{
    Diagnosis *diagnosis = work->diagnosis;
    MatmulResult *result = work->result;
    const Finding *fault = findings_first_fault(diagnosis->findings);
    gboolean lucky = !diagnosis->fault && result->verdict != VERDICT_WRONG;
    diagnosis->verdict = fault ? VERDICT_WRONG : result->verdict;
    diagnosis->sentence = fault ? fault_sentence(fault, lucky) : g_strdup(result->sentence);
    if (!fault && result->verdict == VERDICT_WRONG)
        g_ptr_array_insert(diagnosis->notes, 0,
                           g_strdup(_("No stray access, race or common slip was found, so look at "
                                      "the arithmetic: follow the worst entry term by term.")));
    if (diagnosis->fault)
        return;
    if (fault) {
        result->verdict = VERDICT_WRONG;
        g_ptr_array_set_size(result->details, lucky ? 0 : MIN(result->details->len, 1));
        g_free(result->sentence);
        result->sentence = g_strdup(diagnosis->sentence);
    }
    diagnosis->result = matmul_result_ref(result);
}

static void describe_run(Work *work)
{
    const KernelSubject *subject = &work->subject;
    const SandboxResult *result = work->examination->shown->result;
    Diagnosis *diagnosis = work->diagnosis;
    diagnosis->fault = result->fault ? g_error_copy(result->fault) : NULL;
    diagnosis->output = g_strdup(result->output);
    diagnosis->function = g_strdup(subject->program->entry);
    diagnosis->functions = g_strdupv(subject->program->kernel_names);
    diagnosis->arguments = binding_text(&subject->binding);
    diagnosis->geometry = work->examination->geometry;
    diagnosis->launch_sentence = launch_sentence(subject, &diagnosis->geometry);
    diagnosis->launch_text = g_strdup(subject->program->launch_text);
    diagnosis->launch_line = subject->program->launch_line;
    diagnosis->standalone =
        standalone_program(subject, &work->result->product, &diagnosis->geometry.launch);
    add_notes(diagnosis->notes, subject, work->examination, work->request->type);
}

static gboolean run_kernel(Work *work, GError **error)
{
    KernelSubject *subject = &work->subject;
    const Product *product = &work->result->product;
    progress_phase(subject->progress, _("Running your kernel…"), 0.2, 0.3);
    if (!(work->examination =
              examine(subject, product->a, product->b,
                      subject_geometry(subject, subject->shape, TRUE), EXAMINE_ON_DEVICE, error)))
        return FALSE;
    if (work->examination->traced)
        sandbox_find_lines(subject->traced.sandbox, work->examination->traced->result);
    describe_run(work);
    return work->diagnosis->fault || judge(work, error);
}

Diagnosis *diagnosis_run(const MatmulRequest *request, const UserKernel *kernel, Progress *progress,
                         GError **error)
{
    if (request->device->kind == DEVICE_CPU) {
        fail(error, LOCKSTEP_ERROR_INPUT, _("A CUDA kernel needs a GPU or the emulator."));
        return NULL;
    }
    g_auto(Work) work = {
        .subject =
            {
                .kernel = kernel,
                .device = request->device,
                .progress = progress,
                .shape = {request->a->rows, request->b->columns, request->a->columns},
            },
        .request = request,
        .result = matmul_result_new(),
        .diagnosis = g_atomic_rc_box_new0(Diagnosis),
    };
    work.diagnosis->findings = findings_new();
    work.diagnosis->notes = g_ptr_array_new_with_free_func(g_free);
    work.diagnosis->patterns = g_ptr_array_new();
    if (!prepare(&work, error) || !run_kernel(&work, error) || !find_faults(&work, error) ||
        !find_patterns(&work, error) || !run_check(&work, error))
        return NULL;
    name_file(work.diagnosis->findings, kernel->name);
    conclude(&work);
    return g_steal_pointer(&work.diagnosis);
}

const char *diagnosis_check_remark(const Diagnosis *diagnosis)
{
    return diagnosis->check && !findings_have(diagnosis->findings, FINDING_FAILS_ON_SHAPES)
               ? diagnosis->check->sentence
               : NULL;
}

gboolean diagnosis_found_no_fault(const Diagnosis *diagnosis)
{
    return diagnosis->findings->len == 0 && diagnosis->verdict != VERDICT_WRONG &&
           diagnosis->patterns->len > 0;
}

GError *diagnosis_locate_fault(const Diagnosis *diagnosis)
{
    const Finding *stop = findings_first_fault(diagnosis->findings);
    GError *fault = g_error_copy(diagnosis->fault);
    if (stop->has_thread && stop->line) {
        g_free(fault->message);
        fault->message = finding_locate(NULL, stop->line, stop->detail);
    }
    return fault;
}

char *diagnosis_host_code(const Diagnosis *diagnosis)
{
    return diagnosis->launch_text
               ? finding_locate(NULL, diagnosis->launch_line, diagnosis->launch_text)
               : NULL;
}

Diagnosis *diagnosis_ref(Diagnosis *diagnosis)
{
    return g_atomic_rc_box_acquire(diagnosis);
}

static void diagnosis_clear(gpointer data)
{
    Diagnosis *diagnosis = data;
    g_clear_pointer(&diagnosis->result, matmul_result_unref);
    g_clear_error(&diagnosis->fault);
    g_free(diagnosis->sentence);
    g_ptr_array_unref(diagnosis->findings);
    g_ptr_array_unref(diagnosis->notes);
    g_free(diagnosis->function);
    g_strfreev(diagnosis->functions);
    g_free(diagnosis->arguments);
    g_free(diagnosis->launch_sentence);
    g_free(diagnosis->launch_text);
    coverage_free(diagnosis->coverage);
    g_ptr_array_unref(diagnosis->patterns);
    check_outcome_free(diagnosis->check);
    g_free(diagnosis->output);
    g_free(diagnosis->standalone);
}

void diagnosis_unref(Diagnosis *diagnosis)
{
    g_atomic_rc_box_release_full(diagnosis, diagnosis_clear);
}
