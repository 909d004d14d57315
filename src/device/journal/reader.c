/* Reads a journal's entries. Each is copied out before it is checked, since the program can still
 * write to it. */
#include "device/journal/reader.h"

#include "base/errors.h"
#include "device/journal/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

/* Some 30,000 records, which is several times what the runtime's own limits let it write. */
#define RECORD_ROOM (16 << 20)

struct JournalReader {
    int fd;
    const JournalHead *head;
    guint64 room, position;
    gboolean is_damaged;
    GPtrArray *entries;
};

JournalReader *journal_reader_new(guint64 snapshot_bytes, GError **error)
{
    guint64 room = RECORD_ROOM + snapshot_bytes, size = sizeof(JournalHead) + room;
    int fd = memfd_create("lockstep-journal", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *mapped = MAP_FAILED;
    if (fd >= 0 && ftruncate(fd, size) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        mapped = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    if (mapped == MAP_FAILED) {
        fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("There is no room to record the run: %s"),
             g_strerror(errno));
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    JournalReader *reader = g_new(JournalReader, 1);
    *reader = (JournalReader){
        .fd = fd, .head = mapped, .room = room, .entries = g_ptr_array_new_with_free_func(g_free)};
    return reader;
}

void journal_reader_free(JournalReader *reader)
{
    munmap((void *)reader->head, sizeof(JournalHead) + reader->room);
    close(reader->fd);
    g_ptr_array_unref(reader->entries);
    g_free(reader);
}

int journal_reader_get_fd(const JournalReader *reader)
{
    return reader->fd;
}

static void mend_text(char *text)
{
    const char *bad;
    for (const char *rest = text; !g_utf8_validate(rest, -1, &bad); rest = bad)
        text[bad - text] = '?';
}

static gboolean element_is_valid(JournalElement element)
{
    guint least = element.kind >= JOURNAL_ELEMENT_FLOAT ? 2 : 1;
    return (guint)element.kind < JOURNAL_ELEMENT_KINDS && element.bytes >= least &&
           element.bytes <= 8 && (element.bytes & (element.bytes - 1)) == 0;
}

static gboolean is_in_range(const JournalRecord *record)
{
    switch (record->kind) {
    case JOURNAL_ALLOCATION:
        return (guint)record->allocation.kind < JOURNAL_MEMORY_KINDS;
    case JOURNAL_STRAY:
        return (guint)record->stray.access.kind <= PTX_IN_ARGUMENTS;
    case JOURNAL_STOP:
        return (guint)record->stop.access.kind <= PTX_IN_ARGUMENTS &&
               (guint)record->stop.ending < PTX_UNSUPPORTED;
    case JOURNAL_HAZARD:
        return (guint)record->hazard.kind < PTX_HAZARD_KINDS &&
               (guint)record->hazard.access.kind <= PTX_IN_ARGUMENTS &&
               MAX((guint)record->hazard.use, (guint)record->hazard.other_use) <=
                   PTX_UPDATES_ATOMICALLY &&
               (guint)record->hazard.origin <= PTX_FROM_ABSENT_LANE;
    case JOURNAL_USAGE:
        return (guint)record->usage.kind < JOURNAL_USAGE_KINDS;
    case JOURNAL_FAILURE:
        return (guint)record->failure.reason < JOURNAL_REASONS && record->failure.axis < 3;
    case JOURNAL_DIFFERENCE:
        return element_is_valid(record->difference.element);
    case JOURNAL_SNAPSHOT:
        return element_is_valid(record->snapshot.element);
    case JOURNAL_ON_HOST:
        return journal_on_host_is_valid(&record->on_host);
    case JOURNAL_TRAFFIC:
        return journal_traffic_is_valid(&record->traffic);
    case JOURNAL_ROUNDING:
        return (guint)record->rounding.kind < JOURNAL_ROUNDING_KINDS;
    default:
        return (guint)record->kind < JOURNAL_KINDS;
    }
}

/* Points the record at what lies behind it. */
static gboolean link_tail(JournalRecord *record, char *tail, const char *end)
{
    guint64 size;
    const guint8 **bytes = journal_record_find_bytes(record, &size);
    if (size > MIN((guint64)(end - tail), JOURNAL_SNAPSHOT_BYTES))
        return FALSE;
    if (bytes)
        *bytes = (const guint8 *)tail;
    tail += size;

    const char **strings[JOURNAL_MOST_STRINGS];
    guint count = journal_record_find_strings(record, strings);
    for (guint i = 0; i < count; i++) {
        char *nul = memchr(tail, '\0', MIN(end - tail, JOURNAL_LONGEST_STRING));
        if (!nul)
            return FALSE;
        mend_text(tail);
        *strings[i] = tail;
        tail = nul + 1;
    }
    return TRUE;
}

const JournalRecord *journal_reader_next(JournalReader *reader)
{
    guint64 left = reader->room - reader->position;
    if (reader->is_damaged || left < sizeof(JournalEntry))
        return NULL;
    const JournalEntry *shared =
        (const void *)((const char *)(reader->head + 1) + reader->position);
    guint64 size = __atomic_load_n(&shared->size, __ATOMIC_ACQUIRE);
    if (size == 0)
        return NULL;

    reader->is_damaged = size < sizeof(JournalEntry) || size > left || size % JOURNAL_ALIGNMENT;
    if (reader->is_damaged)
        return NULL;
    JournalEntry *entry = g_memdup2(shared, size);
    g_ptr_array_add(reader->entries, entry);
    reader->position += size;
    reader->is_damaged = !is_in_range(&entry->record) ||
                         !link_tail(&entry->record, (char *)(entry + 1), (char *)entry + size);
    return reader->is_damaged ? NULL : &entry->record;
}

gboolean journal_reader_is_damaged(const JournalReader *reader)
{
    guint64 used = __atomic_load_n(&reader->head->used, __ATOMIC_RELAXED);
    return reader->is_damaged || used > reader->room || used < reader->position;
}

JournalStatus journal_reader_get_status(const JournalReader *reader)
{
    if (journal_reader_is_damaged(reader))
        return (JournalStatus){0};
    JournalStatus status = reader->head->status;
    status.kernel[sizeof status.kernel - 1] = status.file[sizeof status.file - 1] = '\0';
    mend_text(status.kernel);
    mend_text(status.file);
    return status;
}
