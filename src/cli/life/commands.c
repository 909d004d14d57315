#include "cli/life/life.h"

#include <glib/gi18n.h>

const Command life_commands[] = {
    {"life", N_("[FILE] -n GENERATIONS"), N_("Run a Life board for some generations"),
     life_command},
    {0},
};

const BenchJob life_bench_jobs[] = {
    {"life", life_bench_kernels},
    {"files", life_bench_files},
    {0},
};
