/* What can be said only once the program has ended. */
#include "runtime/checking/hazards.h"
#include "runtime/host/report.h"
#include "runtime/host/results.h"
#include "runtime/host/timers.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

static pid_t process;

__attribute__((constructor)) static void note_process(void)
{
    process = getpid();
}

static void report_leaks(void)
{
    g_autoptr(GPtrArray) all = allocation_list();
    JournalOnHost record = {.kind = HOST_LEAK};
    Allocation *first = NULL;
    for (guint i = 0; i < all->len; i++) {
        Allocation *allocation = all->pdata[i];
        JournalMemoryKind kind = allocation->about.kind;
        if (kind == JOURNAL_MEMORY_VARIABLE || kind == JOURNAL_MEMORY_HEAP ||
            kind == JOURNAL_MEMORY_REGISTERED)
            continue;
        record.count++;
        record.bytes += allocation->about.bytes;
        if (!first || allocation->about.number < first->about.number)
            first = allocation;
    }
    if (!first)
        return;
    record.array = host_describe_allocation(first);
    host_report(&record);
}

/* After the program's own destructors. Another thread may be in a call that never ends. */
__attribute__((destructor)) static void finish(void)
{
    if (getpid() != process || recorder_settings()->check == JOURNAL_CHECK_NONE || !call_is_idle())
        return;
    BEGIN_CALL();
    timers_finish();
    if (call_has_fault())
        return;
    results_finish();
    report_leaks();
}

/* A program's own check often ends it in one of these two ways, which pass over atexit(). */
void __wrap_abort(void)
{
    hazards_note_exit();
    abort();
}

void __wrap___assert_fail(const char *test, const char *file, unsigned line, const char *function)
{
    hazards_note_exit();
    __assert_fail(test, file, line, function);
}
