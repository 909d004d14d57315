/* The Matrices lab's command and benchmarks. */
#pragma once

#include "cli/bench.h"

Status matmul_command(const Command *command, char **arguments);

gboolean bench_matmul(Bench *bench, GError **error);
gboolean bench_matrix_files(Bench *bench, GError **error);
