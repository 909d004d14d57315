#include "cli/matrix/matrix-commands.h"

#include <glib/gi18n.h>

const Command matrix_commands[] = {
    {"matmul", "A B", N_("Multiply two matrix files on the CPU and the GPU, and judge the results"),
     matmul_command},
    {0},
};

const BenchJob matrix_bench_jobs[] = {
    {"matmul", bench_matmul},
    {"files", bench_matrix_files},
    {0},
};
