/* Finds pointers among a launch's arguments, those within structures too, and takes snapshots. */
#include "runtime/buffers.h"

#include "runtime/checking/hazards.h"

#include <math.h>

typedef struct {
    Allocation *allocation;
    guint parameter;
    JournalElement element;
} Buffer;

static const JournalElement unknown = {.kind = JOURNAL_ELEMENT_UNKNOWN, .bytes = 1};

static const Buffer *look_up(const GArray *buffers, const Allocation *allocation)
{
    for (guint i = 0; i < buffers->len; i++)
        if (g_array_index(buffers, Buffer, i).allocation == allocation)
            return &g_array_index(buffers, Buffer, i);
    return NULL;
}

static GArray *find_buffers(const KernelWork *work)
{
    GArray *buffers = g_array_new(FALSE, FALSE, sizeof(Buffer));
    const Kernel *kernel = work->kernel;
    const guint8 *arguments = g_bytes_get_data(work->arguments, NULL);
    gboolean has_types = kernel->elements->len == kernel->code->parameter_count;
    for (guint i = 0; i < kernel->code->parameter_count; i++) {
        PtxParameter parameter = kernel->code->parameters[i];
        for (guint64 at = 0, address; at + sizeof address <= parameter.size; at += sizeof address) {
            memcpy(&address, arguments + parameter.offset + at, sizeof address);
            Buffer buffer = {
                .allocation = allocation_find(address),
                .parameter = i,
                .element = has_types ? g_array_index(kernel->elements, JournalElement, i) : unknown,
            };
            if (buffer.allocation && !look_up(buffers, buffer.allocation))
                g_array_append_val(buffers, buffer);
        }
    }
    return buffers;
}

JournalElement buffers_find_element(const Running *running, const Allocation *allocation)
{
    g_autoptr(GArray) buffers = find_buffers(running->work);
    const Buffer *buffer = look_up(buffers, allocation);
    return buffer && allocation->about.bytes % buffer->element.bytes == 0 ? buffer->element
                                                                          : unknown;
}

static double half_value(guint bits)
{
    guint exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexp(fraction, -24)
                                       : ldexp(fraction + 1024, (int)exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

double buffers_read_number(const guint8 *bytes, JournalElement element)
{
    union {
        guint64 bits;
        float as_float;
        double as_double;
    } value = {.bits = 0};
    memcpy(&value, bytes, element.bytes);
    guint unused_bits = 64 - 8 * element.bytes;
    switch (element.kind) {
    case JOURNAL_ELEMENT_SIGNED:
        return (gint64)(value.bits << unused_bits) >> unused_bits;
    case JOURNAL_ELEMENT_BFLOAT:
        value.bits <<= 16;
        return value.as_float;
    case JOURNAL_ELEMENT_FLOAT:
        return element.bytes == 2   ? half_value(value.bits)
               : element.bytes == 4 ? value.as_float
                                    : value.as_double;
    default:
        return value.bits;
    }
}

GPtrArray *buffers_list(const Running *running)
{
    g_autoptr(GArray) buffers = find_buffers(running->work);
    GPtrArray *list = g_ptr_array_new();
    for (guint i = 0; i < buffers->len; i++)
        g_ptr_array_add(list, g_array_index(buffers, Buffer, i).allocation);
    return list;
}

static void record_snapshot(const Running *running, const Buffer *buffer)
{
    static guint64 recorded;
    Allocation *allocation = buffer->allocation;
    gsize size = MIN(allocation->about.bytes, JOURNAL_SNAPSHOT_BYTES);
    g_autofree guint8 *bytes = g_malloc(size);
    if (!hazards_peek(allocation->about.address, bytes, size))
        return;
    gboolean is_unchanged = allocation->snapshot &&
                            memcmp(g_bytes_get_data(allocation->snapshot, NULL), bytes, size) == 0;
    if (!is_unchanged && recorded + size > recorder_settings()->snapshot_bytes) {
        recorder_status()->snapshots_dropped++;
        return;
    }
    JournalSnapshot snapshot = {
        .launch = running->record.number,
        .allocation = allocation_mention(allocation),
        .parameter = buffer->parameter,
        .element = buffer->element,
        .is_unchanged = is_unchanged,
        .bytes = bytes,
        .size = is_unchanged ? 0 : size,
    };
    recorder_add((JournalRecord){.kind = JOURNAL_SNAPSHOT, .snapshot = snapshot});
    recorded += snapshot.size;
    g_clear_pointer(&allocation->snapshot, g_bytes_unref);
    allocation->snapshot = g_bytes_new_take(g_steal_pointer(&bytes), size);
}

void buffers_record_snapshots(const Running *running)
{
    if (recorder_settings()->snapshot_bytes == 0 || running->record.number > JOURNAL_LISTED)
        return;
    g_autoptr(GArray) buffers = find_buffers(running->work);
    for (guint i = 0; i < buffers->len; i++)
        record_snapshot(running, &g_array_index(buffers, Buffer, i));
}
