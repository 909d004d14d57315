/* Precision's commands. Each reads its options into the inputs of a view, runs, and prints the
 * report that the view would copy. */
#pragma once

#include "cli/bench.h"

Status eval_command(const Command *command, char **arguments);
Status sum_command(const Command *command, char **arguments);
Status sweep_command(const Command *command, char **arguments);
Status compare_command(const Command *command, char **arguments);

gboolean sum_bench(Bench *bench, GError **error);
