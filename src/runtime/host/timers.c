/* The clocks, as the program's own code calls them. An early reading is only a suspect at first: a
 * program that then waits and reads the clock again is timing the launch and the kernel apart. */
#include "runtime/host/timers.h"

#include "base/stopwatch.h"
#include "runtime/host/order.h"
#include "runtime/host/report.h"
#include "runtime/site.h"

#include <sys/time.h>

/* A thread's last reading, and what it has done since. */
static _Thread_local struct {
    JournalSite site;
    guint64 launch; /* the number of its latest kernel's task, or 0 */
    HostAct kernel;
    gboolean has_event;
} since;

static struct {
    guint64 launch; /* 0 if there is none */
    JournalOnHost record;
} suspect;

void timers_finish(void)
{
    HOLD_HOST_LOCK();
    if (suspect.launch)
        host_report(&suspect.record);
    suspect.launch = 0;
}

void timers_note_task(const Task *task, guint64 number)
{
    if (task->act.is_kernel || task->uses->len > 0)
        timers_finish();
    if (task->act.is_kernel) {
        since.launch = number;
        since.kernel = task->act;
    }
}

void timers_note_event(void)
{
    since.has_event = TRUE;
}

static void note_reading(const char *clock)
{
    if (recorder_settings()->check == JOURNAL_CHECK_NONE)
        return;
    JournalSite site = site_here();
    HOLD_HOST_LOCK();
    if (order_is_finished(suspect.launch))
        suspect.launch = 0;
    if (since.site.frames[0] && !since.has_event && !order_is_finished(since.launch)) {
        timers_finish();
        suspect.launch = since.launch;
        suspect.record = (JournalOnHost){.kind = HOST_EARLY_TIMER,
                                         .act = {.name = clock, .site = site},
                                         .other = since.kernel,
                                         .start = since.site};
    }
    since.site = site;
    since.launch = 0;
    since.has_event = FALSE;
}

clock_t __wrap_clock(void)
{
    note_reading("clock");
    return clock();
}

int __wrap_clock_gettime(clockid_t which, struct timespec *now)
{
    note_reading("clock_gettime");
    return clock_gettime(which, now);
}

int __wrap_gettimeofday(struct timeval *now, void *zone)
{
    note_reading("gettimeofday");
    return gettimeofday(now, zone);
}

double __wrap_omp_get_wtime(void)
{
    note_reading("omp_get_wtime");
    return stopwatch_now();
}

/* std::chrono's steady_clock::now() and system_clock::now(), which is high_resolution_clock's. */
gint64 _ZNSt6chrono3_V212steady_clock3nowEv(void);
gint64 _ZNSt6chrono3_V212system_clock3nowEv(void);

gint64 __wrap__ZNSt6chrono3_V212steady_clock3nowEv(void)
{
    note_reading("now");
    return _ZNSt6chrono3_V212steady_clock3nowEv();
}

gint64 __wrap__ZNSt6chrono3_V212system_clock3nowEv(void)
{
    note_reading("now");
    return _ZNSt6chrono3_V212system_clock3nowEv();
}
