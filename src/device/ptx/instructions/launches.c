/* CUDA's runtime as a kernel calls it, to launch other kernels: dynamic parallelism. */
#include "device/ptx/instructions/library.h"

#include "device/ptx/machine/access.h"
#include "device/ptx/machine/grid.h"

#include <string.h>

/* CUDA's own numbers. */
enum {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    INVALID_CONFIGURATION = 9,
    TOO_MANY_PENDING = 69
};
#define TAIL_STREAM 3
#define FIRST_MADE_STREAM 16
#define MOST_THREADS 1024
#define MOST_BLOCKS_DOWN 65535
#define MOST_SHARED_BYTES (48 << 10)

static PtxFamily *family_of(const PtxLibraryCall *call)
{
    return call->warp->block->grid->family;
}

static guint64 fail_with(const PtxLibraryCall *call, guint error)
{
    call->warp->last_errors[call->lane] = (guint8)error;
    return error;
}

/* Through the pointer that is the first argument. */
static guint64 give_back(const PtxLibraryCall *call, guint64 value)
{
    PtxAccess access = {
        .lanes = ptx_lane_bits[call->lane], .bytes = sizeof value, .is_write = TRUE};
    access.addresses[call->lane] = ptx_call_argument(call, 0);
    if (ptx_access_locate(call->warp, &access))
        memcpy(access.at[call->lane], &value, sizeof value);
    return SUCCESS;
}

/* The caller fills the buffer with the arguments, and launches it next. */
static guint64 prepare_launch(const PtxLibraryCall *call)
{
    PtxProgram *program = call->warp->block->grid->kernel->program;
    PtxWork work = {.kernel = ptx_program_find_kernel(program, ptx_call_argument(call, 0)),
                    .launch.shared_bytes = ptx_call_argument(call, 3)};
    ptx_call_copy_argument(call, 1, &work.launch.grid, sizeof(Dim3));
    ptx_call_copy_argument(call, 2, &work.launch.block, sizeof(Dim3));
    if (!work.kernel)
        ptx_warp_stop(call->warp, call->lane, PTX_BAD_CALL, NULL);
    else if (!(work.arguments =
                   ptx_family_add_region(family_of(call), NULL, work.kernel->parameter_bytes)))
        fail_with(call, TOO_MANY_PENDING);
    else
        g_hash_table_insert(family_of(call)->prepared, GSIZE_TO_POINTER(work.arguments),
                            g_memdup2(&work, sizeof work));
    return work.arguments;
}

static gboolean fits_a_card(const PtxWork *work)
{
    Dim3 grid = work->launch.grid, block = work->launch.block;
    guint most =
        work->kernel->most_threads ? MIN(work->kernel->most_threads, MOST_THREADS) : MOST_THREADS;
    return MAX(block.x, MAX(block.y, block.z)) <= most && dim3_volume(block) - 1 < most &&
           grid.x <= G_MAXINT32 && MAX(grid.y, grid.z) <= MOST_BLOCKS_DOWN &&
           dim3_volume(grid) > 0 && work->launch.shared_bytes <= MOST_SHARED_BYTES &&
           work->kernel->shared_bytes <= MOST_SHARED_BYTES - work->launch.shared_bytes;
}

/* What follows would work on what the blocks that were left out should have made. */
static guint64 enqueue(const PtxLibraryCall *call, PtxWork work, guint64 stream)
{
    if (ptx_request_is_partial(family_of(call)->request))
        ptx_warp_stop(call->warp, call->lane, PTX_NEEDS_OTHER_BLOCKS, NULL);
    work.is_tail = stream == TAIL_STREAM;
    g_array_append_val(family_of(call)->queued, work);
    return SUCCESS;
}

static guint64 launch(const PtxLibraryCall *call)
{
    const PtxWork *work = g_hash_table_lookup(family_of(call)->prepared,
                                              GSIZE_TO_POINTER(ptx_call_argument(call, 0)));
    if (!work || !fits_a_card(work))
        return fail_with(call, work ? INVALID_CONFIGURATION : INVALID_VALUE);
    return enqueue(call, *work, ptx_call_argument(call, 1));
}

static guint64 copy_later(const PtxLibraryCall *call)
{
    const PtxMemory *memory = family_of(call)->request->memory;
    PtxWork work = {.to = ptx_call_argument(call, 0),
                    .from = ptx_call_argument(call, 1),
                    .bytes = ptx_call_argument(call, 2)};
    if (work.bytes > 0 && (!ptx_memory_find_all(memory, work.to, work.bytes) ||
                           !ptx_memory_find_all(memory, work.from, work.bytes)))
        return fail_with(call, INVALID_VALUE);
    return enqueue(call, work, ptx_call_argument(call, 4));
}

static guint64 allocate(const PtxLibraryCall *call)
{
    guint64 address = ptx_family_allocate(family_of(call), ptx_call_argument(call, 1));
    ptx_block_forget_regions(call->warp->block);
    give_back(call, address);
    return address ? SUCCESS : fail_with(call, OUT_OF_MEMORY);
}

/* Work runs in the order in which it is queued, so streams and events need only exist. */
static guint64 make_handle(const PtxLibraryCall *call)
{
    return give_back(call, FIRST_MADE_STREAM);
}

static guint64 succeed(const PtxLibraryCall *call)
{
    return SUCCESS;
}

static guint64 peek_at_error(const PtxLibraryCall *call)
{
    return call->warp->last_errors[call->lane];
}

static guint64 take_error(const PtxLibraryCall *call)
{
    guint64 error = peek_at_error(call);
    fail_with(call, SUCCESS);
    return error;
}

static guint64 describe_error(const PtxLibraryCall *call)
{
    guint64 error = ptx_call_argument(call, 0);
    const char *text = error == SUCCESS                 ? "no error"
                       : error == INVALID_VALUE         ? "invalid argument"
                       : error == OUT_OF_MEMORY         ? "out of memory"
                       : error == INVALID_CONFIGURATION ? "invalid configuration argument"
                       : error == TOO_MANY_PENDING      ? "too many launches are pending"
                                                        : "unknown error";
    return ptx_family_add_region(family_of(call), text, strlen(text) + 1);
}

/* What the launched kernels do is not known beforehand, so they may have any trait. */
#define ANY_TRAIT .traits = (2 * PTX_TRAIT_READS_HARDWARE - 1)

const PtxLibraryFunction ptx_launching_functions[] = {
    PTX_LIBRARY_ROW("__cudaCDP2GetParameterBufferV2", prepare_launch),
    PTX_LIBRARY_ROW("__cudaCDP2LaunchDeviceV2", launch, ANY_TRAIT),
    PTX_LIBRARY_ROW("__cudaCDP2LaunchDeviceV2_ptsz", launch, ANY_TRAIT),
    PTX_LIBRARY_ROW("__cudaCDP2MemcpyAsync", copy_later),
    PTX_LIBRARY_ROW("__cudaCDP2Malloc", allocate, .traits = PTX_TRAIT_READS_HARDWARE),
    PTX_LIBRARY_ROW("__cudaCDP2StreamCreateWithFlags", make_handle),
    PTX_LIBRARY_ROW("__cudaCDP2EventCreateWithFlags", make_handle),
    PTX_LIBRARY_ROW("__cudaCDP2StreamDestroy", succeed),
    PTX_LIBRARY_ROW("__cudaCDP2StreamWaitEvent", succeed),
    PTX_LIBRARY_ROW("__cudaCDP2EventRecord", succeed),
    PTX_LIBRARY_ROW("__cudaCDP2EventDestroy", succeed),
    PTX_LIBRARY_ROW("__cudaCDP2PeekAtLastError", peek_at_error),
    PTX_LIBRARY_ROW("__cudaCDP2GetLastError", take_error),
    PTX_LIBRARY_ROW("__cudaCDP2GetErrorString", describe_error),
    {.function = NULL},
};
