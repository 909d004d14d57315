/* The order of things: compile, run, gather findings, judge, try a fix. With a card, a program that
 * needs what Lockstep's runtime lacks is built a second time, against NVIDIA's. */
#include "program/program.h"

#include "base/errors.h"
#include "base/stopwatch.h"
#include "program/findings/findings.h"
#include "program/fixes/fixes.h"
#include "program/verdict.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define COMPILING_SHARE 0.3

typedef struct {
    const ProgramInputs *inputs;
    const Device *device;
    const ProgramWatch *watch;
    Progress *progress;
    off_t input_start;
} Job;

static void begin_phase(const Job *job, const char *name, double start, double end)
{
    progress_phase(job->progress, job->inputs->phase ? job->inputs->phase : name, start, end);
}

static void take_from_compilation(ProgramResult *result, const Compilation *compilation)
{
    messages_add_all(result->messages, compilation->messages);
    for (guint i = 0; i < compilation->ptx->len; i++)
        g_ptr_array_add(result->ptx, g_strdup(compilation->ptx->pdata[i]));
    for (guint i = 0; i < compilation->tree->files->len; i++) {
        const TreeFile *file = compilation->tree->files->pdata[i];
        g_autofree char *text = g_utf8_make_valid(file->text, -1);
        source_files_add(result->sources, file->name, text);
    }
}

static gboolean run_and_judge(const Job *job, const Compilation *compilation, ProgramResult *result,
                              GError **error)
{
    g_auto(ProgramRun) run = {
        .inputs = job->inputs,
        .compilation = compilation,
        .watch = job->watch,
        .progress = job->progress,
        .result = result,
        .started_at = g_get_real_time() / G_USEC_PER_SEC,
        .input_start = job->input_start,
    };
    begin_phase(job, _("Running the program"), COMPILING_SHARE, 1);
    if (!program_run_perform(&run, error))
        return FALSE;
    program_gather_findings(&run);
    result->traffic = traffic_new(&run);
    result->rounding = rounding_study(&run);
    program_try_fixes(&run);
    program_judge(&run);
    program_add_notes(&run);
    return progress_check(job->progress, error);
}

static ProgramResult *try_with(const Job *job, JournalRuntime runtime, GError **error)
{
    CompileSettings settings = {
        .runtime = runtime,
        .device = job->device,
        .wants_debug_ptx =
            runtime == JOURNAL_RUNTIME_LOCKSTEP && job->inputs->check != JOURNAL_CHECK_NONE,
        .is_unconfined = job->inputs->is_unconfined,
        .skips_cache = job->inputs->is_compiled_afresh,
    };
    begin_phase(job, _("Compiling"), 0, COMPILING_SHARE);
    double started = stopwatch_now();
    g_autoptr(Compilation) compilation =
        compilation_new(&job->inputs->source, &settings, job->progress, error);
    if (!compilation)
        return NULL;
    g_autoptr(ProgramResult) result = program_result_new(job->device);
    result->compile_seconds = stopwatch_now() - started;
    take_from_compilation(result, compilation);
    if (!compilation->executable)
        program_judge_unbuilt(result);
    else if (!run_and_judge(job, compilation, result, error))
        return NULL;
    return g_steal_pointer(&result);
}

/* Takes `first`, which met a lack, and keeps it if NVIDIA's libraries do not help either. */
static ProgramResult *try_with_nvidias(const Job *job, ProgramResult *first, GError **error)
{
    g_autoptr(ProgramResult) lacking = first;
    g_autoptr(ProgramResult) second = try_with(job, JOURNAL_RUNTIME_NVIDIA, error);
    if (!second)
        return NULL;
    if (second->ending == PROGRAM_UNSUPPORTED)
        return g_steal_pointer(&lacking);
    const SourceMessage *lack = messages_first(lacking->messages, MESSAGE_LACK);
    messages_add(second->messages, MESSAGE_WARNING, lack->file, lack->line, "%s", lack->text);
    if (lacking->run_seconds > 0)
        g_ptr_array_add(
            second->notes,
            g_strdup(_("It was started twice: the first run ended where it met that.")));
    return g_steal_pointer(&second);
}

ProgramResult *program_run(const ProgramInputs *inputs, const Device *device,
                           const ProgramWatch *watch, Progress *progress, GError **error)
{
    if (device->kind == DEVICE_CPU) {
        fail(error, LOCKSTEP_ERROR_INPUT,
             _("A CUDA program runs on a GPU or on the emulator, and not on the CPU alone."));
        return NULL;
    }
    if (!inputs->source.files || inputs->source.files->len == 0) {
        fail(error, LOCKSTEP_ERROR_INPUT, _("There is no program to run."));
        return NULL;
    }
    Job job = {.inputs = inputs, .device = device, .watch = watch, .progress = progress};
    job.input_start = inputs->inherits_input ? lseek(STDIN_FILENO, 0, SEEK_CUR) : -1;
    ProgramResult *result = try_with(&job, JOURNAL_RUNTIME_LOCKSTEP, error);
    if (result && result->ending == PROGRAM_UNSUPPORTED && !result->has_verdict &&
        device->kind == DEVICE_GPU) {
        if (job.input_start >= 0)
            lseek(STDIN_FILENO, job.input_start, SEEK_SET);
        result = try_with_nvidias(&job, result, error);
    }
    if (result)
        result->report = program_report_new(result, inputs);
    return result;
}
