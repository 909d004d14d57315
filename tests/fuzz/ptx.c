/* Any PTX. Whatever is read must also run without harm to the emulator, however it ends. */
#include "device/ptx/checks.h"
#include "targets.h"

#define MOST_BYTES 65536 /* of a variable, and of shared memory */
#define MOST_INSTRUCTIONS 20000
#define ARRAY_ADDRESS 0x200000000000U
#define ARRAY_BYTES 16384
#define GAP ((guint64)1 << 32)

static gboolean place_variables(PtxProgram *program, PtxMemory *memory, GPtrArray *storage)
{
    guint count = ptx_program_count_variables(program);
    for (guint i = 0; i < count; i++) {
        PtxVariable *variable = ptx_program_get_variable(program, i);
        if (variable->size > MOST_BYTES)
            return FALSE;
        variable->address = ARRAY_ADDRESS + GAP * (i + 1);
    }
    for (guint i = 0; i < count; i++) {
        const PtxVariable *variable = ptx_program_get_variable(program, i);
        guint8 *bytes = g_malloc(MAX(variable->size, 1));
        g_ptr_array_add(storage, bytes);
        ptx_program_initialize_variable(program, i, bytes);
        ptx_memory_add(
            memory,
            (PtxRegion){.address = variable->address, .size = variable->size, .bytes = bytes});
    }
    return TRUE;
}

/* Every argument points at one array, which is also the one texture. */
static PtxEnding run_kernel(const PtxKernel *kernel, PtxMemory *memory, PtxChecks *checks)
{
    gsize words = kernel->parameter_bytes / sizeof(guint64) + 1;
    g_autofree guint64 *arguments = g_new(guint64, words);
    for (gsize i = 0; i < words; i++)
        arguments[i] = ARRAY_ADDRESS;
    g_auto(PtxOutcome) outcome = ptx_run(&(PtxRequest){
        .kernel = kernel,
        .launch = {.grid = {2, 1, 1}, .block = {40, 1, 1}, .shared_bytes = 256},
        .arguments = (const guint8 *)arguments,
        .memory = memory,
        .is_trial = checks != NULL,
        .observers = checks ? ptx_checks_get_observers(checks) : NULL,
        .most_instructions = MOST_INSTRUCTIONS,
    });
    g_assert_true(outcome.ending == PTX_FINISHED || outcome.place.source != NULL);
    return outcome.ending;
}

char *fuzz_ptx(GBytes *input)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = fuzz_text(input);
    g_autoptr(PtxProgram) program = ptx_program_read((const char *const *)&text, 1, &error);
    if (!program)
        return fuzz_refusal(error);

    g_autoptr(PtxMemory) memory = ptx_memory_new();
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    g_autofree guint8 *array = g_malloc0(ARRAY_BYTES);
    ptx_memory_add(memory,
                   (PtxRegion){.address = ARRAY_ADDRESS, .size = ARRAY_BYTES, .bytes = array});
    ptx_memory_add_texture(
        memory, ARRAY_ADDRESS,
        &(PtxTexture){
            .levels =
                {{.address = ARRAY_ADDRESS, .row_bytes = 64, .width = 8, .height = 8, .depth = 6}},
            .level_count = 1,
            .channel_count = 2,
            .channel_bytes = 4,
            .filters_linearly = TRUE});
    if (!place_variables(program, memory, storage))
        return g_strdup("too large to try");

    const char *name = ptx_program_get_kernel_name(program, 0);
    const PtxKernel *kernel = name ? ptx_program_get_kernel(program, name, &error) : NULL;
    if (!kernel)
        return name ? fuzz_refusal(error) : g_strdup("no kernel");
    if (kernel->shared_bytes > MOST_BYTES)
        return g_strdup("too large to try");
    g_autoptr(PtxChecks) checks = ptx_checks_new(NULL);
    ptx_checks_note_allocation(checks, ARRAY_ADDRESS, ARRAY_BYTES);
    run_kernel(kernel, memory, checks);
    return g_strdup_printf("ending %d", run_kernel(kernel, memory, NULL));
}
