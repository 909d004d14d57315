/* Tells the checks what becomes of device memory, and writes their hazards into the journal. */
#include "runtime/checking/hazards.h"

#include "runtime/emulation.h"

static PtxChecks *checks;

PtxChecks *hazards_get_checks(void)
{
    if (!checks && recorder_settings()->check != JOURNAL_CHECK_NONE)
        checks = ptx_checks_new();
    return checks;
}

static gboolean record_hazards(guint64 launch)
{
    g_autoptr(GArray) found = ptx_checks_take_hazards(checks);
    for (guint i = 0; i < found->len; i++) {
        const PtxHazard *hazard = &g_array_index(found, PtxHazard, i);
        JournalHazard record = {
            .launch = launch,
            .kind = hazard->kind,
            .place = emulation_describe_place(&hazard->place),
            .other = emulation_describe_place(&hazard->other),
            .use = hazard->use,
            .other_use = hazard->other_use,
            .origin = hazard->origin,
            .access = emulation_describe_access(&hazard->access),
        };
        recorder_add((JournalRecord){.kind = JOURNAL_HAZARD, .hazard = record});
    }
    return found->len > 0;
}

/* The host writes to other kinds of memory unseen, so those count as set. */
void hazards_note_allocation(const Allocation *allocation)
{
    if (allocation->about.kind == JOURNAL_MEMORY_DEVICE && hazards_get_checks())
        ptx_checks_note_allocation(checks, allocation->about.address, allocation->about.bytes);
}

void hazards_note_release(const Allocation *allocation)
{
    if (checks)
        ptx_checks_note_release(checks, allocation->about.address);
}

void hazards_note_copy(guint64 to, guint64 from, guint64 bytes)
{
    if (!checks)
        return;
    const Allocation *target = allocation_find(to);
    ptx_checks_note_copy(checks, to, from, bytes);
    if (target && target->about.kind == JOURNAL_MEMORY_DEVICE)
        return;
    ptx_checks_note_read_back(checks, from, bytes);
    record_hazards(0);
}

gboolean hazards_note_launch(const JournalLaunch *launch, PtxTraits traits)
{
    if (!checks)
        return FALSE;
    /* With these, the real run may write to other places than the trial did. */
    gboolean may_differ = (traits & (PTX_TRAIT_ORDER_MATTERS | PTX_TRAIT_READS_HARDWARE)) != 0;
    ptx_checks_note_launch(checks,
                           !may_differ && launch->blocks_checked == dim3_volume(launch->grid));
    recorder_status()->has_forgotten_accesses |= ptx_checks_have_forgotten(checks);
    return record_hazards(launch->number);
}

void hazards_reset(void)
{
    g_clear_pointer(&checks, ptx_checks_free);
}
