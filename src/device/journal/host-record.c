/* Finds the strings of a record about the host, and checks its enumerations. */
#include "device/journal/host-record.h"

guint journal_on_host_find_strings(JournalOnHost *record, const char **strings[])
{
    guint count = 0;
    strings[count++] = &record->act.name;
    strings[count++] = &record->other.name;
    strings[count++] = &record->array.name;
    strings[count++] = &record->array.line.file;
    for (guint i = 0; i < JOURNAL_PLACE_LINES; i++) {
        strings[count++] = &record->act.place.lines[i].file;
        strings[count++] = &record->other.place.lines[i].file;
    }
    return count;
}

gboolean journal_on_host_is_valid(const JournalOnHost *record)
{
    return (guint)record->kind < HOST_KINDS && (guint)record->array.storage < HOST_STORAGES &&
           (guint)record->act.use <= PTX_UPDATES_ATOMICALLY &&
           (guint)record->other.use <= PTX_UPDATES_ATOMICALLY;
}
