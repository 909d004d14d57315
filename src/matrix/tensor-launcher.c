/* Prepares the operands for tensor cores, by padding or splitting them, and launches the kernel
 * that suits the card. */
#include "matrix/tensor-launcher.h"

#include "base/errors.h"
#include "matmul/launch-shapes.h"
#include "matrix/tensor-map.h"

#include <glib/gi18n.h>

/* Compute capability 8.0. */
#define AMPERE 80
/* Sizes the grid of the kernels that prepare the operands. */
#define PREPARE_BLOCKS_PER_MULTIPROCESSOR 8

/* Two halves hold 23 of a float's 24 bits. A sum shorter than this rounds too little to hide that.
 */
#define LEAST_SPLIT_TERMS 256

extern const KernelCode matmul_tensor_f16, matmul_tensor_bf16, matmul_tensor_hopper_f16,
    matmul_tensor_hopper_bf16, matmul_split_f32, matmul_split_hopper_f32, matmul_survey_code,
    matmul_cut_code, matmul_pad_code, matmul_split_fallback_f32, matmul_tuned_f32;

typedef enum { SCRATCH_A, SCRATCH_B, SCRATCH_SURVEY, SCRATCH_COUNT } Scratch;

struct TensorLauncher {
    Queue *queue;
    const Device *device;
    gboolean splits, on_hopper;
    gpointer scratch[SCRATCH_COUNT];
    gsize scratch_bytes[SCRATCH_COUNT];
    gboolean was_too_short;
};

gboolean tensor_check(const Device *device, GError **error)
{
    if (device->kind != DEVICE_GPU)
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("This kernel needs a GPU."));
    return device->capability >= AMPERE
               ? device_can_run(device, &matmul_split_f32, error)
               : fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
                      _("This kernel needs a card of compute capability 8.0 or later."));
}

TensorLauncher *tensor_launcher_new(const MatmulKernel *kernel, Queue *queue)
{
    const Device *device = queue_get_device(queue);
    TensorLauncher self = {
        .queue = queue,
        .device = device,
        .splits = kernel->tensor == TENSOR_SPLIT,
        .on_hopper = matmul_has_hopper_path(device) && !kernel->avoids_hopper,
    };
    return g_memdup2(&self, sizeof self);
}

void tensor_launcher_free(TensorLauncher *self)
{
    for (Scratch which = 0; which < SCRATCH_COUNT; which++)
        queue_release(self->queue, self->scratch[which]);
    g_free(self);
}

gboolean tensor_launcher_read_remark(TensorLauncher *self, const char **remark, GError **error)
{
    SplitSurvey survey = {0};
    if (self->scratch[SCRATCH_SURVEY] &&
        !queue_download(self->queue, &survey, self->scratch[SCRATCH_SURVEY], sizeof survey, error))
        return FALSE;
    if (self->was_too_short)
        *remark =
            _("split handed this product to tuned, which is the more accurate on sums this short.");
    else if (survey.handed_over)
        *remark = _("split handed this product to tuned: the inputs hold an infinity or a NaN, or "
                    "span more than two f16 halves can.");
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

/* Whole lines of the cache where that wastes little, and otherwise the least that will do. */
static int pitch_for(int columns)
{
    guint64 multiple = columns > 8 * HOPPER_BOX ? HOPPER_BOX : TENSOR_ROW_MULTIPLE;
    return (int)(divide_up(columns, multiple) * multiple);
}

static Launch preparing(const TensorLauncher *self, guint operands)
{
    guint blocks = self->device->multiprocessors * PREPARE_BLOCKS_PER_MULTIPROCESSOR / operands;
    return (Launch){.grid = {blocks, operands, 1}, .block = {PREPARE_THREADS, 1, 1}};
}

static Launch on_ampere(MatmulOperands operands, int stages)
{
    return (Launch){
        .grid = {divide_up(operands.n, AMPERE_TILE_COLUMNS),
                 divide_up(operands.m, TENSOR_TILE_ROWS), 1},
        .block = {AMPERE_THREADS, 1, 1},
        .shared_bytes = (gsize)stages * AMPERE_TILES_BYTES,
    };
}

static Launch on_hopper(const TensorLauncher *self, MatmulOperands operands, int tile_columns)
{
    guint64 tiles =
        divide_up(operands.m, (guint64)2 * TENSOR_TILE_ROWS) * divide_up(operands.n, tile_columns);
    /* No more pairs than it takes to finish in as many rounds: the spare ones only crowd the cache.
     */
    guint pairs = divide_up(tiles, divide_up(tiles, self->device->multiprocessors / 2));
    return (Launch){
        .grid = {2 * pairs, 1, 1},
        .block = {HOPPER_THREADS, 1, 1},
        .shared_bytes = HOPPER_SHARED_BYTES,
    };
}

static gboolean pad_if_needed(TensorLauncher *self, Scratch which, TensorPlane *plane,
                              GError **error)
{
    if (plane->columns % TENSOR_ROW_MULTIPLE == 0)
        return TRUE;
    gconstpointer from = plane->values;
    plane->pitch = pitch_for(plane->columns);
    plane->values = reserve(self, which, sizeof(guint16) * plane->rows * plane->pitch, error);
    void *arguments[] = {&from, &plane->values, &plane->rows, &plane->columns, &plane->pitch};
    return plane->values &&
           queue_launch(self->queue, &matmul_pad_code, preparing(self, 1), arguments, error);
}

static gboolean launch_plain(TensorLauncher *self, MatmulOperands operands, GError **error)
{
    TensorPlane a = {
        .values = operands.a,
        .rows = operands.m,
        .columns = operands.k,
        .pitch = operands.k,
    };
    TensorPlane b = {
        .values = operands.b,
        .rows = operands.k,
        .columns = operands.n,
        .pitch = operands.n,
    };
    if (!pad_if_needed(self, SCRATCH_A, &a, error) || !pad_if_needed(self, SCRATCH_B, &b, error))
        return FALSE;
    gboolean is_half = operands.type == FLOAT_F16;
    if (!self->on_hopper) {
        void *arguments[] = {&a.values,   &b.values,   &operands.c, &operands.m,
                             &operands.n, &operands.k, &a.pitch,    &b.pitch};
        return queue_launch(self->queue, is_half ? &matmul_tensor_f16 : &matmul_tensor_bf16,
                            on_ampere(operands, AMPERE_TENSOR_STAGES), arguments, error);
    }
    TensorMap maps[2];
    void *arguments[] = {&maps[0], &maps[1], &operands.c, &operands.m, &operands.n, &operands.k};
    return tensor_map_encode(&maps[0], self->device, a, TENSOR_TILE_ROWS, error) &&
           tensor_map_encode(&maps[1], self->device, b, HOPPER_BOX, error) &&
           queue_launch(self->queue,
                        is_half ? &matmul_tensor_hopper_f16 : &matmul_tensor_hopper_bf16,
                        on_hopper(self, operands, HOPPER_TENSOR_COLUMNS), arguments, error);
}

static gboolean reserve_halves(TensorLauncher *self, Scratch which, SplitOperand *operand,
                               GError **error)
{
    operand->pitch = pitch_for(operand->columns);
    gsize count = (gsize)operand->rows * operand->pitch;
    operand->high = reserve(self, which, 2 * count * sizeof(guint16), error);
    operand->low = operand->high ? operand->high + count : NULL;
    return operand->high != NULL;
}

static gboolean multiply_halves(TensorLauncher *self, MatmulOperands operands,
                                SplitOperand halves[2], gpointer survey, GError **error)
{
    if (!self->on_hopper) {
        void *arguments[] = {&halves[0], &halves[1], &operands.c, &survey};
        return queue_launch(self->queue, &matmul_split_f32,
                            on_ampere(operands, 2 * AMPERE_SPLIT_STAGES), arguments, error);
    }
    TensorMap maps[4];
    for (gsize i = 0; i < G_N_ELEMENTS(maps); i++) {
        const SplitOperand *operand = &halves[i / 2];
        TensorPlane plane = {
            .values = i % 2 ? operand->low : operand->high,
            .rows = operand->rows,
            .columns = operand->columns,
            .pitch = operand->pitch,
        };
        if (!tensor_map_encode(&maps[i], self->device, plane, i < 2 ? TENSOR_TILE_ROWS : HOPPER_BOX,
                               error))
            return FALSE;
    }
    void *arguments[] = {maps, &operands.c, &operands.m, &operands.n, &operands.k, &survey};
    return queue_launch(self->queue, &matmul_split_hopper_f32,
                        on_hopper(self, operands, HOPPER_SPLIT_COLUMNS), arguments, error);
}

/* `code` is tuned or its fallback twin, which alone reads the last argument. */
static gboolean launch_as_tuned(TensorLauncher *self, const KernelCode *code,
                                MatmulOperands operands, GError **error)
{
    void *arguments[] = {&operands.a,
                         &operands.b,
                         &operands.c,
                         &operands.m,
                         &operands.n,
                         &operands.k,
                         &self->scratch[SCRATCH_SURVEY]};
    Launch launch =
        matmul_kernel_geometry(matmul_kernel_find("tuned", NULL), operands.m, operands.n);
    return queue_launch(self->queue, code, launch, arguments, error);
}

static gboolean launch_split(TensorLauncher *self, MatmulOperands operands, GError **error)
{
    self->was_too_short = operands.k < LEAST_SPLIT_TERMS;
    if (self->was_too_short)
        return launch_as_tuned(self, &matmul_tuned_f32, operands, error);

    SplitOperand halves[] = {{.whole = operands.a, .rows = operands.m, .columns = operands.k},
                             {.whole = operands.b, .rows = operands.k, .columns = operands.n}};
    gsize to_clear =
        self->scratch[SCRATCH_SURVEY] ? offsetof(SplitSurvey, handed_over) : sizeof(SplitSurvey);
    gpointer survey = reserve(self, SCRATCH_SURVEY, sizeof(SplitSurvey), error);
    void *arguments[] = {&halves[0], &halves[1], &survey};
    return survey && reserve_halves(self, SCRATCH_A, &halves[0], error) &&
           reserve_halves(self, SCRATCH_B, &halves[1], error) &&
           queue_fill(self->queue, survey, 0, to_clear, error) &&
           queue_launch(self->queue, &matmul_survey_code, preparing(self, 2), arguments, error) &&
           queue_launch(self->queue, &matmul_cut_code, preparing(self, 2), arguments, error) &&
           multiply_halves(self, operands, halves, survey, error) &&
           launch_as_tuned(self, &matmul_split_fallback_f32, operands, error);
}

gboolean tensor_launch(TensorLauncher *self, MatmulOperands operands, GError **error)
{
    return self->splits ? launch_split(self, operands, error) : launch_plain(self, operands, error);
}
