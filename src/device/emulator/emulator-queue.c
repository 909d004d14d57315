/* A queue on the emulated GPU. Its steps pass the checker under the names of the CUDA calls that
 * they stand for, so that tests can make them fail with no card. */
#include "base/host-memory.h"
#include "base/parallel.h"
#include "base/stopwatch.h"
#include "device/backend.h"
#include "device/emulator/emulator.h"
#include "device/fault.h"

#include <gio/gio.h>
#include <stdatomic.h>
#include <stdlib.h>

#define ALIGNMENT 256

typedef struct {
    const KernelCode *code;
    const Launch *launch;
    void **arguments;
    GCancellable *cancellable;
    guint64 blocks, blocks_per_share;
    atomic_int status;
} Grid;

static gboolean open_queue(Queue *queue, GError **error)
{
    return fault_allow(queue->device, "cudaStreamCreateWithFlags", error);
}

static void close_queue(Queue *queue)
{
}

static int allocate(gpointer *memory, gsize bytes)
{
    gboolean granted =
        host_memory_check((double)bytes, "", NULL) && posix_memalign(memory, ALIGNMENT, bytes) == 0;
    return granted ? FAULT_NONE : FAULT_OUT_OF_MEMORY;
}

static gpointer alloc(Queue *queue, gsize bytes, GError **error)
{
    gpointer memory = NULL;
    return DEVICE_CALL_AS(queue->device, error, "cudaMalloc", allocate(&memory, bytes)) ? memory
                                                                                        : NULL;
}

static void release(Queue *queue, gpointer memory)
{
    free(memory);
}

static gboolean copy(Queue *queue, gpointer to, gconstpointer from, gsize bytes,
                     CopyDirection direction, GError **error)
{
    if (!fault_allow(queue->device, "cudaMemcpyAsync", error))
        return FALSE;
    memcpy(to, from, bytes);
    return TRUE;
}

static gboolean fill(Queue *queue, gpointer memory, guint8 byte, gsize bytes, GError **error)
{
    if (!fault_allow(queue->device, "cudaMemsetAsync", error))
        return FALSE;
    memset(memory, byte, bytes);
    return TRUE;
}

static gboolean prepare(Queue *queue, const KernelCode *code, GError **error)
{
    return device_can_run(queue->device, code, error);
}

static void run_share(gsize share, gpointer data)
{
    Grid *grid = data;
    Dim3 size = grid->launch->grid;
    guint64 last = MIN((share + 1) * grid->blocks_per_share, grid->blocks);
    for (guint64 block = share * grid->blocks_per_share; block < last; block++) {
        if (grid->status != FAULT_NONE || g_cancellable_is_cancelled(grid->cancellable))
            return;
        Dim3 index = {block % size.x, block / size.x % size.y, block / size.x / size.y};
        if (!emulator_run_block(grid->code->emulated, grid->launch, index, grid->arguments))
            grid->status = FAULT_OUT_OF_MEMORY;
    }
}

static int run_grid(Grid *grid)
{
    grid->blocks = dim3_volume(grid->launch->grid);
    grid->blocks_per_share = divide_up(grid->blocks, (guint64)parallel_thread_count() * 16);
    parallel_for(divide_up(grid->blocks, grid->blocks_per_share), run_share, grid);
    return grid->status;
}

static gboolean launch_kernel(Queue *queue, const KernelCode *code, const Launch *launch,
                              void **arguments, GError **error)
{
    Grid grid = {.code = code,
                 .launch = launch,
                 .arguments = arguments,
                 .cancellable = progress_get_cancellable(queue->progress)};
    return prepare(queue, code, error) &&
           DEVICE_CALL_AS(queue->device, error, "cudaLaunchKernel", run_grid(&grid)) &&
           progress_check(queue->progress, error);
}

static gboolean begin(Queue *queue, GError **error)
{
    queue->start_time = stopwatch_now();
    return TRUE;
}

static gboolean end(Queue *queue, double *seconds, GError **error)
{
    *seconds = stopwatch_now() - queue->start_time;
    return fault_allow(queue->device, "cudaStreamSynchronize", error);
}

const Backend emulator_backend = {open_queue, close_queue, alloc,         release, copy,
                                  fill,       prepare,     launch_kernel, begin,   end};
