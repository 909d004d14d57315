/* Tells an overrun from an access that only needs a closer look, and finds whose array it is. */
#include "runtime/host/access.h"

#include "runtime/host/blocks.h"
#include "runtime/host/order.h"
#include "runtime/host/report.h"
#include "runtime/host/shadow.h"
#include "runtime/host/tripwire.h"
#include "runtime/host/variables.h"
#include "runtime/rounding/answers.h"
#include "runtime/site.h"

#define CUDA_FENCE (ALLOCATION_CARD_GAP / 2)
#define REMEMBERED_INSTRUCTIONS 256

static gboolean is_fenced(const Allocation *allocation)
{
    JournalMemoryKind kind = allocation->about.kind;
    return shadow_is_on && (kind == JOURNAL_MEMORY_DEVICE || kind == JOURNAL_MEMORY_MANAGED ||
                            kind == JOURNAL_MEMORY_PINNED);
}

void access_note_allocation(const Allocation *allocation)
{
    guint64 start = allocation->about.address, end = start + allocation->about.bytes;
    if (!is_fenced(allocation))
        return;
    *shadow_of(start - 1) = MARK_BEFORE_CUDA;
    if (!allocation_is_shared_with_host(allocation))
        return;
    shadow_set(end, CUDA_FENCE, MARK_AFTER_CUDA);
    if (end % GRANULE)
        *shadow_of(end) = MARK_CUDA_END + end % GRANULE;
}

void access_note_release(const Allocation *allocation)
{
    if (!is_fenced(allocation))
        return;
    *shadow_of(allocation->about.address - 1) = 0;
    shadow_set(allocation->about.address + allocation->about.bytes, CUDA_FENCE, 0);
}

gboolean access_refuse_to_free(guint64 address, const char *call)
{
    if (!shadow_covers(address) || *shadow_of(address - 1) != MARK_BEFORE_CUDA)
        return FALSE;
    BEGIN_CALL();
    Allocation *allocation = allocation_find(address);
    if (allocation)
        host_report(&(JournalOnHost){.kind = HOST_WRONG_FREE,
                                     .act = {.name = call, .site = site_here()},
                                     .array = host_describe_allocation(allocation)});
    return allocation != NULL;
}

static guint64 describe_allocation(guint64 start, JournalOnHost *record)
{
    BEGIN_CALL();
    Allocation *allocation = allocation_find(start);
    if (!allocation)
        return 0;
    record->array = host_describe_allocation(allocation);
    return start;
}

/* The start of the array that a forbidden address is in or beside, or 0. */
static guint64 describe_array(guint64 address, JournalOnHost *record)
{
    const guint8 *mark = shadow_of(address);
    gboolean is_last_granule = *mark < GRANULE || *mark - *mark % GRANULE == MARK_CUDA_END;
    switch (mark[is_last_granule]) {
    case MARK_BEFORE_FRAME:
    case MARK_WITHIN_FRAME:
    case MARK_AFTER_FRAME:
        return variables_describe_local(address, record);
    case MARK_BEFORE_SIZED_LOCAL:
    case MARK_AFTER_SIZED_LOCAL:
        return variables_describe_sized_local(address, record);
    case MARK_AFTER_GLOBAL:
        return variables_describe_global(address, record);
    case MARK_FREED:
        record->kind = HOST_USE_AFTER_FREE;
        return blocks_describe(address, record);
    case MARK_BEFORE_BLOCK:
    case MARK_AFTER_BLOCK:
        return blocks_describe(address, record);
    case MARK_BEFORE_CUDA:
        return describe_allocation(granule_of(address) + GRANULE, record);
    case MARK_AFTER_CUDA:
        return describe_allocation(shadow_find_start(address, MARK_BEFORE_CUDA), record);
    default:
        return 0;
    }
}

static void report_forbidden(guint64 address, guint64 bytes, guint64 usable, HostAct act)
{
    JournalOnHost record = {.kind = HOST_OVERRUN, .act = act, .bytes = bytes};
    guint64 start = describe_array(address + usable, &record);
    record.offset = (gint64)(address - start);
    record.act.site = site_here();
    if (start)
        host_report(&record);
}

/* Returns FALSE if the access is forbidden. */
static gboolean check(guint64 address, guint64 bytes, PtxUse use, const char *call)
{
    gboolean is_watched = FALSE;
    guint64 usable = shadow_count_usable(address, bytes, &is_watched);
    if (usable < bytes) {
        report_forbidden(address, bytes, usable, (HostAct){.name = call, .use = use});
    } else if (is_watched) {
        /* Sending an array to the GPU again is not looking at a result. */
        gboolean is_cuda_call = call && g_str_has_prefix(call, "cu");
        tripwire_note_access(address, bytes, is_cuda_call ? PTX_WRITES : use);
        if (!is_cuda_call)
            answers_note_access(address, bytes, use);
        order_check_host_access(address, bytes, use, call);
    }
    return usable == bytes;
}

void access_check(guint64 address, guint64 bytes, PtxUse use, const char *call)
{
    if (bytes > 0 && shadow_covers(address))
        check(address, bytes, use, call);
}

/* A loop that has left its array goes on through others, which says nothing more. */
static void check_instruction(guint64 address, guint64 bytes, PtxUse use, const void *instruction)
{
    static _Thread_local const void *reported[REMEMBERED_INSTRUCTIONS];
    if (use == PTX_READS && *shadow_of(address) == MARK_GPU_READS &&
        address % GRANULE + bytes <= GRANULE)
        return;
    const void **slot = &reported[address_of(instruction) % REMEMBERED_INSTRUCTIONS];
    if (*slot != instruction && !check(address, bytes, use, NULL))
        *slot = instruction;
}

#define DEFINE_ENTRIES(suffix, bytes, ...)                                                         \
    void __wrap___asan_report_load##suffix##_noabort(__VA_ARGS__)                                  \
    {                                                                                              \
        check_instruction(address, bytes, PTX_READS, __builtin_return_address(0));                 \
    }                                                                                              \
    void __wrap___asan_report_store##suffix##_noabort(__VA_ARGS__)                                 \
    {                                                                                              \
        check_instruction(address, bytes, PTX_WRITES, __builtin_return_address(0));                \
    }

DEFINE_ENTRIES(1, 1, guint64 address)
DEFINE_ENTRIES(2, 2, guint64 address)
DEFINE_ENTRIES(4, 4, guint64 address)
DEFINE_ENTRIES(8, 8, guint64 address)
DEFINE_ENTRIES(16, 16, guint64 address)
DEFINE_ENTRIES(_n, bytes, guint64 address, guint64 bytes)
