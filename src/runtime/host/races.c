/* Two uses collide if they share a byte and one writes, unless both are atomic or volatile. */
#include "runtime/host/races.h"

#include "runtime/host/report.h"
#include "runtime/site.h"

typedef struct {
    const Use *later, *earlier;
    guint64 offset;
} Collision;

static gboolean is_ordered(const Use *use, guint64 offset)
{
    const PtxTouch *touch = use_find_touch(use, offset);
    return touch && touch->is_ordered;
}

static guint measure_element(const Use *use, guint64 offset)
{
    const PtxTouch *touch = use_find_touch(use, offset);
    return touch ? touch->bytes : 0;
}

static gboolean both_write(Collision collision)
{
    return collision.later->use == PTX_WRITES && collision.earlier->use == PTX_WRITES;
}

static void report(const Task *later, const Task *earlier, Collision collision,
                   gboolean has_atomics)
{
    guint64 offset = collision.offset;
    guint element_bytes = measure_element(collision.later, offset);
    host_report(&(JournalOnHost){
        .kind = HOST_STREAM_RACE,
        .act = task_describe(later, collision.later, offset),
        .other = task_describe(earlier, collision.earlier, offset),
        .array = host_describe_allocation(collision.later->allocation),
        .offset = (gint64)offset,
        .element_bytes = element_bytes ? element_bytes : measure_element(collision.earlier, offset),
        .has_atomics = has_atomics,
        .is_same_work = both_write(collision) && later->identity == earlier->identity,
    });
}

gboolean races_check_tasks(const Task *later, const Task *earlier)
{
    Collision worst = {0};
    gboolean has_atomics = FALSE;
    for (guint i = 0; i < later->uses->len; i++) {
        for (guint j = 0; j < earlier->uses->len; j++) {
            Collision pair = {.later = &g_array_index(later->uses, Use, i),
                              .earlier = &g_array_index(earlier->uses, Use, j)};
            if (pair.later->use == PTX_READS && pair.earlier->use == PTX_READS)
                continue;
            pair.offset = use_find_common(pair.later, pair.earlier);
            if (pair.offset == BYTE_SET_NONE)
                continue;
            if (is_ordered(pair.later, pair.offset) && is_ordered(pair.earlier, pair.offset))
                has_atomics = TRUE;
            else if (!worst.later || (both_write(worst) && !both_write(pair)))
                worst = pair;
        }
    }
    if (worst.later)
        report(later, earlier, worst, has_atomics);
    return worst.later != NULL;
}

HostMeeting races_check_host(const Task *task, guint64 address, guint64 bytes, PtxUse how,
                             const char *call)
{
    for (guint i = 0; i < task->uses->len; i++) {
        const Use *use = &g_array_index(task->uses, Use, i);
        guint64 base = use->allocation->about.address;
        if ((how == PTX_READS && use->use == PTX_READS) || address + bytes <= base ||
            !allocation_is_shared_with_host(use->allocation))
            continue;
        guint64 offset = use_find(use, address - MIN(address, base), address + bytes - base);
        if (offset == BYTE_SET_NONE || (is_ordered(use, offset) && use->use == PTX_READS))
            continue;
        if (is_ordered(use, offset) && use->use == PTX_WRITES && how == PTX_READS)
            return MEETING_SIGNAL;
        host_report(&(JournalOnHost){
            .kind = HOST_NOT_WAITED_FOR,
            .act = {.name = call, .use = how, .site = site_here()},
            .other = task_describe(task, use, offset),
            .array = host_describe_allocation(use->allocation),
            .offset = (gint64)offset,
            .element_bytes = call ? measure_element(use, offset) : bytes,
            .has_atomics = is_ordered(use, offset),
        });
        return MEETING_RACE;
    }
    return MEETING_NONE;
}
