#include "cli/precision/commands.h"

#include <glib/gi18n.h>

const Command precision_commands[] = {
    {"eval", N_("EXPRESSION [NAME=VALUE…]"),
     N_("Evaluate an expression in every format on both sides, and explain the result"),
     eval_command},
    {"sum", N_("FILE"),
     N_("Add numbers in eight ways on both sides, with each one’s error and cost"), sum_command},
    {"sweep", N_("EXPRESSION [NAME=VALUE…]"),
     N_("Find an expression’s worst error over a range, on both sides"), sweep_command},
    {"compare", N_("FIRST SECOND"),
     N_("Say whether two programs’ outputs differ by rounding or by more"), compare_command},
    {0},
};

const BenchJob precision_bench_jobs[] = {
    {"sum", sum_bench},
    {0},
};
