/* Reads the host's arrays, whatever their type. */
#include "runtime/rounding/numbers.h"

#include "runtime/allocation.h"
#include "runtime/buffers.h"

#include <math.h>

#define SAMPLED_ENTRIES 256
#define ORDINARY_EXPONENT 100 /* whole numbers, read as floats, are far smaller */

double numbers_at(const Numbers *numbers, guint64 index)
{
    return buffers_read_number(pointer_to(numbers->address + index * numbers->element.bytes),
                               numbers->element);
}

void numbers_copy(const Numbers *to, const Numbers *from)
{
    void *target = pointer_to(to->address);
    if (to->element.bytes == from->element.bytes) {
        memcpy(target, pointer_to(from->address), numbers_bytes(to));
        return;
    }
    for (guint64 i = 0; i < to->count; i++) {
        if (to->element.bytes == sizeof(float))
            ((float *)target)[i] = (float)numbers_at(from, i);
        else
            ((double *)target)[i] = numbers_at(from, i);
    }
}

GBytes *numbers_keep(const Numbers *numbers)
{
    gsize count = MIN(numbers->count, JOURNAL_KEPT_ENTRIES);
    double *kept = g_new(double, count);
    for (gsize i = 0; i < count; i++)
        kept[i] = numbers_at(numbers, journal_kept_index(i, numbers->count));
    return g_bytes_new_take(kept, count * sizeof *kept);
}

guint64 numbers_digest(guint64 address, guint64 bytes)
{
    guint64 digest = bytes;
    for (guint64 at = 0; at < bytes; at += sizeof digest) {
        guint64 word = 0;
        memcpy(&word, pointer_to(address + at), MIN(sizeof word, bytes - at));
        digest = (digest ^ word) * 0x9e3779b97f4a7c15U;
        digest ^= digest >> 32;
    }
    return digest;
}

JournalElement numbers_guess_element(guint64 address, guint64 bytes)
{
    guint size = recorder_settings()->study.float_bytes;
    Numbers floats = {.address = address,
                      .count = bytes / size,
                      .element = {.kind = JOURNAL_ELEMENT_FLOAT, .bytes = size}};
    int votes = 0;
    for (guint64 i = 0; i < floats.count; i += floats.count / SAMPLED_ENTRIES + 1) {
        double value = numbers_at(&floats, i);
        votes += value == 0 ? 0 : isfinite(value) && abs(ilogb(value)) < ORDINARY_EXPONENT ? 1 : -1;
    }
    if (bytes % size == 0 && votes >= 0)
        return floats.element;
    return (JournalElement){.kind = JOURNAL_ELEMENT_SIGNED,
                            .bytes = bytes % sizeof(int) ? 1 : sizeof(int)};
}
