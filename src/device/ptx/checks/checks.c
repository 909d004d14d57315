/* Holds the observers, and what they find. */
#include "device/ptx/checks/not-finite.h"
#include "device/ptx/checks/unset.h"

enum { RULES, RACES, UNSET, UNUSED_SHARED, NOT_FINITE, OBSERVER_COUNT };

struct PtxChecks {
    PtxPeek peek;
    PtxHazards hazards;
    PtxUnsetMemory memory;
    PtxObserver *observers[OBSERVER_COUNT + 1];
};

PtxChecks *ptx_checks_new(PtxPeek peek)
{
    PtxChecks *checks = g_new0(PtxChecks, 1);
    checks->peek = peek;
    checks->hazards.found = g_array_new(FALSE, FALSE, sizeof(PtxHazard));
    checks->hazards.seen = g_hash_table_new(NULL, NULL);
    ptx_unset_memory_init(&checks->memory, &checks->hazards);
    checks->observers[RULES] = ptx_rule_check_new(&checks->hazards);
    checks->observers[RACES] = ptx_race_check_new(&checks->hazards);
    checks->observers[UNSET] = ptx_unset_check_new(&checks->memory);
    checks->observers[UNUSED_SHARED] = ptx_unused_shared_check_new(&checks->hazards);
    checks->observers[NOT_FINITE] = ptx_not_finite_check_new(&checks->hazards);
    return checks;
}

void ptx_checks_free(PtxChecks *checks)
{
    ptx_not_finite_check_free(g_steal_pointer(&checks->observers[NOT_FINITE]));
    for (guint i = 0; i < OBSERVER_COUNT; i++)
        g_free(checks->observers[i]);
    ptx_unset_memory_clear(&checks->memory);
    g_array_unref(checks->hazards.found);
    g_hash_table_unref(checks->hazards.seen);
    g_free(checks);
}

PtxObserver *const *ptx_checks_get_observers(PtxChecks *checks)
{
    return checks->observers;
}

gboolean ptx_hazards_is_new(PtxHazards *hazards, PtxHazardKind kind, gconstpointer place,
                            gconstpointer other)
{
    /* The same whichever of the two came first. */
    guintptr low = MIN((guintptr)place, (guintptr)other),
             high = MAX((guintptr)place, (guintptr)other);
    guintptr key = (low * 0xbf58476d1ce4e5b9U + high) * PTX_HAZARD_KINDS + kind;
    return hazards->found->len < PTX_MOST_HAZARDS && g_hash_table_add(hazards->seen, (gpointer)key);
}

GArray *ptx_checks_take_hazards(PtxChecks *checks)
{
    GArray *found = checks->hazards.found;
    checks->hazards.found = g_array_new(FALSE, FALSE, sizeof(PtxHazard));
    return found;
}

gboolean ptx_checks_have_forgotten(const PtxChecks *checks)
{
    return checks->hazards.has_forgotten;
}

void ptx_checks_note_allocation(PtxChecks *checks, guint64 address, guint64 bytes)
{
    ptx_unset_memory_add(&checks->memory, address, bytes);
}

void ptx_checks_note_release(PtxChecks *checks, guint64 address, guint64 bytes)
{
    ptx_not_finite_check_forget(checks->observers[NOT_FINITE], address, bytes);
    ptx_unset_memory_remove(&checks->memory, address);
}

void ptx_checks_note_copy(PtxChecks *checks, guint64 to, guint64 from, guint64 bytes)
{
    ptx_unset_memory_copy(&checks->memory, to, from, bytes);
    ptx_not_finite_check_forget(checks->observers[NOT_FINITE], to, bytes);
}

void ptx_checks_note_read_back(PtxChecks *checks, guint64 address, guint64 bytes)
{
    ptx_unset_memory_report_results(&checks->memory, address, bytes, PTX_UNSET_RESULT);
    ptx_not_finite_check_hand_over(checks->observers[NOT_FINITE], address, bytes, checks->peek);
}

void ptx_checks_note_abandoned(PtxChecks *checks, guint64 address, guint64 bytes)
{
    ptx_unset_memory_report_results(&checks->memory, address, bytes, PTX_UNSET_STORED);
}

void ptx_checks_note_launch(PtxChecks *checks, gboolean all_was_watched)
{
    ptx_unset_memory_end_launch(&checks->memory, all_was_watched);
    ptx_not_finite_check_end_launch(checks->observers[NOT_FINITE]);
}
