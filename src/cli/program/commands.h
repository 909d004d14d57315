/* The Program lab's command and benchmark. */
#pragma once

#include "cli/bench.h"

Status run_command(const Command *command, char **arguments);
gboolean program_bench_emulator(Bench *bench, GError **error);

/* If there is no compiler, says what is fetched and under whose licence, and fetches it. */
gboolean cli_provide_compiler(Progress *progress, GError **error);
