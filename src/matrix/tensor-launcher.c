/* Carries out a plan for tensor cores: pads or splits the operands, multiplies them, adds up the
 * parts of K, and mends what splitting spoiled. */
#include "matrix/tensor-launcher.h"

#include "base/errors.h"
#include "matmul/launch-shapes.h"
#include "matrix/tensor-map.h"

#include <glib/gi18n.h>

/* Compute capability 8.0. */
#define AMPERE 80
/* More parts of K than this are shared among as many threads to add. */
#define PARTS_FOR_ONE_THREAD 8

extern const KernelCode matmul_split_f32, matmul_cut_code, matmul_pad_code, matmul_add_parts_code,
    matmul_split_mend_code;

typedef enum { SCRATCH_A, SCRATCH_B, SCRATCH_PARTS, SCRATCH_FLAGS, SCRATCH_COUNT } Scratch;

struct TensorLauncher {
    Queue *queue;
    const Device *device;
    gpointer scratch[SCRATCH_COUNT];
    gsize scratch_bytes[SCRATCH_COUNT];
    guint stamp; /* counts products, so that the flags need no clearing between them */
};

/* One product on its way. */
typedef struct {
    const MatmulPlan *plan;
    MatmulOperands operands;
    MatmulTarget target;
    Launch launch;
    HopperSchedule schedule;
    gboolean has_begun;
} Job;

gboolean tensor_check(const Device *device, GError **error)
{
    if (device->kind != DEVICE_GPU)
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("This kernel needs a GPU."));
    if (device->capability < AMPERE)
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
                    _("This kernel needs a card of compute capability 8.0 or later."));
    /* The driver would translate code for an older card, in which these kernels are empty. */
    return device_can_run(device, &matmul_split_f32, error) &&
           (!device_runs_code_older_than(device, &matmul_split_f32, AMPERE) ||
            fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
                 _("This copy of Lockstep has no tensor-core code for this card. Build it again "
                   "with %d among gpu_architectures."),
                 device->capability));
}

TensorLauncher *tensor_launcher_new(Queue *queue)
{
    TensorLauncher self = {.queue = queue, .device = queue_get_device(queue)};
    return g_memdup2(&self, sizeof self);
}

void tensor_launcher_free(TensorLauncher *self)
{
    for (Scratch which = 0; which < SCRATCH_COUNT; which++)
        queue_release(self->queue, self->scratch[which]);
    g_free(self);
}

gboolean tensor_launcher_read_handed_over(TensorLauncher *self, gboolean *handed_over,
                                          GError **error)
{
    SplitFlags flags = {0};
    if (self->scratch[SCRATCH_FLAGS] &&
        !queue_download(self->queue, &flags, self->scratch[SCRATCH_FLAGS], sizeof flags, error))
        return FALSE;
    *handed_over = flags.handed_over != 0;
    return TRUE;
}

static gpointer reserve(TensorLauncher *self, Scratch which, gsize bytes, GError **error)
{
    if (bytes > self->scratch_bytes[which]) {
        queue_release(self->queue, self->scratch[which]);
        self->scratch[which] = queue_alloc(self->queue, bytes, error);
        self->scratch_bytes[which] = self->scratch[which] ? bytes : 0;
    }
    return self->scratch[which];
}

static gboolean reserve_flags(TensorLauncher *self, GError **error)
{
    return self->scratch[SCRATCH_FLAGS] ||
           (reserve(self, SCRATCH_FLAGS, sizeof(SplitFlags), error) &&
            queue_fill(self->queue, self->scratch[SCRATCH_FLAGS], 0, sizeof(SplitFlags), error));
}

/* A product's launches overlap each other, but not whatever came before it. */
static gboolean launch_next(TensorLauncher *self, Job *job, const KernelCode *code, Launch launch,
                            void **arguments, GError **error)
{
    launch.overlaps = job->has_begun;
    job->has_begun = TRUE;
    return queue_launch(self->queue, code, launch, arguments, error);
}

static gboolean add_parts(TensorLauncher *self, Job *job, GError **error)
{
    guint64 entries = (guint64)job->target.M * job->target.N;
    guint sharers = job->target.parts > PARTS_FOR_ONE_THREAD ? PARTS_FOR_ONE_THREAD : 1;
    Dim3 block = {PREPARE_THREADS / sharers, sharers, 1};
    Dim3 grid = {divide_up(entries % 4 == 0 ? entries / 4 : entries, block.x), 1, 1};
    return launch_next(self, job, &matmul_add_parts_code, (Launch){.grid = grid, .block = block},
                       (void *[]){&job->target, &job->operands.c}, error);
}

static gboolean multiply(TensorLauncher *self, Job *job, void **arguments, GError **error)
{
    const MatmulTile *tile = job->plan->tile;
    const KernelCode *code = job->operands.type == FLOAT_BF16 ? tile->bf16_code : tile->code;
    return launch_next(self, job, code, job->launch, arguments, error) &&
           (job->target.parts == 1 || add_parts(self, job, error));
}

/* Whole lines of the cache where that wastes little, and otherwise whole sectors. */
static int pitch_for(int columns)
{
    guint64 multiple = columns > 4 * HOPPER_BOX ? HOPPER_BOX : 2 * TENSOR_ROW_MULTIPLE;
    return (int)(divide_up(columns, multiple) * multiple);
}

static gboolean pad_if_needed(TensorLauncher *self, Job *job, TensorPlane planes[2], GError **error)
{
    PaddedOperand padded[2] = {0};
    guint count = 0;
    guint64 threads = 0;
    for (Scratch which = SCRATCH_A; which <= SCRATCH_B; which++) {
        TensorPlane *plane = &planes[which];
        gboolean is_asked_for = which == SCRATCH_A && job->plan->copies_a;
        if (plane->columns % TENSOR_ROW_MULTIPLE == 0 && !is_asked_for)
            continue;
        plane->pitch = pitch_for(plane->columns);
        gsize numbers = (gsize)plane->rows * plane->pitch;
        padded[count] = (PaddedOperand){
            .from = plane->values,
            .to = reserve(self, which, numbers * sizeof(guint16), error),
            .rows = plane->rows,
            .columns = plane->columns,
            .pitch = plane->pitch,
        };
        if (!(plane->values = padded[count++].to))
            return FALSE;
        threads = MAX(threads, numbers / TENSOR_ROW_MULTIPLE);
    }
    Launch launch = launch_covering(threads, count, (Dim3){PREPARE_THREADS, 1, 1});
    return count == 0 || launch_next(self, job, &matmul_pad_code, launch,
                                     (void *[]){&padded[0], &padded[1]}, error);
}

/* A box is one block's share of a tile, as hopper.cuh fetches it. Rows past the end of A are
 * slow to arrive as zeros, and their sums are never stored, so they are left out where they can be.
 */
static gboolean map_operand(TensorLauncher *self, const Job *job, gboolean is_a, TensorMap *map,
                            TensorPlane plane, GError **error)
{
    guint rows = is_a ? job->plan->tile->rows - job->schedule.missing_rows
                      : HOPPER_BOX / (job->plan->is_paired ? 2 : 1);
    return tensor_map_encode(map, self->device, plane, rows, error);
}

static gboolean launch_plain(TensorLauncher *self, Job *job, GError **error)
{
    MatmulOperands operands = job->operands;
    TensorPlane planes[] = {
        {.values = operands.a, .rows = operands.m, .columns = operands.k, .pitch = operands.k},
        {.values = operands.b, .rows = operands.k, .columns = operands.n, .pitch = operands.n},
    };
    if (!pad_if_needed(self, job, planes, error))
        return FALSE;
    if (job->plan->tile->kind == TILE_TENSOR_AMPERE)
        return multiply(self, job,
                        (void *[]){&planes[0].values, &planes[1].values, &job->target,
                                   &planes[0].pitch, &planes[1].pitch},
                        error);
    TensorMap maps[3] = {0};
    return map_operand(self, job, TRUE, &maps[0], planes[0], error) &&
           map_operand(self, job, FALSE, &maps[1], planes[1], error) &&
           (operands.n % 4 != 0 ||
            tensor_map_encode_target(&maps[2], self->device, job->target, error)) &&
           multiply(self, job, (void *[]){maps, &job->target, &job->schedule}, error);
}

/* Lays out the scales, the losses, the gaps and both halves in one allocation. */
static gboolean reserve_halves(TensorLauncher *self, Scratch which, SplitOperand *operand,
                               GError **error)
{
    int lines = which == SCRATCH_A ? operand->rows : operand->columns;
    int terms = which == SCRATCH_A ? operand->columns : operand->rows;
    operand->pitch = pitch_for(operand->columns);
    operand->lines = (int)divide_up(lines, SPLIT_LINE_MULTIPLE) * SPLIT_LINE_MULTIPLE;
    gsize numbers = (gsize)operand->rows * operand->pitch;
    gsize scales = divide_up(terms, SPLIT_SPAN) * operand->lines;
    operand->scales =
        reserve(self, which, 3 * scales * sizeof(float) + 2 * numbers * sizeof(guint16), error);
    if (!operand->scales)
        return FALSE;
    operand->losses = operand->scales + scales;
    operand->gaps = operand->losses + scales;
    operand->high = (guint16 *)(operand->gaps + scales);
    operand->low = operand->high + numbers;
    return TRUE;
}

static gboolean multiply_halves(TensorLauncher *self, Job *job, SplitOperand halves[2],
                                GError **error)
{
    if (job->plan->tile->kind == TILE_SPLIT_AMPERE)
        return multiply(self, job, (void *[]){&halves[0], &halves[1], &job->target}, error);
    TensorMap maps[4];
    for (gsize i = 0; i < G_N_ELEMENTS(maps); i++) {
        const SplitOperand *operand = &halves[i / 2];
        TensorPlane plane = {
            .values = i % 2 ? operand->low : operand->high,
            .rows = operand->rows,
            .columns = operand->columns,
            .pitch = operand->pitch,
        };
        if (!map_operand(self, job, i < 2, &maps[i], plane, error))
            return FALSE;
    }
    return multiply(self, job,
                    (void *[]){maps, &job->target, &job->schedule, &halves[0], &halves[1]}, error);
}

static guint count_squares(const SplitOperand *operand)
{
    return divide_up(operand->rows, SPLIT_SPAN) * divide_up(operand->columns, SPLIT_SPAN);
}

static gboolean launch_split(TensorLauncher *self, Job *job, GError **error)
{
    MatmulOperands operands = job->operands;
    if (job->plan->tile->kind == TILE_SPLIT_THIN)
        return multiply(self, job, (void *[]){&operands.a, &operands.b, &job->target}, error);
    if (!reserve_flags(self, error))
        return FALSE;
    gpointer flags = self->scratch[SCRATCH_FLAGS];
    if (job->plan->tile->kind == TILE_SPLIT_DIRECT)
        return multiply(self, job, (void *[]){&operands.a, &operands.b, &job->target, &flags},
                        error);

    SplitOperand halves[] = {{.whole = operands.a, .rows = operands.m, .columns = operands.k},
                             {.whole = operands.b, .rows = operands.k, .columns = operands.n}};
    guint squares_of_a = count_squares(&halves[0]), stamp = ++self->stamp;
    /* Half of K is all that matmul_cut() vouches for when it has no doubts. */
    int least_terms =
        MIN(matmul_tile_truncates_more(job->plan->tile) ? LEAST_TRUNCATED_TERMS : LEAST_SPLIT_TERMS,
            operands.k / 2);
    Launch cutting = {.grid = {squares_of_a + count_squares(&halves[1]), 1, 1},
                      .block = {PREPARE_THREADS, 1, 1}};
    Launch mending = {
        .grid = {divide_up(operands.n, MEND_SIDE), divide_up(operands.m, MEND_SIDE), 1},
        .block = {MEND_THREADS, 1, 1}};
    return reserve_halves(self, SCRATCH_A, &halves[0], error) &&
           reserve_halves(self, SCRATCH_B, &halves[1], error) &&
           launch_next(self, job, &matmul_cut_code, cutting,
                       (void *[]){&halves[0], &halves[1], &squares_of_a, &flags, &stamp}, error) &&
           multiply_halves(self, job, halves, error) &&
           launch_next(
               self, job, &matmul_split_mend_code, mending,
               (void *[]){&halves[0], &halves[1], &operands.c, &least_terms, &flags, &stamp},
               error);
}

gboolean tensor_launch(TensorLauncher *self, const MatmulPlan *plan, MatmulOperands operands,
                       GError **error)
{
    int part_terms = matmul_plan_part_terms(plan, operands.k);
    Job job = {
        .plan = plan,
        .operands = operands,
        .target = {.C = operands.c,
                   .M = operands.m,
                   .N = operands.n,
                   .K = operands.k,
                   .parts = (int)divide_up(operands.k, part_terms),
                   .part_terms = part_terms},
        .launch = matmul_plan_launch(plan, self->device, operands.m, operands.n, operands.k),
    };
    if (matmul_tile_is_for_hopper(plan->tile))
        job.schedule = matmul_plan_schedule(plan, self->device, operands.m, operands.n, operands.k);
    gsize parts_bytes = sizeof(float) * operands.m * operands.n * job.target.parts;
    if (job.target.parts > 1 && !(job.target.C = reserve(self, SCRATCH_PARTS, parts_bytes, error)))
        return FALSE;
    return operands.type == FLOAT_F32 ? launch_split(self, &job, error)
                                      : launch_plain(self, &job, error);
}
