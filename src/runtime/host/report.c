/* Keeps a slip in a loop from filling the journal. */
#include "runtime/host/report.h"

GRecMutex host_lock;

static guint hash_site(const JournalSite *site)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(site, sizeof *site);
    return g_bytes_hash(bytes);
}

void host_report(const JournalOnHost *record)
{
    HOLD_HOST_LOCK();
    if (recorder_is_new(JOURNAL_ON_HOST, "%d %u %u", record->kind, hash_site(&record->act.site),
                        hash_site(&record->other.site)))
        recorder_add((JournalRecord){.kind = JOURNAL_ON_HOST, .on_host = *record});
}

HostArray host_describe_allocation(Allocation *allocation)
{
    return (HostArray){.storage = HOST_IN_CUDA,
                       .allocation = allocation_mention(allocation),
                       .bytes = allocation->about.bytes};
}
