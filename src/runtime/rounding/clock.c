/* Many programs seed their input with the time. In a study, every rerun starts at the same one. */
#include "runtime/recorder.h"

#include <time.h>

time_t __wrap_time(time_t *now)
{
    static gint64 first_asked;
    const JournalStudy *study = &recorder_settings()->study;
    if (study->kind == JOURNAL_STUDY_NOTHING)
        return time(now);
    gint64 moment = g_get_monotonic_time(), never = 0;
    __atomic_compare_exchange_n(&first_asked, &never, moment, FALSE, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    time_t told = study->start_time + (never ? (moment - never) / G_USEC_PER_SEC : 0);
    if (now)
        *now = told;
    return told;
}
