/* The launches that make up each way to add floats on a card or the emulator. */
#include "precision/sum/sum-steps.h"

#define BLOCKS_PER_MULTIPROCESSOR 4
#define LEAST_PER_THREAD 16
/* One addition after another takes nanoseconds each, so those sums go a slice at a time. */
#define SLICE (1U << 23)
#define ALIGNED(bytes) (divide_up(bytes, 256) * 256)

guint sum_blocks_for(const Device *device, gsize count)
{
    return MIN(divide_up(count, (guint64)SUM_THREADS * LEAST_PER_THREAD),
               (guint64)MAX(device->multiprocessors, 1) * BLOCKS_PER_MULTIPROCESSOR);
}

/* The work area has two halves of this size. */
static gsize half_bytes(gsize count, guint blocks)
{
    return ALIGNED(MAX(divide_up(count, PAIRWISE_BLOCK) * sizeof(float), blocks * sizeof(double)));
}

gsize gpu_sum_work_bytes(gsize count, guint blocks)
{
    return 2 * half_bytes(count, blocks);
}

static gpointer second_half(const GpuSum *sum)
{
    return (char *)sum->work + half_bytes(sum->count, sum->blocks);
}

static gboolean launch(GpuSum *sum, const KernelCode *kernel, guint blocks, gconstpointer from,
                       guint count, gpointer to, GError **error)
{
    return queue_launch(sum->queue, kernel,
                        (Launch){.grid = {blocks, 1, 1}, .block = {SUM_THREADS, 1, 1}},
                        (void *[]){&from, &count, &to}, error);
}

static gboolean download_float(GpuSum *sum, gconstpointer from, double *result, GError **error)
{
    float total = 0;
    gboolean copied = queue_download(sum->queue, &total, from, sizeof total, error);
    *result = total;
    return copied;
}

gboolean launch_running(const SumMethod *method, GpuSum *sum, double *result, GError **error)
{
    if (!queue_fill(sum->queue, sum->work, 0, sizeof(float), error))
        return FALSE;
    for (guint first = 0; first < sum->count; first += SLICE) {
        if (!progress_step(sum->progress, (double)first / sum->count, error) ||
            !queue_begin(sum->queue, error) ||
            !launch(sum, method->kernel, method->same_order ? 1 : sum->blocks, sum->values + first,
                    MIN(SLICE, sum->count - first), sum->work, error) ||
            !queue_end(sum->queue, &sum->seconds, error))
            return FALSE;
    }
    return download_float(sum, sum->work, result, error);
}

gboolean launch_pairwise(const SumMethod *method, GpuSum *sum, double *result, GError **error)
{
    gconstpointer from = sum->values;
    guint count = sum->count;
    if (!queue_begin(sum->queue, error))
        return FALSE;
    do {
        gpointer to = from == sum->work ? second_half(sum) : sum->work;
        guint blocks = divide_up(count, PAIRWISE_BLOCK);
        if (!launch(sum, method->kernel, blocks, from, count, to, error))
            return FALSE;
        from = to;
        count = blocks;
    } while (count > 1);
    return queue_end(sum->queue, &sum->seconds, error) && download_float(sum, from, result, error);
}

gboolean launch_tree(const SumMethod *method, GpuSum *sum, double *result, GError **error)
{
    return queue_prepare(sum->queue, method->second_kernel, error) &&
           queue_begin(sum->queue, error) &&
           launch(sum, method->kernel, sum->blocks, sum->values, sum->count, sum->work, error) &&
           launch(sum, method->second_kernel, 1, sum->work, sum->blocks, second_half(sum), error) &&
           queue_end(sum->queue, &sum->seconds, error) &&
           queue_download(sum->queue, result, second_half(sum), sizeof *result, error);
}

gboolean launch_exact(const SumMethod *method, GpuSum *sum, double *result, GError **error)
{
    ExactTotal total;
    if (!queue_begin(sum->queue, error) ||
        !queue_fill(sum->queue, sum->work, 0, sizeof total, error) ||
        !launch(sum, method->kernel, sum->blocks, sum->values, sum->count, sum->work, error) ||
        !queue_end(sum->queue, &sum->seconds, error) ||
        !queue_download(sum->queue, &total, sum->work, sizeof total, error))
        return FALSE;
    *result = exact_total_round(&total);
    return TRUE;
}

gboolean gpu_sum_run(const SumMethod *method, GpuSum *sum, double *result, GError **error)
{
    sum->seconds = 0;
    return progress_check(sum->progress, error) &&
           queue_prepare(sum->queue, method->kernel, error) &&
           method->launch(method, sum, result, error);
}
