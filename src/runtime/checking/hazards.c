/* Tells the checks what becomes of device memory, and writes their hazards into the journal. */
#include "runtime/checking/hazards.h"

#include "runtime/checking/card-bounds.h"
#include "runtime/checking/same-input.h"
#include "runtime/checking/totals.h"
#include "runtime/checking/usage.h"
#include "runtime/emulation.h"

#include <stdlib.h>

/* Huge as any kind of number. A NaN would pass most comparisons. */
#define POISON 0x77

static PtxChecks *checks;
static gboolean is_peeking;

gboolean hazards_peek(guint64 address, gpointer bytes, gsize count)
{
    const Allocation *allocation = allocation_find(address);
    if (!allocation || address + count > allocation->about.address + allocation->about.bytes)
        return FALSE;
    is_peeking = TRUE;
    CudaError error = allocation_copy(address_of(bytes), address, count);
    is_peeking = FALSE;
    return error == SUCCESS;
}

static JournalHazard describe(const PtxHazard *hazard, guint64 launch)
{
    const PtxNotFinite *number = &hazard->not_finite;
    return (JournalHazard){
        .launch = launch,
        .kind = hazard->kind,
        .place = emulation_describe_place(&hazard->place),
        .other = emulation_describe_place(&hazard->other),
        .third = emulation_describe_place(&number->first),
        .use = hazard->use,
        .other_use = hazard->other_use,
        .origin = hazard->origin,
        .access = emulation_describe_access(&hazard->access),
        .count = hazard->access.count,
        .not_finite = {.is_nan = number->is_nan,
                       .is_from_infinity = number->is_from_infinity,
                       .operation = number->operation,
                       .first_operation = number->first_operation},
    };
}

static gboolean record_hazards(guint64 launch)
{
    g_autoptr(GArray) found = ptx_checks_take_hazards(checks);
    for (guint i = 0; i < found->len; i++)
        recorder_add(
            (JournalRecord){.kind = JOURNAL_HAZARD,
                            .hazard = describe(&g_array_index(found, PtxHazard, i), launch)});
    return found->len > 0;
}

static void note_end_of_use(Allocation *allocation)
{
    ptx_checks_note_abandoned(checks, allocation->about.address, allocation->about.bytes);
    record_hazards(0);
    usage_note_release(allocation);
    totals_note_release(allocation);
}

/* Another thread may be in a call that never ends. */
void hazards_note_exit(void)
{
    if (!call_is_idle())
        return;
    BEGIN_CALL();
    g_autoptr(GPtrArray) all = allocation_list();
    for (guint i = 0; checks && i < all->len; i++)
        note_end_of_use(all->pdata[i]);
}

PtxChecks *hazards_get_checks(void)
{
    static gboolean will_note_exit;
    if (checks || recorder_settings()->check == JOURNAL_CHECK_NONE)
        return checks;
    if (!will_note_exit)
        will_note_exit = atexit(hazards_note_exit) == 0;
    return checks = ptx_checks_new(hazards_peek);
}

/* The host writes to other kinds of memory unseen, so those count as set. */
void hazards_note_allocation(Allocation *allocation)
{
    static guint64 device_allocations;
    const JournalAllocation *about = &allocation->about;
    guint64 ordinal = about->kind == JOURNAL_MEMORY_DEVICE ? ++device_allocations : 0;
    if (ordinal && ordinal == recorder_settings()->poisoned_allocation)
        allocation_fill(about->address, POISON, 1, about->bytes);
    if (!hazards_get_checks())
        return;
    if (ordinal)
        ptx_checks_note_allocation(checks, about->address, about->bytes);
    usage_note_allocation(allocation, ordinal);
}

void hazards_note_release(Allocation *allocation)
{
    if (!checks)
        return;
    note_end_of_use(allocation);
    ptx_checks_note_release(checks, allocation->about.address, allocation->about.bytes);
}

static gboolean is_seen_by_host(const Allocation *allocation)
{
    return !allocation || allocation_is_on_host(allocation) ||
           allocation->about.kind == JOURNAL_MEMORY_MANAGED;
}

void hazards_note_copy(guint64 to, guint64 from, guint64 bytes)
{
    if (!checks || is_peeking)
        return;
    ptx_checks_note_copy(checks, to, from, bytes);
    gboolean comes_back = from && is_seen_by_host(allocation_find(to));
    usage_note_copy(to, from, bytes, comes_back);
    totals_note_copy(to, from, comes_back);
    if (!comes_back)
        return;
    ptx_checks_note_read_back(checks, from, bytes);
    record_hazards(0);
}

void hazards_end_trials(Running *running, const CheckedLaunch *checked)
{
    if (!checks)
        return;
    /* With these, the real run may write to other places than the trial did. */
    PtxTraits may_differ = PTX_TRAIT_ORDER_MATTERS | PTX_TRAIT_READS_HARDWARE;
    ptx_checks_note_launch(checks, checked->is_whole &&
                                       !(running->work->kernel->code->traits & may_differ));
    recorder_status()->has_forgotten_accesses |= ptx_checks_have_forgotten(checks);
    running->is_mentioned |= record_hazards(running->record.number);
    usage_note_launch(running, checked);
    running->is_mentioned |= same_input_note_launch(running, checked);
    running->is_mentioned |= totals_note_launch(running, checked);
}

void hazards_end_launch(const Running *running)
{
    const CheckedLaunch *checked = check_get_latest();
    if (!checks || checked->number != running->record.number)
        return;
    const GPtrArray *list = ptx_footprint_list(checked->footprint);
    for (guint i = 0; i < list->len; i++) {
        const PtxTouched *touched = list->pdata[i];
        if (is_seen_by_host(touched->owner) &&
            (touched->bytes[PTX_WRITES] || touched->bytes[PTX_UPDATES_ATOMICALLY]))
            ptx_checks_note_read_back(checks, touched->address, touched->size);
    }
    record_hazards(0);
}

void hazards_reset(void)
{
    g_clear_pointer(&checks, ptx_checks_free);
    card_bounds_reset();
}
