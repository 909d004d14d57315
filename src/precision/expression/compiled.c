/* Compiles formulas' source with NVRTC, or failing that with nvcc. */
#include "precision/expression/compiled.h"

#include "base/errors.h"
#include "base/text.h"
#include "device/compiler/compilation.h"
#include "device/compiler/generated.h"

/* Compiled sources that are kept, so that going back to an expression is quick. */
#define MAX_REMEMBERED 64

static gboolean is_unavailable(const GError *error)
{
    return g_error_matches(error, LOCKSTEP_ERROR, LOCKSTEP_ERROR_UNAVAILABLE);
}

static RuntimeProgram *compile(const char *source, EvalBuild build, const Device *device,
                               GError **error)
{
    const char *names[] = {"compiled.cuh", "double-single.h", "portable.h",
                           "scan.h",       "step.h",          NULL};
    const char *texts[G_N_ELEMENTS(names)] = {NULL};
    for (int i = 0; names[i]; i++) {
        g_autofree char *path = g_strconcat("kernels/precision/", names[i], NULL);
        texts[i] = text_from_resource(path);
    }
    /* The emulator learns from the lines what was fused. */
    const char *options[] = {"-lineinfo", "--std=c++17",
                             build == BUILD_GPU ? NULL : build_title(build), NULL};
    /* With a driver, NVRTC keeps a cache of its own, and can answer a request for fast maths with
     * the same source built without it. An empty kernel makes each build's source its own. */
    g_autofree char *marked =
        g_strdup_printf("%sextern \"C\" __global__ void build_%d() {}\n", source, build);
    gboolean is_card = device->kind == DEVICE_GPU;
    RuntimeSource whole = {.name = "expression.cu",
                           .text = marked,
                           .options = options + is_card,
                           .header_names = names,
                           .header_texts = texts,
                           .wants_ptx = !is_card};
    if (is_card)
        return runtime_compile(&whole, device->capability, error);
    g_autoptr(GError) failure = NULL;
    RuntimeProgram *program = runtime_compile(&whole, EMULATED_CAPABILITY, &failure);
    if (is_unavailable(failure))
        return nvcc_compile_generated(&whole, EMULATED_CAPABILITY, error);
    if (!program)
        g_propagate_error(error, g_steal_pointer(&failure));
    return program;
}

static RuntimeProgram *copy_program(const RuntimeProgram *program)
{
    RuntimeProgram copy = {.image = g_bytes_ref(program->image), .ptx = g_strdup(program->ptx)};
    return g_memdup2(&copy, sizeof copy);
}

RuntimeProgram *compiled_source_get(const char *source, EvalBuild build, const Device *device,
                                    GError **error)
{
    static GMutex lock;
    static GHashTable *remembered;
    g_autofree char *key =
        g_strdup_printf("%d %d %d %s", build, device->kind, device->capability, source);

    g_mutex_lock(&lock);
    if (!remembered)
        remembered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                           (GDestroyNotify)runtime_program_free);
    RuntimeProgram *program = g_hash_table_lookup(remembered, key);
    if (program)
        program = copy_program(program);
    g_mutex_unlock(&lock);
    if (program || !(program = compile(source, build, device, error)))
        return program;

    g_mutex_lock(&lock);
    if (g_hash_table_size(remembered) == MAX_REMEMBERED)
        g_hash_table_remove_all(remembered);
    g_hash_table_replace(remembered, g_steal_pointer(&key), copy_program(program));
    g_mutex_unlock(&lock);
    return program;
}

gboolean compiled_module_load(CompiledModule *module, Queue *queue, const char *source,
                              EvalBuild build, GError **error)
{
    const Device *device = queue_get_device(queue);
    g_autoptr(GError) failure = NULL;
    g_autoptr(RuntimeProgram) program = compiled_source_get(source, build, device, &failure);
    if (is_unavailable(failure))
        return TRUE;
    if (!program) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    if (device->kind == DEVICE_GPU)
        return (module->on_card = runtime_module_load(queue, program->image, error)) != NULL;
    return (module->emulated = emulated_module_new(program->ptx, program->image, error)) != NULL;
}

void compiled_module_clear(CompiledModule *module)
{
    g_clear_pointer(&module->on_card, runtime_module_free);
    g_clear_pointer(&module->emulated, emulated_module_free);
}
