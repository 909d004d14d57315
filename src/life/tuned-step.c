/* Plans the tuned kernel's launches, by estimating the cost of each shape of tile or strip, and
 * runs the plan. */
#include "life/tuned-step.h"

#include "life/rule-kernel.h"
#include "life/rule.h"
#include "life/tuned.h"

#define WARPS_PER_BLOCK (LIFE_TUNED_BLOCK / 32)
#define MOST_WAVES 8
/* In words. It keeps the memory beyond two bits a cell under 64 MiB. */
#define LARGEST_MAILBOX ((size_t)1 << 22)
/* A run of another rule that gets this far is likely to repay compiling a kernel for it. */
#define UPDATES_BEFORE_COMPILING 5e11

extern const KernelCode life_small_tiles_conway_code, life_small_tiles_code,
    life_large_tiles_conway_code, life_large_tiles_code, life_strips_conway_code, life_strips_code,
    life_interleave_code, life_deinterleave_code, life_mend_seam_code;

static const struct {
    const KernelCode *conway, *any_rule;
    int words, rows; /* of a tile */
} shapes[] = {
    [LIFE_SHAPE_SMALL_TILES] = {&life_small_tiles_conway_code, &life_small_tiles_code,
                                LIFE_SMALL_TILE_WORDS, LIFE_SMALL_TILE_ROWS},
    [LIFE_SHAPE_LARGE_TILES] = {&life_large_tiles_conway_code, &life_large_tiles_code,
                                LIFE_LARGE_TILE_WORDS, LIFE_LARGE_TILE_ROWS},
    [LIFE_SHAPE_STRIPS] = {&life_strips_conway_code, &life_strips_code},
};

struct LifeTuning {
    LifeShape shape;
    unsigned long long *mail;
    guint32 next_stamp;

    /* For a rule other than Life. */
    LifeRule rule;
    double updates;
    LifeRuleKernel *rule_kernel;
};

typedef struct {
    LifeShape shape;
    const KernelCode *code;
    guint64 blocks;
    int band_rows;
    double cost; /* the words that the busiest scheduler steps in a generation */
} Plan;

static LifeTuning *tuning_of(LifeSide *side)
{
    if (!side->tuning)
        side->tuning = g_new0(LifeTuning, 1);
    return side->tuning;
}

void life_tuning_set_shape(LifeSide *side, LifeShape shape)
{
    tuning_of(side)->shape = shape;
}

void life_tuning_free(LifeTuning *tuning)
{
    if (tuning)
        life_rule_kernel_free(tuning->rule_kernel);
    g_free(tuning);
}

static const KernelCode *built_in_code(const LifeSide *side, LifeShape shape)
{
    return life_rule_is_conway(side->board.grid.rule) ? shapes[shape].conway
                                                      : shapes[shape].any_rule;
}

/* Replaces the plan's built-in kernel once one made for the rule is ready. */
static gboolean specialise(LifeSide *side, Plan *plan, double updates, gboolean waits,
                           GError **error)
{
    LifeTuning *tuning = tuning_of(side);
    LifeRule rule = side->board.grid.rule;
    if (side->device->kind != DEVICE_GPU || life_rule_is_conway(rule))
        return TRUE;
    if (!life_rule_equal(rule, tuning->rule)) {
        g_clear_pointer(&tuning->rule_kernel, life_rule_kernel_free);
        tuning->rule = rule;
        tuning->updates = 0;
    }
    tuning->updates += updates;
    if (!tuning->rule_kernel && tuning->updates >= UPDATES_BEFORE_COMPILING)
        tuning->rule_kernel = life_rule_kernel_new(
            rule, shapes[plan->shape].words, shapes[plan->shape].rows, side->device->capability);
    return !tuning->rule_kernel ||
           life_rule_kernel_take(tuning->rule_kernel, side->queue, waits, &plan->code, error);
}

static Plan plan_tiles(const LifeSide *side, LifeShape shape)
{
    int words = shapes[shape].words, rows = shapes[shape].rows;
    LifeGrid grid = side->board.grid;
    guint64 tiles = (guint64)life_tiles_across(grid, words) * life_tiles_down(grid, rows);
    guint64 blocks = divide_up(tiles, WARPS_PER_BLOCK);
    /* Tiles are not interleaved, and they stop to exchange cells. */
    const double dearer_than_strips = 1.3;
    return (Plan){shape, built_in_code(side, shape), blocks,
                  .cost = (double)divide_up(blocks, side->device->multiprocessors) * words * rows *
                          dearer_than_strips};
}

/* Tall bands overlap least, but the last wave of blocks should be as full as the others. */
static Plan plan_strips(const LifeSide *side)
{
    LifeGrid grid = side->board.grid;
    guint64 wave = (guint64)side->device->multiprocessors * LIFE_STRIP_BLOCKS;
    guint64 block_lanes = (guint64)WARPS_PER_BLOCK * LIFE_STRIP_LANES;
    guint64 band_lanes = life_strip_groups(grid) + 2;
    Plan best = {.cost = G_MAXDOUBLE};
    for (guint64 waves = 1; waves <= MOST_WAVES; waves++) {
        guint64 bands = MAX(waves * wave * block_lanes / band_lanes, 1);
        int rows = (int)divide_up(grid.height, 2 * bands) * 2;
        guint64 blocks = divide_up(divide_up(grid.height, rows) * band_lanes, block_lanes);
        /* Some warps finish late, which costs less the shorter their bands are. */
        const double stragglers = 0.08;
        double cost = ((double)divide_up(blocks, wave) + stragglers) * LIFE_STRIP_BLOCKS * 4 *
                      (rows + 2 * LIFE_STRIP_GENERATIONS);
        if (cost < best.cost)
            best = (Plan){LIFE_SHAPE_STRIPS, built_in_code(side, LIFE_SHAPE_STRIPS), blocks, rows,
                          cost};
    }
    return best;
}

static Plan cheaper(Plan first, Plan second)
{
    return second.cost < first.cost ? second : first;
}

static gboolean clear_mail(LifeSide *side, GError **error)
{
    LifeTuning *tuning = side->tuning;
    gsize bytes = 2 * life_mailbox_size(side->board.grid) * sizeof *tuning->mail;
    if (!tuning->mail && !(tuning->mail = queue_alloc(side->queue, bytes, error)))
        return FALSE;
    tuning->next_stamp = queue_fill(side->queue, tuning->mail, 0, bytes, error) ? 1 : 0;
    return tuning->next_stamp != 0;
}

static gboolean run_tiles(LifeSide *side, Plan plan, int generations, GError **error)
{
    LifeTuning *tuning = side->tuning;
    int rounds = (int)divide_up(generations, LIFE_TILE_HALO);
    gboolean has_stamps = tuning->next_stamp > 0 && tuning->next_stamp < G_MAXINT32;
    if (rounds > 1 && !has_stamps && !clear_mail(side, error))
        return FALSE;
    LifeTileJob job = {side->board.cells, side->spare,          side->board.grid,
                       generations,       .mail = tuning->mail, .first_stamp = tuning->next_stamp};
    tuning->next_stamp += rounds > 1 ? rounds : 0;

    /* Tiles can wait for each other only if all are running at once. */
    Launch launch = {{plan.blocks, 1, 1}, {LIFE_TUNED_BLOCK, 1, 1}};
    launch.cooperative = rounds > 1 && side->device->kind == DEVICE_GPU &&
                         plan.blocks <= (guint64)side->device->multiprocessors * LIFE_TILE_BLOCKS;
    for (; job.first_round < rounds; job.first_round = job.end_round) {
        job.end_round = launch.cooperative ? rounds : job.first_round + 1;
        if (!queue_launch(side->queue, plan.code, launch, (void *[]){&job}, error))
            return FALSE;
    }
    life_side_swap(side, generations);
    return TRUE;
}

static gboolean launch_on_both(LifeSide *side, const KernelCode *code, guint64 threads,
                               GError **error)
{
    return queue_launch(side->queue, code, launch_covering(threads, 1, (Dim3){256, 1, 1}),
                        (void *[]){&side->board.cells, &side->spare, &side->board.grid}, error);
}

/* This works in place, so it must not be cancelled half way. */
static gboolean change_layout(LifeSide *side, gboolean interleaves, GError **error)
{
    queue_set_progress(side->queue, NULL);
    if (!launch_on_both(side, interleaves ? &life_interleave_code : &life_deinterleave_code,
                        life_grid_bytes(side->board.grid) / 16, error))
        return FALSE;
    side->is_interleaved = interleaves;
    queue_set_progress(side->queue, side->progress);
    return TRUE;
}

gboolean life_tuning_settle(LifeSide *side, GError **error)
{
    return !side->is_interleaved || change_layout(side, FALSE, error);
}

static gboolean run_strips(LifeSide *side, Plan plan, int generations, GError **error)
{
    LifeGrid grid = side->board.grid;
    Launch launch = {{plan.blocks, 1, 1}, {LIFE_TUNED_BLOCK, 1, 1}};

    if (!side->is_interleaved && !change_layout(side, TRUE, error))
        return FALSE;
    for (int done = 0; done < generations; done += LIFE_STRIP_GENERATIONS) {
        if (grid.wraps && grid.width % 128 && done % LIFE_SEAM_CELLS == 0 &&
            !launch_on_both(side, &life_mend_seam_code, (guint64)grid.height * 8, error))
            return FALSE;
        LifeStripJob job = {side->board.cells, side->spare, grid, plan.band_rows};
        if (!queue_launch(side->queue, plan.code, launch, (void *[]){&job}, error))
            return FALSE;
        life_side_swap(side, LIFE_STRIP_GENERATIONS);
    }
    return TRUE;
}

static Plan plan_best_tiles(const LifeSide *side)
{
    return cheaper(plan_tiles(side, LIFE_SHAPE_LARGE_TILES),
                   plan_tiles(side, LIFE_SHAPE_SMALL_TILES));
}

static Plan make_plan(LifeSide *side)
{
    LifeShape shape = tuning_of(side)->shape;
    if (shape == LIFE_SHAPE_BEST && life_mailbox_size(side->board.grid) > LARGEST_MAILBOX)
        shape = LIFE_SHAPE_STRIPS;
    if (shape == LIFE_SHAPE_BEST)
        return cheaper(plan_best_tiles(side), plan_strips(side));
    return shape == LIFE_SHAPE_STRIPS ? plan_strips(side) : plan_tiles(side, shape);
}

gboolean life_tuning_prepare(LifeSide *side, GError **error)
{
    if (side->kernel->step != life_step_tuned)
        return TRUE;
    Plan plan = make_plan(side);
    return specialise(side, &plan, UPDATES_BEFORE_COMPILING, TRUE, error) &&
           queue_prepare(side->queue, plan.code, error);
}

gboolean life_step_tuned(LifeSide *side, int generations, GError **error)
{
    LifeGrid grid = side->board.grid;
    Plan plan = make_plan(side);
    if (!specialise(side, &plan, (double)grid.width * grid.height * generations, FALSE, error))
        return FALSE;
    if (plan.shape != LIFE_SHAPE_STRIPS)
        return run_tiles(side, plan, generations, error);

    /* What is left over is less than a round, so a large board never needs a mailbox. */
    int left_over = generations % LIFE_STRIP_GENERATIONS;
    return (generations == left_over || run_strips(side, plan, generations - left_over, error)) &&
           (left_over == 0 || (life_tuning_settle(side, error) &&
                               run_tiles(side, plan_best_tiles(side), left_over, error)));
}
