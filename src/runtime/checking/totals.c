/* Remembers each buffer that atomics were the last to change, until anything else may have. */
#include "runtime/checking/totals.h"

typedef struct {
    guint64 offset; /* of its first byte that the atomics changed */
    const Kernel *kernel;
    guint arguments; /* a hash */
    gboolean was_fetched;
} Total;

static GHashTable *totals; /* by Allocation */

void totals_note_release(const Allocation *allocation)
{
    if (totals)
        g_hash_table_remove(totals, allocation);
}

void totals_note_copy(guint64 to, guint64 from, gboolean comes_back)
{
    if (!totals || g_hash_table_size(totals) == 0)
        return;
    g_hash_table_remove(totals, allocation_find(to));
    Total *total = g_hash_table_lookup(totals, allocation_find(from));
    if (total && comes_back)
        total->was_fetched = TRUE;
}

static gboolean goes_on_from(const Total *now, const Total *before)
{
    return before && before->offset == now->offset &&
           (before->was_fetched ||
            (before->kernel == now->kernel && before->arguments == now->arguments));
}

/* A lock, or a counter that wraps, is back at 0 by itself. */
static gboolean starts_at_zero(const PtxTouched *touched, guint64 offset)
{
    static const guint8 zeros[sizeof(double)];
    const Allocation *allocation = touched->owner;
    guint64 count = MIN(touched->size - offset, sizeof zeros);
    guint64 end = byte_set_find_missing(touched->bytes[PTX_UPDATES_ATOMICALLY], offset, count);
    return memcmp(allocation->bytes + offset, zeros, MIN(end - offset, count)) == 0;
}

static gboolean note_touched(const Running *running, const PtxTouched *touched)
{
    Allocation *allocation = touched->owner;
    const ByteSet *updated = touched->bytes[PTX_UPDATES_ATOMICALLY];
    if (touched->bytes[PTX_WRITES])
        totals_note_release(allocation);
    /* The host sets other kinds of memory unseen. */
    if (!updated || touched->bytes[PTX_WRITES] || allocation->is_freed ||
        allocation->about.kind != JOURNAL_MEMORY_DEVICE)
        return FALSE;
    Total now = {.offset = byte_set_find(updated, 0, touched->size),
                 .kernel = running->work->kernel,
                 .arguments = g_bytes_hash(running->work->arguments)};
    gboolean goes_on = goes_on_from(&now, g_hash_table_lookup(totals, allocation)) &&
                       !starts_at_zero(touched, now.offset);
    g_hash_table_insert(totals, allocation, g_memdup2(&now, sizeof now));
    if (!goes_on)
        return FALSE;
    /* A loop may make a new buffer each time, at the same place in the program. */
    g_autofree char *site = recorder_spell_site(&allocation->about.site);
    if (!recorder_is_new(JOURNAL_USAGE, "total %s %s", running->record.kernel, site))
        return FALSE;
    JournalUsage record = {.kind = JOURNAL_NOT_RESET,
                           .allocation = allocation_mention(allocation),
                           .launch = running->record.number,
                           .site = running->record.site};
    recorder_add((JournalRecord){.kind = JOURNAL_USAGE, .usage = record});
    return TRUE;
}

gboolean totals_note_launch(const Running *running, const CheckedLaunch *checked)
{
    if (!totals)
        totals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    /* A block that was not tried may have set any of them. */
    if (!checked->is_whole) {
        g_hash_table_remove_all(totals);
        return FALSE;
    }
    const GPtrArray *list = ptx_footprint_list(checked->footprint);
    gboolean is_named = FALSE;
    for (guint i = 0; i < list->len; i++)
        is_named |= note_touched(running, list->pdata[i]);
    return is_named;
}
