/* Runs a formula on a card or the emulator: compiled if it can be, and else interpreted. */
#include "base/errors.h"
#include "precision/expression/compiled.h"
#include "precision/expression/cuda-source.h"
#include "precision/expression/operation.h"
#include "precision/expression/run.h"

#include <glib/gi18n.h>

#define THREADS 64
/* The interpreter keeps every step of every thread, so it takes arguments a batch at a time. */
#define MAX_WORK_SLOTS (1 << 20)
/* Few enough that a turn at the emulator is short. */
#define EMULATED_AT_ONCE 65536

extern const KernelCode precision_evaluate;

/* Whether the step's result is that of CUDA's library or of an approximate instruction. */
static gboolean needs_hardware(const FormulaStep *step, EvalBuild build)
{
    gboolean in_float = step->type != TYPE_F64 && !type_is_whole(step->type);
    return op_is_library(step->op) || step->flags & STEP_INTRINSIC ||
           (build == BUILD_GPU_FAST && in_float && !(step->flags & STEP_UNFUSED) &&
            (step->op == OP_DIVIDE || step->op == OP_SQRT));
}

static const char *find_missing(const Device *device, const Formula *formula, EvalBuild build)
{
    for (guint i = 0; i < formula->count; i++) {
        const FormulaStep *step = &formula->steps[i];
        if (!needs_hardware(step, build))
            continue;
        if (device->kind != DEVICE_GPU)
            return cuda_source_is_quick(formula) ? _("needs a compiler") : _("too long to compile");
        if (step->flags & STEP_INTRINSIC || (build == BUILD_GPU_FAST && step->type != TYPE_F64))
            return cuda_source_is_quick(formula) ? _("needs NVRTC") : _("too long to compile");
    }
    return NULL;
}

static gpointer upload_new(Queue *queue, gconstpointer content, gsize bytes, GError **error)
{
    gpointer memory = queue_alloc(queue, bytes, error);
    return memory && queue_upload(queue, memory, content, bytes, error) ? memory : NULL;
}

/* The device's copies of what a run reads and writes. After a failure the queue frees them. */
typedef struct {
    Slot *inputs, *results;
    double *arguments;
    int count;
    gsize result_bytes;
} Buffers;

static gboolean buffers_open(Buffers *buffers, Queue *queue, const FormulaRun *run, GError **error)
{
    const Formula *formula = run->formula;
    buffers->count = (int)MAX(run->count, 1);
    buffers->result_bytes = (run->traced ? formula->count : (guint)buffers->count) * sizeof(Slot);
    return (buffers->inputs =
                upload_new(queue, formula->inputs, formula->count * sizeof(Slot), error)) &&
           (buffers->arguments = upload_new(queue, run->count ? run->arguments : &(double){0},
                                            buffers->count * sizeof(double), error)) &&
           (buffers->results = queue_alloc(queue, buffers->result_bytes, error));
}

static gboolean buffers_close(Buffers *buffers, Queue *queue, const Slot *results, FormulaRun *run,
                              GError **error)
{
    gboolean copied = queue_download(queue, run->results, results, buffers->result_bytes, error);
    queue_release(queue, buffers->inputs);
    queue_release(queue, buffers->arguments);
    queue_release(queue, buffers->results);
    return copied;
}

gboolean run_interpreted(Queue *queue, FormulaRun *run, EvalBuild build, GError **error)
{
    const Formula *formula = run->formula;
    run->modelled = build != BUILD_GPU_NO_FMA;
    run->missing = find_missing(queue_get_device(queue), formula, build);
    if (run->missing)
        return TRUE;

    g_autofree FormulaStep *model = formula_model(formula, build);
    int step_count = (int)formula->count;
    int batch = MIN(MAX_WORK_SLOTS / step_count, (int)MAX(run->count, 1));
    Buffers buffers;
    FormulaStep *steps;
    Slot *work;
    if (!buffers_open(&buffers, queue, run, error) ||
        !(steps = upload_new(queue, model, step_count * sizeof(FormulaStep), error)) ||
        !(work = queue_alloc(queue, sizeof(Slot) * batch * step_count, error)))
        return FALSE;
    for (int first = 0; first < buffers.count; first += batch) {
        int count = MIN(batch, buffers.count - first);
        double *arguments = buffers.arguments + first;
        Slot *results = buffers.results + first;
        void *parameters[] = {&steps, &step_count, &buffers.inputs, &arguments,
                              &count, &work,       &results};
        if (!queue_launch(queue, &precision_evaluate,
                          launch_covering(count, 1, (Dim3){THREADS, 1, 1}), parameters, error))
            return FALSE;
    }
    gboolean closed =
        buffers_close(&buffers, queue, run->traced ? work : buffers.results, run, error);
    queue_release(queue, steps);
    queue_release(queue, work);
    return closed;
}

static gboolean run_compiled(Queue *queue, RuntimeModule *module, guint index, FormulaRun *run,
                             GError **error)
{
    g_autofree char *symbol = g_strdup_printf("run_%u", index);
    KernelCode code;
    Buffers buffers;
    void *parameters[] = {&buffers.inputs, &buffers.arguments, &buffers.count, &buffers.results};
    run->missing = NULL;
    run->modelled = FALSE;
    return runtime_module_find(module, symbol, &code, error) &&
           buffers_open(&buffers, queue, run, error) &&
           queue_launch(queue, &code, launch_covering(buffers.count, 1, (Dim3){THREADS, 1, 1}),
                        parameters, error) &&
           buffers_close(&buffers, queue, buffers.results, run, error);
}

static gboolean run_emulated(Queue *queue, EmulatedModule *module, guint index, FormulaRun *run,
                             GError **error)
{
    g_autofree char *symbol = g_strdup_printf("run_%u", index);
    const Formula *formula = run->formula;
    int count = (int)MAX(run->count, 1);
    run->missing = NULL;
    run->modelled = FALSE;
    for (int first = 0; first < count; first += EMULATED_AT_ONCE) {
        int batch = MIN(count - first, EMULATED_AT_ONCE);
        EmulatedArgument arguments[] = {
            {.data = formula->inputs, .bytes = formula->count * sizeof(Slot), .is_array = TRUE},
            {.data = run->count ? run->arguments + first : &(double){0},
             .bytes = batch * sizeof(double),
             .is_array = TRUE},
            {.data = &batch},
            {.data = run->results + first,
             .bytes = (run->traced ? formula->count : (guint)batch) * sizeof(Slot),
             .is_array = TRUE},
        };
        if (!emulated_module_run(module, queue, symbol,
                                 launch_covering(batch, 1, (Dim3){THREADS, 1, 1}), arguments,
                                 &run->guessed, error))
            return FALSE;
    }
    return TRUE;
}

gboolean run_on_gpu(Queue *queue, FormulaRun *runs, guint count, EvalBuild build, GError **error)
{
    g_autofree char *source = cuda_source_for_runs(runs, count);
    g_auto(CompiledModule) module = {0};
    if (cuda_source_is_quick(runs[0].formula) &&
        !compiled_module_load(&module, queue, source, build, error))
        return FALSE;
    for (guint i = 0; i < count; i++)
        if (!(module.on_card    ? run_compiled(queue, module.on_card, i, &runs[i], error)
              : module.emulated ? run_emulated(queue, module.emulated, i, &runs[i], error)
                                : run_interpreted(queue, &runs[i], build, error)))
            return FALSE;
    return TRUE;
}

gboolean run_on_side(Queue *queue, FormulaRun *runs, guint count, EvalBuild build, GError **error)
{
    if (build >= BUILD_GPU && queue)
        return run_on_gpu(queue, runs, count, build, error);
    for (guint i = 0; i < count; i++) {
        if (build < BUILD_GPU)
            run_on_cpu(&runs[i], build);
        else
            runs[i].missing = _("not run");
    }
    return TRUE;
}
