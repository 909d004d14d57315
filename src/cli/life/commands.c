#include "cli/bench.h"

const Command life_commands[] = {
    {0},
};

const BenchJob life_bench_jobs[] = {
    {0},
};
