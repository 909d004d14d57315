#include "cli/precision/commands.h"

#include <glib/gi18n.h>

const Command precision_commands[] = {
    {"eval", "EXPRESSION [NAME=VALUE…]",
     N_("Evaluate an expression in every format on both sides, and explain the result"), eval_command},
    {0},
};

const BenchJob precision_bench_jobs[] = {
    {0},
};
