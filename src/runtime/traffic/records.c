/* Numbers the lines, so that a launch's counts take one small record. */
#include "runtime/traffic/records.h"

#include "runtime/emulation.h"

/* What a record takes besides its bytes, with a few paths. */
#define RECORD_BYTES (sizeof(JournalRecord) + 512)

/* In bytes. Counts share the journal with findings, which must never be crowded out. */
static gint64 room_for_counts = 4 << 20, room_for_samples = JOURNAL_DIAGRAM_BYTES / 3,
              room_for_writers = JOURNAL_DIAGRAM_BYTES / 2,
              room_for_witnesses = JOURNAL_DIAGRAM_BYTES / 6;

gboolean traffic_has_room_for_counts(void)
{
    return room_for_counts > 0;
}

gboolean traffic_wants_diagrams(void)
{
    return recorder_settings()->snapshot_bytes > 0;
}

static void add(JournalTraffic record, gint64 *room)
{
    *room -= (gint64)(RECORD_BYTES + record.size);
    recorder_add((JournalRecord){.kind = JOURNAL_TRAFFIC, .traffic = record});
}

static void add_if_it_fits(JournalTraffic record, gint64 *room)
{
    if ((gint64)(RECORD_BYTES + record.size) <= *room)
        add(record, room);
}

static guint number_line(const PtxSource *source)
{
    static GHashTable *numbers;
    if (!numbers)
        numbers = g_hash_table_new(g_str_hash, g_str_equal);
    JournalPlace place = emulation_describe_place(&(PtxPlace){.source = source});
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < JOURNAL_PLACE_LINES; i++)
        if (place.lines[i].file)
            g_string_append_printf(key, "%s:%u ", place.lines[i].file, place.lines[i].line);
    if (!g_hash_table_contains(numbers, key->str)) {
        g_hash_table_insert(numbers, g_strdup(key->str),
                            GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
        add((JournalTraffic){.kind = JOURNAL_TRAFFIC_LINE, .place = place}, &room_for_counts);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key->str));
}

static void record_counts(const Running *running, const GPtrArray *sites)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(JournalLineCounts));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL); /* of a source, from 1 */
    for (guint i = 0; i < sites->len; i++) {
        const PtxSite *site = sites->pdata[i];
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, site->source));
        if (position == 0) {
            JournalLineCounts added = {.line = number_line(site->source)};
            position = g_array_append_val(lines, added)->len;
            g_hash_table_insert(positions, (gpointer)site->source, GUINT_TO_POINTER(position));
        }
        ptx_counts_add(&g_array_index(lines, JournalLineCounts, position - 1).counts,
                       &site->counts);
    }
    add((JournalTraffic){.kind = JOURNAL_TRAFFIC_COUNTS,
                         .launch = running->record.number,
                         .kernel = running->record.kernel,
                         .grid = running->record.grid,
                         .block = running->record.block,
                         .bytes = (const guint8 *)lines->data,
                         .size = lines->len * sizeof(JournalLineCounts)},
        &room_for_counts);
}

static JournalTraffic begin_about(const Running *running, JournalTrafficKind kind,
                                  const PtxStray *array)
{
    JournalTraffic record = {.kind = kind, .launch = running->record.number};
    if (!array->has_array)
        return record;
    /* A stray lane may lie in memory that was freed, and the array's own start does not. */
    PtxStray start = *array;
    start.address -= (guint64)array->offset;
    JournalAccess access = emulation_describe_access(&start);
    record.is_shared = array->kind == PTX_IN_SHARED;
    record.allocation = access.allocation;
    record.name = access.name;
    record.array_bytes = access.array_bytes;
    return record;
}

static guint64 start_of_array(const PtxRequestSample *sample)
{
    return sample->array.address - (guint64)sample->array.offset;
}

static void record_samples(const Running *running, const PtxSite *site)
{
    const PtxRequestSample *samples = (const PtxRequestSample *)site->samples->data;
    for (guint first = 0, end = 0; first < site->samples->len; first = end) {
        g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(PtxWarpRequest));
        while (end < site->samples->len &&
               start_of_array(&samples[end]) == start_of_array(&samples[first]))
            g_array_append_vals(requests, &samples[end++].request, 1);
        JournalTraffic record =
            begin_about(running, JOURNAL_TRAFFIC_SAMPLES, &samples[first].array);
        record.line = number_line(site->source);
        record.is_unsettled = site->counts.of[PTX_UNSETTLED_REQUESTS] > 0;
        record.bytes = (const guint8 *)requests->data;
        record.size = requests->len * sizeof(PtxWarpRequest);
        add_if_it_fits(record, &room_for_samples);
    }
}

static void record_writers(const Running *running, const PtxWritten *written)
{
    Allocation *allocation = written->owner;
    if (allocation->about.kind == JOURNAL_MEMORY_ARRAY ||
        allocation->about.kind == JOURNAL_MEMORY_HEAP)
        return;
    add_if_it_fits((JournalTraffic){.kind = JOURNAL_TRAFFIC_WRITERS,
                                    .launch = running->record.number,
                                    .allocation = allocation_mention(allocation),
                                    .array_bytes = written->size,
                                    .entry_bytes = written->entry_bytes,
                                    .bytes = (const guint8 *)written->entries,
                                    .size = written->count * sizeof *written->entries},
                   &room_for_writers);
}

void traffic_record_launch(const Running *running, const GArray *blocks, const PtxMeter *meter,
                           const PtxWriters *writers)
{
    const GPtrArray *sites = ptx_meter_list(meter);
    record_counts(running, sites);
    if (blocks)
        add((JournalTraffic){.kind = JOURNAL_TRAFFIC_BLOCKS,
                             .launch = running->record.number,
                             .bytes = (const guint8 *)blocks->data,
                             .size = blocks->len * sizeof(guint64)},
            &room_for_counts);
    for (guint i = 0; i < sites->len; i++)
        if (((const PtxSite *)sites->pdata[i])->samples)
            record_samples(running, sites->pdata[i]);
    for (guint i = 0; writers && i < ptx_writers_list(writers)->len; i++)
        record_writers(running, ptx_writers_list(writers)->pdata[i]);
}

void traffic_record_witness(const Running *running, const PtxRequestSample *found)
{
    JournalTraffic record = begin_about(running, JOURNAL_TRAFFIC_WITNESS, &found->array);
    record.place = emulation_describe_place(&found->array.place);
    record.bytes = (const guint8 *)&found->request;
    record.size = sizeof found->request;
    add_if_it_fits(record, &room_for_witnesses);
}
