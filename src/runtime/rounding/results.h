/* Numbers that have reached the host, and their records. Under the host's lock. */
#pragma once

#include "device/ptx/shadow/shadow.h"
#include "runtime/allocation.h"
#include "runtime/rounding/numbers.h"

typedef struct {
    JournalRounding about;
    Numbers numbers;
    guint64 digest;
    GBytes *values, *errors; /* as they came, until they are recorded */
} Result;

/* The next of its site's series, which lasts until the one after it. Within a call. `shadow` may be
 * NULL. */
Result *results_add(Numbers numbers, Allocation *from, const JournalSite *site, PtxShadow *shadow);

/* Only the first few of a series are recorded at once. This records any other. */
void results_record(Result *result);
void results_record_latest(void);

/* Both are left out once the journal's room for them is spent. */
void results_record_lines(const PtxShadow *shadow);
void results_write(JournalRounding record, GBytes *bytes);
