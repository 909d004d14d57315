/* Appends entries to a mapped journal; layout.h has the format. */
#include "device/journal/writer.h"

#include "device/journal/layout.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* The program's large arrays are mapped right next to the journal. A run past the end of one must
 * stop at this gap, and not wipe out the record of that very slip. */
#define GUARD_BYTES ((gsize)1 << 20)

struct JournalWriter {
    JournalHead *head;
    guint64 room; /* for entries */
    JournalHead private_head;
};

static void *map_between_guards(int fd, gsize size)
{
    char *whole = mmap(NULL, size + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole == MAP_FAILED)
        return MAP_FAILED;
    return mmap(whole + GUARD_BYTES, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0);
}

JournalWriter *journal_writer_new(int fd)
{
    JournalWriter *writer = g_new0(JournalWriter, 1);
    writer->head = &writer->private_head;

    /* The seal tells a journal from a file of the user's that has the same descriptor. */
    struct stat file;
    int seals = fcntl(fd, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(fd, &file) != 0 ||
        (gsize)file.st_size <= sizeof(JournalHead))
        return writer;
    void *mapped = map_between_guards(fd, file.st_size);
    if (mapped != MAP_FAILED) {
        writer->head = mapped;
        writer->room = file.st_size - sizeof(JournalHead);
    }
    return writer;
}

void journal_writer_free(JournalWriter *writer)
{
    if (writer->room)
        munmap((char *)writer->head - GUARD_BYTES,
               sizeof(JournalHead) + writer->room + 2 * GUARD_BYTES);
    g_free(writer);
}

static JournalEntry *reserve(JournalWriter *writer, guint64 size)
{
    JournalHead *head = writer->head;
    guint64 start = __atomic_load_n(&head->used, __ATOMIC_RELAXED);
    do {
        if (start > writer->room || size > writer->room - start) {
            __atomic_add_fetch(&head->status.records_dropped, 1, __ATOMIC_RELAXED);
            return NULL;
        }
    } while (!__atomic_compare_exchange_n(&head->used, &start, start + size, TRUE, __ATOMIC_RELAXED,
                                          __ATOMIC_RELAXED));
    return (JournalEntry *)((char *)(head + 1) + start);
}

void journal_writer_add(JournalWriter *writer, const JournalRecord *record)
{
    JournalRecord copy = *record;
    const char **strings[JOURNAL_MOST_STRINGS];
    gsize lengths[JOURNAL_MOST_STRINGS];
    guint count = journal_record_find_strings(&copy, strings);
    guint64 bytes;
    const guint8 **data = journal_record_find_bytes(&copy, &bytes);

    guint64 size = sizeof(JournalEntry) + bytes;
    for (guint i = 0; i < count; i++) {
        lengths[i] = *strings[i] ? strnlen(*strings[i], JOURNAL_LONGEST_STRING - 1) : 0;
        size += lengths[i] + 1;
    }
    size = divide_up(size, JOURNAL_ALIGNMENT) * JOURNAL_ALIGNMENT;
    JournalEntry *entry = reserve(writer, size);
    if (!entry)
        return;

    entry->record = copy;
    char *tail = (char *)(entry + 1);
    if (bytes)
        memcpy(tail, *data, bytes);
    tail += bytes;
    for (guint i = 0; i < count; i++) {
        if (lengths[i])
            memcpy(tail, *strings[i], lengths[i]);
        tail += lengths[i] + 1; /* a new file is all NULs */
    }
    __atomic_store_n(&entry->size, size, __ATOMIC_RELEASE);
}

JournalStatus *journal_writer_get_status(JournalWriter *writer)
{
    return &writer->head->status;
}
