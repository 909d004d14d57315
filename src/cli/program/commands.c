/* The Program lab's tables, and what its commands share. */
#include "cli/program/commands.h"

#include "device/compiler/nvcc.h"

#include <glib/gi18n.h>

const Command program_commands[] = {
    {
        .name = "run",
        .parameters = N_("FILE… [-- ARGUMENT…]"),
        .summary = N_("Compile a whole CUDA program, run it, and look for faults"),
        .run = run_command,
    },
    {0},
};

const BenchJob program_bench_jobs[] = {
    /* It needs a compiler. */
    {.name = "emulator", .run = program_bench_emulator, .is_only_by_name = TRUE},
    {0},
};

gboolean cli_provide_compiler(Progress *progress, GError **error)
{
    if (!nvcc_must_be_fetched())
        return TRUE;
    g_autofree char *description = nvcc_describe_fetch();
    cli_note("%s", description);
    return nvcc_fetch(progress, error);
}
