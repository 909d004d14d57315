#include "device/sandbox/child/arena.h"
#include "device/sandbox/child/tracer.h"

/* Warps run one after another, so if any reader races with a write, the first or the last does. */
typedef struct {
    TracedAccess write, first_read, last_read;
} Cell;

typedef struct {
    Cell *cells;
    gsize cell_bytes;
    TraceWriters *writers;
} Shadow;

static Shadow shadows[TRACE_MAX_ARRAYS];

/* A hook runs before its store, so whether a second write changes anything is known only later. */
typedef struct {
    gboolean waiting;
    guint array;
    gsize offset, size;
    char before[16];
    TracedAccess access, other;
} Overwrite;

static Overwrite overwrite;

void races_watch(guint array, TraceWriters *writers)
{
    const TraceArray *watched = &tracer.trace->arrays[array];
    /* Shared memory is often carved into arrays of other types than it was declared with. */
    gsize cell_bytes = watched->is_shared ? 1 : watched->element_bytes;
    shadows[array] = (Shadow){g_try_new0(Cell, watched->bytes / cell_bytes), cell_bytes, writers};
}

void races_forget(void)
{
    for (guint array = 0; array < TRACE_MAX_ARRAYS; array++)
        g_clear_pointer(&shadows[array].cells, g_free);
}

void races_settle(void)
{
    if (!overwrite.waiting)
        return;
    overwrite.waiting = FALSE;
    const char *now = arena_array(overwrite.array) + overwrite.offset;
    tracer_report(memcmp(now, overwrite.before, overwrite.size) == 0 ? TRACE_SAME_VALUE_TWICE
                                                                     : TRACE_WRITE_AFTER_WRITE,
                  overwrite.array, (gint64)overwrite.offset, &overwrite.access, &overwrite.other);
}

static guint64 warp_of(const TracedAccess *access)
{
    return (access->thread - tracer.first_thread) / TRACE_WARP;
}

static gboolean is_in_this_block(const TracedAccess *access)
{
    return access->time >= tracer.block_started;
}

static gboolean conflicts(const TracedAccess *earlier, const TracedAccess *access,
                          gboolean is_shared)
{
    if (!earlier->thread || earlier->thread == access->thread ||
        (earlier->flags & access->flags & ACCESS_ATOMIC))
        return FALSE;
    if (!is_in_this_block(earlier))
        return !is_shared && !tracer.fenced;
    return earlier->time >= tracer.block_synchronised &&
           (warp_of(earlier) != warp_of(access) ||
            earlier->time >= tracer.warp_synchronised[warp_of(access)]);
}

static gboolean is_in_step(const TracedAccess *earlier, const TracedAccess *access)
{
    return ((earlier->flags | access->flags) & ACCESS_VOLATILE) && is_in_this_block(earlier) &&
           warp_of(earlier) == warp_of(access);
}

static void report(TraceEventKind kind, guint array, gsize offset, const TracedAccess *access,
                   const TracedAccess *earlier)
{
    tracer_report(is_in_step(earlier, access) ? TRACE_WARP_IN_STEP : kind, array, (gint64)offset,
                  access, earlier);
}

static void check_read(Cell *cell, guint array, gsize offset, const TracedAccess *access,
                       gboolean is_shared)
{
    if (!cell->write.thread || (is_shared && !is_in_this_block(&cell->write)))
        tracer_report(TRACE_READ_UNWRITTEN, array, (gint64)offset, access, NULL);
    else if (conflicts(&cell->write, access, is_shared))
        report(TRACE_READ_AFTER_WRITE, array, offset, access, &cell->write);
    if (access->flags & ACCESS_ATOMIC)
        return;
    if (!conflicts(&cell->first_read, access, is_shared))
        cell->first_read = cell->last_read.thread == access->thread ? *access : cell->last_read;
    cell->last_read = *access;
}

static void check_write(Cell *cell, guint array, gsize offset, gsize size,
                        const TracedAccess *access, gboolean is_shared)
{
    const TracedAccess *read = conflicts(&cell->first_read, access, is_shared)  ? &cell->first_read
                               : conflicts(&cell->last_read, access, is_shared) ? &cell->last_read
                                                                                : NULL;
    if (conflicts(&cell->write, access, is_shared) && !is_in_step(&cell->write, access)) {
        overwrite = (Overwrite){TRUE, array, offset, size, {0}, *access, cell->write};
        memcpy(overwrite.before, arena_array(array) + offset, size);
    } else if (read) {
        report(TRACE_WRITE_AFTER_READ, array, offset, access, read);
    }
    cell->write = *access;
}

static void note_writer(TraceWriters *writers, guint64 thread)
{
    if (!writers->first)
        writers->first = thread;
    else if (writers->first != thread)
        writers->second = thread;
}

void races_check(guint array, gsize offset, gsize size, const TracedAccess *access)
{
    const Shadow *shadow = &shadows[array];
    const TraceArray *watched = &tracer.trace->arrays[array];
    gsize step =
        watched->is_shared ? MIN(size, watched->element_bytes == 2 ? 2 : 4) : shadow->cell_bytes;
    for (gsize end = offset + size; shadow->cells && offset < end; offset += step) {
        gsize index = watched->is_shared ? offset : offset / step;
        Cell *cell = &shadow->cells[index];
        if (!(access->flags & ACCESS_WRITE) || (access->flags & ACCESS_ATOMIC))
            check_read(cell, array, offset, access, watched->is_shared);
        if (!(access->flags & ACCESS_WRITE))
            continue;
        check_write(cell, array, offset, MIN(step, end - offset), access, watched->is_shared);
        if (shadow->writers)
            note_writer(&shadow->writers[index], access->thread);
    }
}
