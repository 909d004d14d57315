/* Checks a transfer as a card does, does it row by row, and records it. */
#include "runtime/transfer.h"

#include "base/stopwatch.h"
#include "runtime/array.h"
#include "runtime/checking/usage.h"
#include "runtime/host/access.h"
#include "runtime/module.h"
#include "runtime/rounding/rounding.h"

static CudaError check_pitch(guint64 row_bytes, guint64 pitch, CudaError error)
{
    if (row_bytes <= pitch)
        return SUCCESS;
    return refuse_because(
        error,
        (JournalFailure){.reason = JOURNAL_REASON_PITCH, .asked = row_bytes, .allowed = pitch});
}

/* In an array, and in the extent of a copy that has one, x counts texels. */
static CudaError prepare_side(const CudaCopySide *given, CudaExtent extent, TransferSide *side)
{
    CudaExtent at = given->position;
    CudaPitchedPointer memory = given->memory;
    if (given->array) {
        REQUIRE(!memory.pointer, ERROR_INVALID_VALUE);
        memory = array_get_memory(given->array);
        at.x *= given->array->texel_bytes;
        REQUIRE(at.x + extent.x <= memory.pitch && at.y + extent.y <= memory.height,
                ERROR_INVALID_VALUE);
    }
    if (extent.y > 1 || extent.z > 1)
        TRY(check_pitch(extent.x, memory.pitch, ERROR_INVALID_PITCH));
    REQUIRE(extent.z <= 1 || extent.y <= memory.height, ERROR_INVALID_VALUE);
    side->pitch = memory.pitch;
    side->plane_pitch = memory.pitch * memory.height;
    side->address =
        address_of(memory.pointer) + at.z * side->plane_pitch + at.y * side->pitch + at.x;
    return SUCCESS;
}

CudaError transfer_prepare_copy(const CudaCopy3D *copy, Work *work)
{
    REQUIRE(copy, ERROR_INVALID_VALUE);
    REQUIRE((guint)copy->kind <= COPY_DEFAULT, ERROR_INVALID_DIRECTION);
    const Array *from = copy->from.array, *to = copy->to.array;
    REQUIRE((!from || handle_is(from, HANDLE_ARRAY)) && (!to || handle_is(to, HANDLE_ARRAY)),
            ERROR_INVALID_HANDLE);
    *work = work_new(NODE_COPY);
    Transfer *transfer = &work->transfer;
    transfer->kind = copy->kind;
    transfer->extent = copy->extent;
    transfer->extent.x *= from ? from->texel_bytes : to ? to->texel_bytes : 1;
    TRY(prepare_side(&copy->from, transfer->extent, &transfer->from));
    return prepare_side(&copy->to, transfer->extent, &transfer->to);
}

CudaError transfer_prepare_fill(const CudaFill *fill, Work *work)
{
    REQUIRE(fill &&
                (fill->element_bytes == 1 || fill->element_bytes == 2 || fill->element_bytes == 4),
            ERROR_INVALID_VALUE);
    *work = work_new(NODE_FILL);
    work->transfer = (Transfer){
        .to = {.address = address_of(fill->to), .pitch = fill->pitch},
        .extent = {.x = fill->width * fill->element_bytes, .y = fill->height, .z = 1},
        .value = fill->value,
        .element_bytes = fill->element_bytes,
    };
    return fill->height > 1 ? check_pitch(work->transfer.extent.x, fill->pitch, ERROR_INVALID_VALUE)
                            : SUCCESS;
}

CudaCopy3D transfer_describe_row(void *to, const void *from, gsize bytes, CudaCopyKind kind)
{
    return (CudaCopy3D){
        .from.memory.pointer = (void *)from,
        .to.memory.pointer = to,
        .extent = {.x = bytes, .y = 1, .z = 1},
        .kind = kind,
    };
}

static CudaError refuse_past(Allocation *allocation, guint64 asked, guint64 allowed)
{
    return refuse_because(ERROR_INVALID_VALUE,
                          (JournalFailure){.reason = JOURNAL_REASON_PAST_ALLOCATION,
                                           .asked = asked,
                                           .allowed = allowed,
                                           .allocation = allocation_mention(allocation)});
}

CudaError transfer_check_within(Allocation *allocation, guint64 address, guint64 bytes)
{
    guint64 left = allocation->about.address + allocation->about.bytes - address;
    return bytes <= left ? SUCCESS : refuse_past(allocation, bytes, left);
}

CudaError transfer_find_symbol(const void *symbol, gsize bytes, gsize offset, CudaCopyKind kind,
                               CudaCopyKind direction, void **pointer)
{
    Allocation *variable;
    TRY(module_find_variable(symbol, &variable));
    if (offset > variable->about.bytes)
        return refuse_past(variable, bytes, 0);
    *pointer = pointer_to(variable->about.address + offset);
    TRY(transfer_check_within(variable, address_of(*pointer), bytes));
    if (kind != direction && kind != COPY_DEVICE_TO_DEVICE && kind != COPY_DEFAULT)
        return refuse_because(ERROR_INVALID_DIRECTION,
                              (JournalFailure){.reason = JOURNAL_REASON_DIRECTION});
    return SUCCESS;
}

static gboolean is_empty(const Transfer *transfer)
{
    return transfer->extent.x == 0 || transfer->extent.y == 0 || transfer->extent.z == 0;
}

/* From the first byte to just past the last. */
static guint64 measure_span(const TransferSide *side, CudaExtent extent)
{
    unsigned __int128 span = (unsigned __int128)(extent.z - 1) * side->plane_pitch +
                             (unsigned __int128)(extent.y - 1) * side->pitch + extent.x;
    return MIN(span, G_MAXUINT64);
}

/* A card takes a device pointer where the kind says host, but not the other way round. */
static CudaError check_side(const TransferSide *side, CudaExtent extent, gboolean must_be_known,
                            const TransferSide *other)
{
    Allocation *allocation = allocation_find(side->address);
    if (allocation)
        return transfer_check_within(allocation, side->address, measure_span(side, extent));
    gboolean is_host_memory = side->address && !allocation_is_emulated_address(side->address);
    if (is_host_memory && !must_be_known)
        return SUCCESS;
    if (is_host_memory && other && allocation_find(other->address) &&
        !allocation_find_freed(side->address))
        return refuse_because(ERROR_INVALID_VALUE,
                              (JournalFailure){.reason = JOURNAL_REASON_DIRECTION});
    return allocation_refuse_pointer(side->address, ERROR_INVALID_VALUE);
}

static CudaError check(const Work *work)
{
    const Transfer *transfer = &work->transfer;
    if (is_empty(transfer))
        return SUCCESS;
    if (work->kind == NODE_FILL)
        return check_side(&transfer->to, transfer->extent, TRUE, NULL);
    gboolean within_device = transfer->kind == COPY_DEVICE_TO_DEVICE;
    TRY(check_side(&transfer->to, transfer->extent,
                   within_device || transfer->kind == COPY_HOST_TO_DEVICE, &transfer->from));
    return check_side(&transfer->from, transfer->extent,
                      within_device || transfer->kind == COPY_DEVICE_TO_HOST, &transfer->to);
}

static gboolean is_dormant(guint64 address)
{
    const Allocation *gone = allocation_find(address) ? NULL : allocation_find_freed(address);
    return gone && !gone->is_freed;
}

/* One that uses the graph's own memory is checked only when that exists. */
CudaError transfer_check_for_graph(const Work *work)
{
    gboolean must_wait =
        is_dormant(work->transfer.to.address) || is_dormant(work->transfer.from.address);
    return must_wait ? SUCCESS : check(work);
}

/* From "API synchronization behavior" in the manual of CUDA's runtime. */
gboolean transfer_makes_host_wait(const Work *work, gboolean is_blocking)
{
    const Allocation *to = allocation_find(work->transfer.to.address);
    const Allocation *from = allocation_find(work->transfer.from.address);
    if (work->kind == NODE_FILL)
        return is_blocking && to && allocation_is_shared_with_host(to);
    if (!to || (allocation_is_on_host(to) && (!from || allocation_is_on_host(from))))
        return TRUE;
    return is_blocking &&
           (!from || allocation_is_shared_with_host(from) || allocation_is_shared_with_host(to));
}

/* CUDA cannot know how large an array of the host's is. */
static void check_host_side(const Work *work, const TransferSide *side, PtxUse use)
{
    if (work->kind == NODE_COPY && !allocation_find(side->address))
        access_check(side->address, measure_span(side, work->transfer.extent), use, work->call);
}

static CudaError move_rows(const Work *work)
{
    const Transfer *transfer = &work->transfer;
    const TransferSide *from = &transfer->from, *to = &transfer->to;
    gboolean is_fill = work->kind == NODE_FILL;
    CudaExtent extent = transfer->extent;
    if (to->pitch == extent.x && (is_fill || from->pitch == extent.x))
        extent = (CudaExtent){.x = extent.x * extent.y, .y = 1, .z = extent.z};

    for (gsize z = 0; z < extent.z; z++)
        for (gsize y = 0; y < extent.y; y++) {
            guint64 target = to->address + z * to->plane_pitch + y * to->pitch;
            if (is_fill)
                TRY(allocation_fill(target, transfer->value, transfer->element_bytes,
                                    extent.x / transfer->element_bytes));
            else
                TRY(allocation_copy(target, from->address + z * from->plane_pitch + y * from->pitch,
                                    extent.x));
        }
    return SUCCESS;
}

static JournalEnd describe_end(guint64 address)
{
    Allocation *allocation = allocation_find(address);
    if (!allocation)
        return (JournalEnd){.allocation = 0};
    return (JournalEnd){.allocation = allocation_mention(allocation),
                        .offset = address - allocation->about.address,
                        .is_on_device = !allocation_is_on_host(allocation)};
}

CudaError transfer_perform(const Work *work, guint stream)
{
    const Transfer *transfer = &work->transfer;
    TRY(check(work));
    if (is_empty(transfer))
        return SUCCESS;
    check_host_side(work, &transfer->from, PTX_READS);
    check_host_side(work, &transfer->to, PTX_WRITES);
    double start = stopwatch_now();
    TRY(refuse(move_rows(work)));
    double seconds = stopwatch_now() - start;
    usage_end_copy();
    rounding_note_transfer(work);

    Allocation *target = allocation_find(transfer->to.address);
    if (target)
        target->is_written = TRUE;
    if (++recorder_status()->copies > JOURNAL_LISTED)
        return SUCCESS;
    JournalCopy copy = {
        .call = work->call,
        .is_fill = work->kind == NODE_FILL,
        .from = describe_end(transfer->from.address),
        .to = describe_end(transfer->to.address),
        .bytes = transfer->extent.x * transfer->extent.y * transfer->extent.z,
        .seconds = seconds,
        .stream = stream,
        .site = work->site,
    };
    recorder_add((JournalRecord){.kind = JOURNAL_COPY, .copy = copy});
    return SUCCESS;
}
