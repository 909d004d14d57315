/* The least that a runtime must give the emulator. */
#include "ptx/harness.h"

static void print(gpointer printed, const char *text, gsize length, gboolean is_error)
{
    g_string_append_len(printed, text, (gssize)length);
}

void harness_init(Harness *harness, const char *ptx, gpointer array, gsize bytes, guint blocks,
                  guint threads)
{
    harness_init_assembled(harness, ptx, NULL, array, bytes, blocks, threads);
}

void harness_init_assembled(Harness *harness, const char *ptx, GBytes *cubin, gpointer array,
                            gsize bytes, guint blocks, guint threads)
{
    g_autoptr(GError) error = NULL;
    *harness = (Harness){
        .program = ptx_program_read(&ptx, 1, &error),
        .memory = ptx_memory_new(),
        .argument = HARNESS_ARRAY_ADDRESS,
        .printed = g_string_new(NULL),
    };
    g_assert_no_error(error);
    for (guint i = 0; i < ptx_program_count_variables(harness->program); i++)
        ptx_program_get_variable(harness->program, i)->address = HARNESS_VARIABLES_ADDRESS;
    if (cubin)
        g_assert_true(ptx_program_add_machine_code(harness->program, g_bytes_get_data(cubin, NULL),
                                                   g_bytes_get_size(cubin)));
    ptx_memory_add(harness->memory,
                   (PtxRegion){.address = HARNESS_ARRAY_ADDRESS, .size = bytes, .bytes = array});
    harness->request = (PtxRequest){
        .kernel = ptx_program_get_kernel(harness->program, "test", &error),
        .launch = {.grid = {blocks, 1, 1}, .block = {threads, 1, 1}},
        .arguments = (const guint8 *)&harness->argument,
        .memory = harness->memory,
        .services = {.print = print, .data = harness->printed},
    };
    g_assert_no_error(error);
}

PtxEnding harness_run(Harness *harness)
{
    ptx_outcome_clear(&harness->outcome);
    harness->outcome = ptx_run(&harness->request);
    return harness->outcome.ending;
}

void harness_clear(Harness *harness)
{
    ptx_outcome_clear(&harness->outcome);
    ptx_program_free(harness->program);
    ptx_memory_free(harness->memory);
    g_string_free(harness->printed, TRUE);
}
