/* Keeps sets of bytes for each buffer, and counts the entries that they lack. */
#include "runtime/checking/usage.h"

#include "device/ptx/machine/naming.h"
#include "runtime/buffers.h"
#include "runtime/emulation.h"

typedef struct {
    Allocation *allocation;
    guint64 ordinal;
    ByteSet *read, *written; /* by kernels */
    ByteSet *sent, *filled;  /* by copies, and by cudaMemset */
    gboolean is_unsure;      /* something that was not watched may have used it */
    gboolean was_given;      /* to a launch */
    guint element_bytes;
    JournalUsage writer, reader; /* the last launch of each, and its first place */
} Usage;

static GHashTable *usages; /* by Allocation */

/* The copy to the host that is in progress. */
static Usage *returning;
static ByteSet *returned;
static JournalSite return_site;

static void usage_free(gpointer data)
{
    Usage *usage = data;
    byte_set_free(usage->read);
    byte_set_free(usage->written);
    byte_set_free(usage->sent);
    byte_set_free(usage->filled);
    g_free(usage);
}

static Usage *usage_of(const Allocation *allocation)
{
    return usages ? g_hash_table_lookup(usages, allocation) : NULL;
}

void usage_note_allocation(Allocation *allocation, guint64 ordinal)
{
    JournalMemoryKind kind = allocation->about.kind;
    if (kind != JOURNAL_MEMORY_DEVICE && kind != JOURNAL_MEMORY_MANAGED)
        return;
    if (!usages)
        usages = g_hash_table_new_full(NULL, NULL, NULL, usage_free);
    guint64 size = allocation->about.bytes;
    Usage usage = {.allocation = allocation,
                   .ordinal = ordinal,
                   .read = byte_set_new(size),
                   .written = byte_set_new(size),
                   .sent = byte_set_new(size),
                   .filled = byte_set_new(size),
                   .element_bytes = 1};
    g_hash_table_insert(usages, allocation, g_memdup2(&usage, sizeof usage));
}

/* Counts the entries that start within `among`, and have no byte in any of `sets`. A structure's
 * padding is never touched, so one byte stands for its entry. */
static void count_missing(JournalUsage *record, const Usage *usage, const ByteSet *among,
                          const ByteSet *const *sets)
{
    guint64 size = usage->allocation->about.bytes, step = usage->element_bytes, last = 0;
    record->element_bytes = usage->element_bytes;
    record->entries = record->missing = 0;
    for (guint64 at = 0; at + step <= size; at += step) {
        if (among && byte_set_find(among, at, 1) == BYTE_SET_NONE)
            continue;
        gboolean is_missing = TRUE;
        for (const ByteSet *const *set = sets; *set && is_missing; set++)
            is_missing = byte_set_find(*set, at, step) == BYTE_SET_NONE;
        record->entries++;
        if (is_missing && record->missing++ == 0) {
            record->first = at / step;
            last = record->entries;
        }
    }
    record->is_tail = record->missing > 0 && record->missing == record->entries - last + 1;
}

static gboolean holds_all(const ByteSet *set, const ByteSet *wanted, guint64 size)
{
    for (guint64 at = 0; (at = byte_set_find_missing(set, at, size)) != BYTE_SET_NONE;) {
        guint64 end = MIN(byte_set_find(set, at, size), size);
        if (!wanted || byte_set_find(wanted, at, end - at) != BYTE_SET_NONE)
            return FALSE;
        at = end;
    }
    return TRUE;
}

static void record_usage(Usage *usage, JournalUsage record, JournalUsageKind kind)
{
    record.kind = kind;
    record.allocation = allocation_mention(usage->allocation);
    record.ordinal = usage->ordinal;
    recorder_add((JournalRecord){.kind = JOURNAL_USAGE, .usage = record});
}

static gboolean is_first_at(const JournalSite *site, JournalUsageKind kind)
{
    g_autofree char *key = recorder_spell_site(site);
    return recorder_is_new(JOURNAL_USAGE, "%d %s", kind, key);
}

static void judge_return(Usage *usage)
{
    if (usage->is_unsure || recorder_status()->launches == 0 ||
        holds_all(usage->written, returned, usage->allocation->about.bytes) ||
        !is_first_at(&return_site, JOURNAL_COMES_BACK_UNSET))
        return;
    JournalUsage record = usage->writer;
    record.site = return_site;
    count_missing(&record, usage, returned,
                  (const ByteSet *[]){usage->written, usage->sent, usage->filled, NULL});
    if (record.missing > 0) {
        record_usage(usage, record, JOURNAL_COMES_BACK_UNSET);
        return;
    }
    count_missing(&record, usage, returned, (const ByteSet *[]){usage->written, NULL});
    if (record.missing > 0)
        record_usage(usage, record, JOURNAL_NEVER_WRITTEN);
}

void usage_end_copy(void)
{
    if (returning)
        judge_return(returning);
    returning = NULL;
    g_clear_pointer(&returned, byte_set_free);
}

void usage_note_copy(guint64 to, guint64 from, guint64 bytes, gboolean comes_back)
{
    Usage *target = usage_of(allocation_find(to)), *source = usage_of(allocation_find(from));
    if (target)
        byte_set_add(from ? target->sent : target->filled, to - target->allocation->about.address,
                     bytes);
    if (!source)
        return;
    guint64 offset = from - source->allocation->about.address;
    byte_set_add(source->read, offset, bytes);
    if (!comes_back || source->allocation->about.kind != JOURNAL_MEMORY_DEVICE)
        return;
    if (returning != source) {
        usage_end_copy();
        returning = source;
        returned = byte_set_new(source->allocation->about.bytes);
        return_site = *call_site();
    }
    byte_set_add(returned, offset, bytes);
}

/* As when the second pass of a sum has too few threads for the results of the first. */
static void judge_handing_on(Usage *usage)
{
    if (holds_all(usage->read, usage->written, usage->allocation->about.bytes) ||
        !is_first_at(&usage->allocation->about.site, JOURNAL_NEVER_READ))
        return;
    JournalUsage record = usage->reader;
    record.written_by_launch = usage->writer.written_by_launch;
    count_missing(&record, usage, usage->written, (const ByteSet *[]){usage->read, NULL});
    if (record.is_tail && record.missing < record.entries)
        record_usage(usage, record, JOURNAL_NEVER_READ);
}

static void judge_whole_life(Usage *usage)
{
    guint64 size = usage->allocation->about.bytes;
    gboolean is_managed = usage->allocation->about.kind == JOURNAL_MEMORY_MANAGED;
    const JournalSite *site = &usage->allocation->about.site;
    /* The host fills and reads managed memory unseen. */
    if (is_managed && usage->writer.launch) {
        JournalUsage record = usage->writer;
        if (holds_all(usage->written, NULL, size) || !is_first_at(site, JOURNAL_NEVER_WRITTEN))
            return;
        count_missing(&record, usage, NULL, (const ByteSet *[]){usage->written, NULL});
        if (record.missing > 0)
            record_usage(usage, record, JOURNAL_NEVER_WRITTEN);
        return;
    }
    if (usage->writer.launch && usage->reader.launch > usage->writer.launch)
        judge_handing_on(usage);
    const ByteSet *input = is_managed ? NULL : usage->sent;
    if (usage->writer.launch || !usage->was_given || holds_all(usage->read, input, size) ||
        !is_first_at(site, JOURNAL_NEVER_READ))
        return;
    JournalUsage record = usage->reader;
    count_missing(&record, usage, input, (const ByteSet *[]){usage->read, NULL});
    if (record.missing > 0)
        record_usage(usage, record, JOURNAL_NEVER_READ);
}

void usage_note_release(Allocation *allocation)
{
    usage_end_copy();
    Usage *usage = usage_of(allocation);
    if (usage && !usage->is_unsure)
        judge_whole_life(usage);
    if (usage)
        g_hash_table_remove(usages, allocation);
}

static JournalUsage describe_use(const Running *running, const PtxTouched *touched,
                                 gboolean is_write)
{
    JournalUsage use = {.launch = running->record.number};
    for (guint i = 0; touched && i < touched->touches->len; i++) {
        const PtxTouch *touch = &g_array_index(touched->touches, PtxTouch, i);
        if ((touch->use != PTX_READS) == is_write) {
            use.place = emulation_describe_place(&touch->first);
            break;
        }
    }
    return use;
}

static guint measure_element(const Running *running, const PtxTouched *touched)
{
    PtxRegion region = {.address = touched->address, .size = touched->size};
    const PtxShape *shape =
        ptx_naming_find_array(running->work->kernel->debug,
                              g_bytes_get_data(running->work->arguments, NULL), &region)
            .shape;
    guint64 bytes = shape && shape->element ? shape->element->size
                                            : g_array_index(touched->touches, PtxTouch, 0).bytes;
    return bytes <= G_MAXUINT && touched->size % bytes == 0 ? (guint)bytes : 1;
}

/* Those that have any byte in the set. */
static guint64 count_entries(const ByteSet *set, const Usage *usage)
{
    guint64 size = usage->allocation->about.bytes, step = usage->element_bytes, count = 0;
    if (byte_set_count(set, 0, size) == size)
        return size / step;
    for (guint64 at = 0; (at = byte_set_find(set, at, size)) != BYTE_SET_NONE; count++)
        at = (at / step + 1) * step;
    return count;
}

static void add_touched(Usage *usage, const Running *running, const PtxTouched *touched)
{
    usage->was_given = TRUE;
    usage->element_bytes = measure_element(running, touched);
    byte_set_add_all(usage->read, touched->bytes[PTX_READS]);
    byte_set_add_all(usage->written, touched->bytes[PTX_WRITES]);
    byte_set_add_all(usage->written, touched->bytes[PTX_UPDATES_ATOMICALLY]);
    if (touched->bytes[PTX_READS])
        usage->reader = describe_use(running, touched, FALSE);
    if (touched->bytes[PTX_WRITES] || touched->bytes[PTX_UPDATES_ATOMICALLY])
        usage->writer = describe_use(running, touched, TRUE);
    if (touched->bytes[PTX_WRITES])
        usage->writer.written_by_launch = count_entries(touched->bytes[PTX_WRITES], usage);
}

static void note_arguments(const Running *running)
{
    g_autoptr(GPtrArray) given = buffers_list(running);
    for (guint i = 0; i < given->len; i++) {
        Usage *usage = usage_of(given->pdata[i]);
        if (!usage || usage->was_given)
            continue;
        usage->was_given = TRUE;
        usage->element_bytes = buffers_find_element(running, usage->allocation).bytes;
        usage->reader = describe_use(running, NULL, FALSE);
    }
}

static void make_unsure(gpointer allocation, gpointer usage, gpointer unused)
{
    ((Usage *)usage)->is_unsure = TRUE;
}

void usage_note_launch(const Running *running, const CheckedLaunch *checked)
{
    usage_end_copy();
    if (!usages)
        return;
    /* Textures are read unseen, and a clock may send the real run another way. */
    PtxTraits unseen = PTX_TRAIT_FILTERS | PTX_TRAIT_READS_HARDWARE;
    if (!checked->is_whole || running->work->kernel->code->traits & unseen) {
        g_hash_table_foreach(usages, make_unsure, NULL);
        return;
    }
    const GPtrArray *list = ptx_footprint_list(checked->footprint);
    for (guint i = 0; i < list->len; i++) {
        const PtxTouched *touched = list->pdata[i];
        Usage *usage = usage_of(touched->owner);
        if (usage)
            add_touched(usage, running, touched);
    }
    note_arguments(running);
}
