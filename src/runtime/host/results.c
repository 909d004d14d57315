/* A copy that leaves something out may be meant to. So a tripwire is laid in the host's array where
 * the result would have come, to see whether the host goes on to read there. */
#include "runtime/host/results.h"

#include "runtime/host/report.h"
#include "runtime/host/shadow.h"
#include "runtime/host/tripwire.h"

#define MOST_UNUSED 8

/* What has become of the results in one allocation of device memory. */
typedef struct {
    HostAct writer;     /* the last kernel that wrote there */
    guint64 start, end; /* of what it wrote */
    guint element_bytes;
    gboolean is_fresh;  /* nothing can have read that since */
    gboolean is_read;   /* by a kernel, ever */
    gboolean is_copied; /* anywhere, ever */
    JournalOnHost lost; /* by the last copy, if that has `bytes` */
    gboolean is_reset;  /* such a copy has been followed by a launch, as in a benchmark */
} Fate;

static GHashTable *fates; /* from an Allocation */
static GArray *unused;    /* of JournalOnHost, for allocations that are gone */
static gboolean has_computed, has_result_come_back;

__attribute__((constructor)) static void prepare(void)
{
    fates = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    unused = g_array_new(FALSE, FALSE, sizeof(JournalOnHost));
}

static Fate *find_fate(Allocation *allocation)
{
    if (!g_hash_table_contains(fates, allocation))
        g_hash_table_insert(fates, allocation, g_new0(Fate, 1));
    return g_hash_table_lookup(fates, allocation);
}

static void note_kernel_may_read(Fate *fate)
{
    fate->is_read = TRUE;
    fate->is_fresh = FALSE;
    fate->is_reset |= fate->lost.bytes > 0;
}

/* What was not seen may have read anything, and written to any memory that the host can see. */
static void note_unseen_part(void)
{
    g_autoptr(GPtrArray) all = allocation_list();
    for (guint i = 0; i < all->len; i++) {
        has_result_come_back |= allocation_is_shared_with_host(all->pdata[i]);
        note_kernel_may_read(find_fate(all->pdata[i]));
    }
}

void results_note_launch(const Task *task)
{
    HOLD_HOST_LOCK();
    has_computed = TRUE;
    if (!task->is_whole)
        note_unseen_part();
    for (guint i = 0; i < task->uses->len; i++) {
        const Use *use = &g_array_index(task->uses, Use, i);
        Fate *fate = find_fate(use->allocation);
        fate->is_reset |= fate->lost.bytes > 0;
        if (use->use == PTX_READS) {
            note_kernel_may_read(fate);
        } else if (allocation_is_shared_with_host(use->allocation)) {
            has_result_come_back = TRUE;
        } else {
            const PtxTouch *touch = use_find_touch(use, use->start);
            fate->writer = task_describe(task, use, use->start);
            fate->start = use->start;
            fate->end = use->end;
            fate->element_bytes = touch ? touch->bytes : 0;
            fate->is_fresh = TRUE;
        }
    }
}

static JournalOnHost describe_copy(HostKind kind, const Task *task, const Use *use)
{
    const Fate *fate = find_fate(use->allocation);
    return (JournalOnHost){.kind = kind,
                           .act = task_describe(task, use, use->start),
                           .other = fate->writer,
                           .array = host_describe_allocation(use->allocation),
                           .bytes = use->end - use->start,
                           .element_bytes = fate->element_bytes};
}

/* Whether the size looks like a count of elements, or like that of a pointer. */
static void look_for_short_copy(const Task *task, const Use *use, guint64 to)
{
    const Fate *fate = find_fate(use->allocation);
    guint64 whole = use->allocation->about.bytes, copied = use->end;
    gboolean is_suspect = copied == sizeof(void *) || copied * 2 == whole || copied * 4 == whole ||
                          copied * 8 == whole;
    if (is_suspect && use->start == 0 && fate->is_fresh && fate->start == 0 && fate->end > copied &&
        shadow_covers(to) && shadow_count_usable(to, whole + 1, NULL) == whole)
        tripwire_lay(to + copied, describe_copy(HOST_SHORT_COPY_BACK, task, use));
}

static void look_for_lost_result(const Task *task, const Use *use, guint64 from)
{
    Fate *fate = find_fate(use->allocation);
    if (!fate->is_fresh || use->bytes || use->start > fate->start || use->end < fate->end)
        return;
    fate->is_fresh = FALSE;
    fate->lost = describe_copy(HOST_RESULT_OVERWRITTEN, task, use);
    tripwire_lay(from, (JournalOnHost){.kind = HOST_RESULT_MISSED, .act = fate->lost.act});
}

static gboolean is_on_gpu_only(guint64 address)
{
    const Allocation *allocation = allocation_find(address);
    return allocation && !allocation_is_shared_with_host(allocation);
}

void results_note_copy(const Task *task, const Transfer *transfer)
{
    HOLD_HOST_LOCK();
    guint64 from = transfer->from.address, to = transfer->to.address;
    for (guint i = 0; i < task->uses->len; i++) {
        const Use *use = &g_array_index(task->uses, Use, i);
        if (allocation_is_shared_with_host(use->allocation))
            continue;
        CudaCopyKind host_side = use->use == PTX_READS ? COPY_HOST_TO_DEVICE : COPY_DEVICE_TO_HOST;
        if (transfer->kind == host_side || transfer->kind == COPY_HOST_TO_HOST)
            host_report(&(JournalOnHost){.kind = HOST_WRONG_KIND,
                                         .act = task_describe(task, use, use->start),
                                         .array = host_describe_allocation(use->allocation)});
        if (use->use == PTX_WRITES && !is_on_gpu_only(from))
            look_for_lost_result(task, use, from);
        if (use->use == PTX_WRITES)
            continue;
        if (!is_on_gpu_only(to)) {
            look_for_short_copy(task, use, to);
            has_result_come_back |= has_computed;
        }
        Fate *fate = find_fate(use->allocation);
        fate->is_copied = TRUE;
        fate->is_fresh = FALSE;
    }
}

/* A kernel's scratch array is read by a kernel; one that none reads can only be meant as a result.
 */
static void close_fate(Allocation *allocation, const Fate *fate)
{
    if (fate->is_copied || allocation->about.kind != JOURNAL_MEMORY_DEVICE || allocation->pool)
        return;
    if (fate->lost.bytes > 0 && !fate->is_reset) {
        g_array_prepend_val(unused, fate->lost);
    } else if (fate->is_fresh && !(fate->is_read && has_result_come_back)) {
        JournalOnHost record = {.kind = HOST_RESULT_UNUSED,
                                .act = fate->writer,
                                .array = host_describe_allocation(allocation),
                                .is_read = fate->is_read};
        g_array_append_val(unused, record);
    }
}

void results_note_release(Allocation *allocation)
{
    HOLD_HOST_LOCK();
    const Fate *fate = g_hash_table_lookup(fates, allocation);
    if (fate && unused->len < MOST_UNUSED)
        close_fate(allocation, fate);
    g_hash_table_remove(fates, allocation);
}

void results_finish(void)
{
    g_autoptr(GPtrArray) all = allocation_list();
    for (guint i = 0; i < all->len; i++)
        results_note_release(all->pdata[i]);
    for (guint i = 0; i < unused->len; i++) {
        JournalOnHost *record = &g_array_index(unused, JournalOnHost, i);
        /* It was kept in case nothing came back, and something has since. */
        if (record->is_read && has_result_come_back)
            continue;
        record->is_only_result = !has_result_come_back;
        host_report(record);
    }
}
