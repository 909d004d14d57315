/* Life's rows in the tables of commands and of benchmarks. */
#include "cli/life/life.h"

#include <glib/gi18n.h>

const Command life_commands[] = {
    {
        .name = "life",
        .parameters = N_("[FILE] -n GENERATIONS"),
        .summary = N_("Run a Life board for some generations"),
        .run = life_command,
    },
    {0},
};

const BenchJob life_bench_jobs[] = {
    {.name = "life", .run = life_bench_kernels},
    {.name = "files", .run = life_bench_files},
    {0},
};
