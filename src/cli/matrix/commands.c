/* The Matrices lab's rows in the tables of commands and benchmarks. */
#include "cli/matrix/matrix-commands.h"

#include <glib/gi18n.h>

const Command matrix_commands[] = {
    {
        .name = "matmul",
        .parameters = "A B",
        .summary = N_("Multiply two matrix files on the CPU and the GPU, and judge the results"),
        .run = matmul_command,
    },
    {0},
};

const BenchJob matrix_bench_jobs[] = {
    {.name = "matmul", .run = bench_matmul},
    {.name = "files", .run = bench_matrix_files},
    {0},
};
