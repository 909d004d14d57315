/* Follows launches and copies for a study: the shadows go where the bytes go, and whatever reaches
 * the host after a launch is a result. */
#include "runtime/rounding/rounding.h"

#include "base/float-format.h"
#include "runtime/buffers.h"
#include "runtime/host/report.h"
#include "runtime/rounding/answers.h"
#include "runtime/rounding/rounding-private.h"

#include <math.h>
#include <stdlib.h>

/* Past this many launches, ever fewer are recorded: this many more for each doubling. */
#define GROWTH_POINTS 512

/* What is known of an allocation that a launch was given. */
typedef struct {
    JournalElement element;
    gboolean is_awaited; /* the host shares it, and has not touched it since */
    guint64 digest;      /* before that launch */
} Buffer;

/* A kernel's stored errors, in its last two launches. */
typedef struct {
    guint count;
    double errors[2];
} History;

static PtxShadow *shadow;
static GHashTable *buffers;   /* by Allocation */
static GHashTable *histories; /* by Kernel */
static int awaited_count;
static gboolean has_run; /* the launch in progress was not recalled */

static void add_result(guint64 address, guint64 bytes, Allocation *from, const JournalSite *site)
{
    const Buffer *buffer = g_hash_table_lookup(buffers, from);
    gboolean is_known = buffer && buffer->element.kind != JOURNAL_ELEMENT_UNKNOWN &&
                        (address | bytes) % buffer->element.bytes == 0;
    JournalElement element = is_known ? buffer->element : numbers_guess_element(address, bytes);
    Numbers numbers = {.address = address, .count = bytes / element.bytes, .element = element};
    HOLD_HOST_LOCK();
    answers_watch(results_add(numbers, from, site, shadow));
}

static void collect(Allocation *allocation)
{
    Buffer *buffer = buffers ? g_hash_table_lookup(buffers, allocation) : NULL;
    if (!buffer || !buffer->is_awaited)
        return;
    buffer->is_awaited = FALSE;
    g_atomic_int_add(&awaited_count, -1);
    const JournalAllocation *about = &allocation->about;
    if (!call_has_fault() && numbers_digest(about->address, about->bytes) != buffer->digest)
        add_result(about->address, about->bytes, allocation, &about->site);
}

void rounding_note_host_access(guint64 address)
{
    if (g_atomic_int_get(&awaited_count) == 0)
        return;
    BEGIN_CALL();
    collect(allocation_find(address));
}

static void finish(void)
{
    if (!call_is_idle())
        return;
    BEGIN_CALL();
    g_autoptr(GList) all = g_hash_table_get_keys(buffers);
    for (const GList *link = all; link; link = link->next)
        collect(link->data);
    HOLD_HOST_LOCK();
    results_record_latest();
    if (shadow)
        results_record_lines(shadow);
}

static void start(void)
{
    buffers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    histories = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (recorder_settings()->study.kind == JOURNAL_STUDY_SHADOWS)
        shadow = ptx_shadow_new(recorder_settings()->device_bytes / 2);
    atexit(finish);
}

static gpointer find_or_add(GHashTable *table, gconstpointer key, gsize size)
{
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, (gpointer)key, g_malloc0(size));
    return g_hash_table_lookup(table, key);
}

void rounding_begin_launch(const Running *running)
{
    if (!rounding_is_studied())
        return;
    if (!buffers)
        start();
    has_run = FALSE;
    g_autoptr(GPtrArray) given = buffers_list(running);
    for (guint i = 0; i < given->len; i++) {
        const Allocation *allocation = given->pdata[i];
        const JournalAllocation *about = &allocation->about;
        Buffer *buffer = find_or_add(buffers, allocation, sizeof *buffer);
        buffer->element = buffers_find_element(running, allocation);
        if (!allocation_is_shared_with_host(allocation) || buffer->is_awaited)
            continue;
        buffer->is_awaited = TRUE;
        buffer->digest = numbers_digest(about->address, about->bytes);
        g_atomic_int_inc(&awaited_count);
        answers_rule_out(about->address, about->bytes);
        answers_mark(about->address, about->bytes);
    }
}

PtxObserver *const *rounding_get_observers(void)
{
    static PtxObserver *observers[2];
    if (!shadow)
        return NULL;
    has_run = TRUE;
    observers[0] = ptx_shadow_get_observer(shadow);
    return observers;
}

/* A sum that has stopped growing changes no byte, and yet its error grows. */
gboolean rounding_is_settled(const Running *running)
{
    if (!shadow)
        return TRUE;
    const History *history = g_hash_table_lookup(histories, running->work->kernel);
    return history && history->count > 1 && float_same(history->errors[0], history->errors[1]);
}

void rounding_end_launch(const Running *running)
{
    if (!shadow || !has_run)
        return;
    double error = ptx_shadow_take_stored_error(shadow);
    History *history = find_or_add(histories, running->work->kernel, sizeof *history);
    history->errors[history->count++ % 2] = error;
    guint stride = 1U << (g_bit_storage(history->count / GROWTH_POINTS) - 1);
    if (isnan(error) || history->count % stride != 0)
        return;
    HOLD_HOST_LOCK();
    results_write((JournalRounding){.kind = JOURNAL_ROUNDING_GROWTH,
                                    .number = running->record.number,
                                    .name = running->record.kernel,
                                    .error = error},
                  NULL);
}

static void move_shadows(const Work *work)
{
    const Transfer *transfer = &work->transfer;
    const TransferSide *from = &transfer->from, *to = &transfer->to;
    for (gsize z = 0; z < transfer->extent.z; z++)
        for (gsize y = 0; y < transfer->extent.y; y++) {
            guint64 target = to->address + z * to->plane_pitch + y * to->pitch;
            if (work->kind == NODE_FILL)
                ptx_shadow_forget(shadow, target, transfer->extent.x);
            else
                ptx_shadow_copy(shadow, target,
                                from->address + z * from->plane_pitch + y * from->pitch,
                                transfer->extent.x);
        }
}

/* 0 unless the rows follow each other. */
static guint64 measure_whole(const TransferSide *side, CudaExtent extent)
{
    gboolean is_whole = (extent.y == 1 || side->pitch == extent.x) &&
                        (extent.z == 1 || side->plane_pitch == extent.x * extent.y);
    return is_whole ? extent.x * extent.y * extent.z : 0;
}

void rounding_note_transfer(const Work *work)
{
    if (!rounding_is_studied())
        return;
    if (shadow)
        move_shadows(work);
    if (work->kind == NODE_FILL)
        return;
    const Transfer *transfer = &work->transfer;
    Allocation *from = allocation_find(transfer->from.address);
    const Allocation *to = allocation_find(transfer->to.address);
    gboolean is_from_gpu = from && !allocation_is_on_host(from);
    gboolean is_to_gpu = to && !allocation_is_on_host(to);
    guint64 sent = measure_whole(&transfer->from, transfer->extent);
    guint64 received = measure_whole(&transfer->to, transfer->extent);
    if (is_to_gpu && !is_from_gpu && sent)
        answers_rule_out(transfer->from.address, sent);
    if (is_from_gpu && !is_to_gpu && received && buffers)
        add_result(transfer->to.address, received, from, &work->site);
}

void rounding_note_allocation(const Allocation *allocation)
{
    if (allocation_is_shared_with_host(allocation))
        answers_note_block(pointer_to(allocation->about.address), allocation->about.bytes);
}

void rounding_note_release(Allocation *allocation)
{
    if (!rounding_is_studied())
        return;
    collect(allocation);
    answers_forget_block(pointer_to(allocation->about.address));
    if (buffers)
        g_hash_table_remove(buffers, allocation);
    if (shadow)
        ptx_shadow_forget(shadow, allocation->about.address, allocation->about.bytes);
}

void rounding_note_reset(void)
{
    if (shadow)
        ptx_shadow_forget_code(shadow);
}
