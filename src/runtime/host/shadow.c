/* Reserves the marks' memory, of which only the pages that are written to take any room. */
#include "runtime/host/shadow.h"

#include "device/journal/settings.h"

#include <sys/mman.h>

#define MANY_MARKS (1 << 20) /* of which the pages are given back, and not written to */
#define LARGEST_ARRAY (G_GUINT64_CONSTANT(64) << 30)

gboolean shadow_is_on;

__attribute__((constructor)) static void reserve(void)
{
    JournalSettings settings = journal_settings_import();
    g_strfreev(settings.debug_ptx);
    g_strfreev(settings.machine_code);
    if (!settings.checks_host)
        return;
    void *marks = mmap(shadow_of(0), HOST_SHADOW_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    shadow_is_on = marks == shadow_of(0);
    if (shadow_is_on)
        madvise(marks, HOST_SHADOW_BYTES, MADV_NOHUGEPAGE);
}

void shadow_set(guint64 start, guint64 bytes, guint8 mark)
{
    if (bytes == 0)
        return;
    guint8 *first = shadow_of(start), *end = shadow_of(start + bytes - 1) + 1;
    if (mark == 0 && end - first > MANY_MARKS) {
        guint8 *pages = first + (-(guintptr)first) % PAGE;
        gsize whole = (gsize)(end - pages) / PAGE * PAGE;
        memset(first, 0, pages - first);
        madvise(pages, whole, MADV_DONTNEED);
        first = pages + whole;
    }
    memset(first, mark, end - first);
}

void shadow_fence(guint64 end, guint64 bytes, ShadowMark mark)
{
    shadow_set(end, bytes, mark);
    if (end % GRANULE && bytes > 0)
        *shadow_of(end) = end % GRANULE;
}

void shadow_watch(guint64 start, guint64 bytes, guint8 mark)
{
    guint8 other = mark ? 0 : MARK_GPU_WRITES;
    for (guint8 *at = shadow_of(start), *last = shadow_of(start + bytes - 1); at <= last; at++)
        *at = *at == other || *at == MARK_GPU_READS ? mark : *at;
}

static guint count_usable(guint8 mark)
{
    if (mark == 0 || (mark >= MARK_GPU_READS && mark <= MARK_TRIPWIRE))
        return GRANULE;
    return mark < GRANULE || mark - mark % GRANULE == MARK_CUDA_END ? mark % GRANULE : 0;
}

static gboolean is_blank_word(const guint8 *marks)
{
    guint64 word;
    memcpy(&word, marks, sizeof word);
    return word == 0;
}

guint64 shadow_count_usable(guint64 start, guint64 bytes, gboolean *is_watched)
{
    guint64 end = start + MIN(bytes, LARGEST_ARRAY), stride = sizeof(guint64) * GRANULE;
    for (guint64 at = granule_of(start); at < end && shadow_covers(at + stride); at += GRANULE) {
        if (is_blank_word(shadow_of(at))) {
            at += stride - GRANULE;
            continue;
        }
        guint8 mark = *shadow_of(at);
        guint usable = count_usable(mark);
        if (is_watched && usable > 0 && mark > GRANULE)
            *is_watched = TRUE;
        if (usable < GRANULE && at + usable < end)
            return MAX(at + usable, start) - start;
    }
    return bytes;
}

guint64 shadow_find_start(guint64 address, ShadowMark mark)
{
    const guint8 *end = shadow_of(address), *found = NULL;
    const guint8 *first = end - MIN(address, LARGEST_ARRAY) / GRANULE;
    /* In pieces, since glibc 2.39's memrchr() for AVX-512 can be 4 GiB out on a longer search. */
    for (gsize piece; !found && end > first; end -= piece) {
        piece = MIN(end - first, MANY_MARKS);
        found = memrchr(end - piece, mark, piece);
    }
    return found ? (found + 1 - shadow_of(0)) * GRANULE : 0;
}
