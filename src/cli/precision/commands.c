#include "cli/bench.h"

const Command precision_commands[] = {
    {0},
};

const BenchJob precision_bench_jobs[] = {
    {0},
};
