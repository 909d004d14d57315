/* What the host's code did wrong around its CUDA calls. */
#include "device/journal/host-record.h"

guint journal_on_host_find_strings(JournalOnHost *record, const char **strings[])
{
    return 0;
}

gboolean journal_on_host_is_valid(const JournalOnHost *record)
{
    return TRUE;
}
