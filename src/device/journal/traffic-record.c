/* What a launch's lines asked of memory. */
#include "device/journal/traffic-record.h"

guint journal_traffic_find_strings(JournalTraffic *record, const char **strings[])
{
    return 0;
}

gboolean journal_traffic_is_valid(const JournalTraffic *record)
{
    return TRUE;
}
