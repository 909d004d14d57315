#include "cli/bench.h"

const Command matrix_commands[] = {
    {0},
};

const BenchJob matrix_bench_jobs[] = {
    {0},
};
