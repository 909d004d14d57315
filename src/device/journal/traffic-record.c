/* What a launch's lines asked of memory. */
#include "device/journal/traffic-record.h"

guint journal_traffic_find_strings(JournalTraffic *record, const char **strings[])
{
    guint count = 0;
    for (; count < JOURNAL_PLACE_LINES; count++)
        strings[count] = &record->place.lines[count].file;
    strings[count++] = &record->kernel;
    strings[count++] = &record->name;
    return count;
}

gboolean journal_traffic_is_valid(const JournalTraffic *record)
{
    return (guint)record->kind < JOURNAL_TRAFFIC_KINDS;
}
