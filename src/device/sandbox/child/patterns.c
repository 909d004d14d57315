/* A warp's lanes run here one after another, so the nth access that each lane makes at one place
 * in the code is taken as one request of the warp. */
#include "device/sandbox/child/tracer.h"

#define REQUESTS_KEPT 8
#define SECTOR_BYTES 32
#define BANKS 32
#define BANK_BYTES 4

typedef struct {
    gsize offsets[REQUESTS_KEPT][TRACE_WARP];
    guint8 counts[TRACE_WARP];
    guint size; /* 0 while the warp has not been here */
} Requests;

static Requests requests[TRACE_MAX_SITES];
static guint64 current_warp;

/* The distinct units of `unit` bytes that the lanes from `first` on touch in one request. */
static guint distinct_units(const Requests *site, guint request, guint first, guint lanes,
                            gsize unit, gsize *units)
{
    guint count = 0;
    for (guint lane = first; lane < first + lanes; lane++) {
        guint seen = 0;
        if (site->counts[lane] <= request)
            continue;
        units[count] = site->offsets[request][lane] / unit;
        while (units[seen] != units[count])
            seen++;
        count += seen == count;
    }
    return count;
}

static void cost_of_global(const Requests *site, guint request, TraceSite *total)
{
    gsize units[TRACE_WARP];
    guint64 bytes =
        (guint64)site->size * distinct_units(site, request, 0, TRACE_WARP, site->size, units);
    total->cost += distinct_units(site, request, 0, TRACE_WARP, SECTOR_BYTES, units);
    total->least_cost += divide_up(bytes, SECTOR_BYTES);
}

/* Wide accesses are served half or a quarter of a warp at a time. */
static void cost_of_shared(const Requests *site, guint request, TraceSite *total)
{
    guint lanes = TRACE_WARP * BANK_BYTES / MAX(site->size, BANK_BYTES);
    for (guint first = 0; first < TRACE_WARP; first += lanes) {
        gsize words[TRACE_WARP];
        guint per_bank[BANKS] = {0}, passes = 0;
        guint count = distinct_units(site, request, first, lanes, BANK_BYTES, words);
        for (guint i = 0; i < count; i++) {
            guint in_bank = ++per_bank[words[i] % BANKS];
            passes = MAX(passes, in_bank);
        }
        total->cost += passes;
        total->least_cost += count > 0;
    }
}

void patterns_settle(void)
{
    KernelTrace *trace = tracer.trace;
    for (guint i = 0; i < trace->site_count; i++) {
        Requests *site = &requests[i];
        guint most = 0;
        for (guint lane = 0; lane < TRACE_WARP && site->size; lane++)
            most = MAX(most, site->counts[lane]);
        for (guint request = 0; request < most; request++)
            (trace->arrays[trace->sites[i].array].is_shared ? cost_of_shared : cost_of_global)(
                site, request, &trace->sites[i]);
        trace->sites[i].requests += most;
        memset(site->counts, 0, sizeof site->counts);
        site->size = 0;
    }
}

/* Code mostly goes on to the site that it went to last time, so the search starts there. */
static guint find_site(guint array, const TracedAccess *access)
{
    static guint last, successors[TRACE_MAX_SITES];
    KernelTrace *trace = tracer.trace;
    guint index = successors[last];
    for (guint tries = 0; tries < trace->site_count; tries++, index++) {
        index = index < trace->site_count ? index : 0;
        if (trace->sites[index].code == access->code && trace->sites[index].array == array)
            return last = successors[last] = index;
    }
    if (trace->site_count == TRACE_MAX_SITES)
        return TRACE_MAX_SITES;
    trace->sites[trace->site_count] =
        (TraceSite){.code = access->code, .array = array, .is_write = access->flags & ACCESS_WRITE};
    return last = successors[last] = trace->site_count++;
}

void patterns_note(guint array, gsize offset, gsize size, const TracedAccess *access)
{
    guint64 warp = (access->thread - 1) / TRACE_WARP, lane = (access->thread - 1) % TRACE_WARP;
    if (warp != current_warp)
        patterns_settle();
    current_warp = warp;
    guint index =
        size <= 16 && (size & (size - 1)) == 0 ? find_site(array, access) : TRACE_MAX_SITES;
    if (index == TRACE_MAX_SITES || requests[index].counts[lane] == REQUESTS_KEPT)
        return;
    requests[index].size = size;
    requests[index].offsets[requests[index].counts[lane]++][lane] = offset;
}
