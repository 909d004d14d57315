/* Chooses a tile by estimating the time of each, and works out its launch. */
#include "matrix/matmul-plan.h"

/* Fitted to an H100's times. They only have to put plans in the right order. */
#define CYCLES_TO_LAUNCH 2000.0
#define CYCLES_TO_PAIR 500.0
#define CYCLES_TO_START_DIRECT 1000.0 /* nothing hides a block's first reads */
#define CYCLES_FOR_SLOW_ROW 5.0
/* For one number, on one multiprocessor. */
#define CYCLES_TO_STORE 0.23
#define CYCLES_TO_ADD 0.33
#define CYCLES_TO_COPY 0.36
#define CYCLES_TO_CUT 0.73

#define LEAST_PART_TERMS 128
/* Only a long sum hides what split's widest tile truncates. */
#define LEAST_TERMS_FOR_WIDE_SPLIT 1024

int matmul_plan_part_terms(const MatmulPlan *plan, int k)
{
    return (int)MIN(divide_up(divide_up(k, SPLIT_SPAN), plan->parts) * SPLIT_SPAN, G_MAXINT);
}

/* A block for each tile and part. Hopper's kernels count rows first, and in whole pairs. */
static Dim3 count_blocks(const MatmulPlan *plan, int m, int n, int k)
{
    guint down = divide_up(m, plan->tile->rows), across = divide_up(n, plan->tile->columns);
    guint parts = divide_up(k, matmul_plan_part_terms(plan, k));
    return matmul_tile_is_for_hopper(plan->tile)
               ? (Dim3){down + (plan->is_paired && down % 2), across, parts}
               : (Dim3){across, down, parts};
}

static gsize bytes_beside_stages(const MatmulTile *tile)
{
    gsize outbox = tile->kind == TILE_TENSOR_HOPPER ? tile->rows * HOPPER_OUTBOX_BYTES_PER_ROW : 0;
    return outbox + HOPPER_SPARE_BYTES;
}

HopperSchedule matmul_plan_schedule(const MatmulPlan *plan, const Device *device, int m, int n,
                                    int k)
{
    gsize room = device->max_block_shared - bytes_beside_stages(plan->tile);
    return (HopperSchedule){
        .stages = (int)MIN(room / plan->tile->shared_bytes, HOPPER_MOST_STAGES),
        .is_paired = plan->is_paired,
        .takes_turns = dim3_volume(count_blocks(plan, m, n, k)) > (guint64)device->multiprocessors,
        .missing_rows = MAX(plan->tile->rows - m, 0),
    };
}

Launch matmul_plan_launch(const MatmulPlan *plan, const Device *device, int m, int n, int k)
{
    const MatmulTile *tile = plan->tile;
    Launch launch = {
        .grid = count_blocks(plan, m, n, k),
        .block = {tile->threads, 1, 1},
        .shared_bytes = tile->shared_bytes,
    };
    if (!matmul_tile_is_for_hopper(tile))
        return launch;

    HopperSchedule schedule = matmul_plan_schedule(plan, device, m, n, k);
    guint team = plan->is_paired ? 2 : 1;
    launch.cluster = (Dim3){team, 1, 1};
    launch.shared_bytes = schedule.stages * tile->shared_bytes + bytes_beside_stages(tile);
    if (schedule.takes_turns) {
        /* No more blocks than it takes to finish in as many rounds: more only crowd the cache. */
        guint64 work = (guint64)launch.grid.x / team * launch.grid.y;
        guint64 rounds = divide_up(work, MAX(device->multiprocessors / team / launch.grid.z, 1));
        launch.grid = (Dim3){team * divide_up(work, rounds), 1, launch.grid.z};
    }
    return launch;
}

/* A product's multiply-adds that a multiprocessor could do in a cycle. split triples each. */
static const double peaks[] = {
    [TILE_TUNED] = 128,
    [TILE_SPLIT_THIN] = 128,
    [TILE_TENSOR_AMPERE] = 2048,
    [TILE_TENSOR_HOPPER] = 2048,
    [TILE_SPLIT_DIRECT] = 1024.0 / 3,
    [TILE_SPLIT_AMPERE] = 2048.0 / 3,
    [TILE_SPLIT_HOPPER] = 2048.0 / 3,
};

/* The copy engine is slow on rows of 16-bit numbers that begin in the middle of a sector of 32
 * bytes. Rows that do not even begin at a multiple of 16 bytes are always copied to better ones. */
static gboolean has_slow_rows(int columns)
{
    return columns % (2 * TENSOR_ROW_MULTIPLE) == TENSOR_ROW_MULTIPLE;
}

/* Cycles that a block takes for each term. Slow rows may set the pace. */
static double term_cycles(const MatmulPlan *plan, int n, int k)
{
    const MatmulTile *tile = plan->tile;
    double multiplying = tile->rows * tile->columns / (peaks[tile->kind] * tile->speed);
    if (tile->kind != TILE_TENSOR_HOPPER)
        return multiplying;
    int slow_rows = (has_slow_rows(k) && !plan->copies_a ? tile->rows : 0) +
                    (has_slow_rows(n) ? tile->columns / (plan->is_paired ? 2 : 1) : 0);
    return MAX(multiplying, slow_rows * CYCLES_FOR_SLOW_ROW / HOPPER_BOX);
}

static double estimate_cycles(const MatmulPlan *plan, const Device *device, int m, int n, int k)
{
    const MatmulTile *tile = plan->tile;
    Dim3 blocks = count_blocks(plan, m, n, k);
    double rounds = (double)divide_up(dim3_volume(blocks), device->multiprocessors);
    int depth = MAX(tile->depth, 1);
    double terms = (double)divide_up(MIN(matmul_plan_part_terms(plan, k), k), depth) * depth;
    double cycles =
        rounds * (terms * term_cycles(plan, n, k) + tile->rows * tile->columns * CYCLES_TO_STORE);
    if (tile->kind == TILE_SPLIT_DIRECT)
        cycles += rounds * CYCLES_TO_START_DIRECT;
    if (blocks.z > 1)
        cycles +=
            CYCLES_TO_LAUNCH + (double)m * n * blocks.z * CYCLES_TO_ADD / device->multiprocessors;
    if (tile->kind == TILE_SPLIT_AMPERE || tile->kind == TILE_SPLIT_HOPPER)
        cycles +=
            2 * CYCLES_TO_LAUNCH + ((double)m + n) * k * CYCLES_TO_CUT / device->multiprocessors;
    if (plan->copies_a)
        cycles += CYCLES_TO_LAUNCH + (double)m * k * CYCLES_TO_COPY / device->multiprocessors;
    /* Pairs take longer to start, and spare the L2 cache in a long run. */
    if (plan->is_paired)
        cycles = rounds > 1 ? 0.99 * cycles : cycles + CYCLES_TO_PAIR;
    return cycles;
}

static gboolean is_possible(const MatmulPlan *plan, const Device *device, int m, int n, int k)
{
    const MatmulTile *tile = plan->tile;
    if (tile->kind == TILE_SPLIT_THIN && (tile->rows == FEW_ROWS ? m > FEW_ROWS : n > FEW_COLUMNS))
        return FALSE;
    return tile->shared_bytes <= device->max_block_shared &&
           (!plan->is_paired || (matmul_tile_is_for_hopper(tile) && m > tile->rows)) &&
           (!matmul_tile_truncates_more(tile) ||
            (plan->parts == 1 && k >= LEAST_TERMS_FOR_WIDE_SPLIT));
}

/* As many as give each multiprocessor a block. tuned adds first to last, and so has one. */
static int most_parts(const MatmulTile *tile, const Device *device, int m, int n, int k)
{
    guint64 tiles = divide_up(m, tile->rows) * divide_up(n, tile->columns);
    int parts = MIN((int)(device->multiprocessors / tiles), k / LEAST_PART_TERMS);
    return tile->kind == TILE_TUNED ? 1 : MAX(parts, 1);
}

MatmulPlan matmul_plan(guint kinds, const Device *device, int m, int n, int k)
{
    MatmulPlan best = {0};
    double least = G_MAXDOUBLE;
    for (const MatmulTile *tile = matmul_tiles; tile->code; tile++) {
        int ways = tile->kind == TILE_TENSOR_HOPPER && has_slow_rows(k) ? 4 : 2;
        int choices = kinds >> tile->kind & 1 ? ways * most_parts(tile, device, m, n, k) : 0;
        for (int choice = 0; choice < choices; choice++) {
            MatmulPlan plan = {
                .tile = tile,
                .parts = 1 + choice / ways,
                .is_paired = choice % 2,
                .copies_a = choice % ways >= 2,
            };
            double cycles = estimate_cycles(&plan, device, m, n, k);
            if (cycles < least && is_possible(&plan, device, m, n, k)) {
                least = cycles;
                best = plan;
            }
        }
    }
    return best;
}
