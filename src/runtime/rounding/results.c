/* A simulation may copy back thousands of results. The first few of each series are recorded, the
 * last, and any that the host compares with an answer of its own. */
#include "runtime/rounding/results.h"

#define FIRST_TURNS 4
#define MOST_SERIES 256

static GHashTable *latest; /* a Result for each site's bytes */

void results_write(JournalRounding record, GBytes *bytes)
{
    static guint64 written;
    record.bytes = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    record.size = bytes ? g_bytes_get_size(bytes) : 0;
    written += record.size + 2 * sizeof(JournalRecord);
    if (written > JOURNAL_ROUNDING_BYTES)
        recorder_status()->snapshots_dropped++;
    else
        recorder_add((JournalRecord){.kind = JOURNAL_ROUNDING, .rounding = record});
}

void results_record_lines(const PtxShadow *shadow)
{
    static guint named;
    const GPtrArray *lines = ptx_shadow_list_lines(shadow);
    guint count = MIN(lines->len, JOURNAL_LISTED);
    PtxLineFacts *facts = g_new(PtxLineFacts, count);
    g_autoptr(GBytes) bytes = g_bytes_new_take(facts, count * sizeof *facts);
    for (guint i = 0; i < count; i++) {
        const PtxShadowLine *line = lines->pdata[i];
        facts[i] = line->facts;
        if (i >= named)
            results_write((JournalRounding){.kind = JOURNAL_ROUNDING_LINE,
                                            .line = {.file = line->file, .line = line->number}},
                          NULL);
    }
    named = count;
    results_write(
        (JournalRounding){.kind = JOURNAL_ROUNDING_FACTS, .gaps = ptx_shadow_get_gaps(shadow)},
        bytes);
}

static GBytes *find_errors(const Numbers *numbers, PtxShadow *shadow)
{
    gsize kept = 0,
          size = sizeof(PtxBlame) + MIN(numbers->count, JOURNAL_KEPT_ENTRIES) * sizeof(double);
    PtxBlame *blame = g_malloc0(size);
    double *errors = (double *)(blame + 1);
    for (guint64 i = 0; i < numbers->count; i++) {
        double error = ptx_shadow_find_error(shadow, numbers->address + i * numbers->element.bytes,
                                             numbers->element.bytes, numbers_at(numbers, i), blame);
        if (i == journal_kept_index(kept, numbers->count))
            errors[kept++] = error;
    }
    return g_bytes_new_take(blame, size);
}

static void forget_numbers(Result *result)
{
    g_clear_pointer(&result->values, g_bytes_unref);
    g_clear_pointer(&result->errors, g_bytes_unref);
}

void results_record(Result *result)
{
    if (result->values)
        results_write(result->about, result->values);
    if (result->errors)
        results_write(
            (JournalRounding){.kind = JOURNAL_ROUNDING_ERRORS, .number = result->about.number},
            result->errors);
    forget_numbers(result);
}

void results_record_latest(void)
{
    g_autoptr(GList) all = latest ? g_hash_table_get_values(latest) : NULL;
    for (const GList *link = all; link; link = link->next)
        results_record(link->data);
}

/* Sites past the limit share one series. */
static Result *find_series(const JournalSite *site)
{
    if (!latest)
        latest = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    g_autoptr(GBytes) key = g_bytes_new(site, sizeof *site);
    if (g_hash_table_size(latest) >= MOST_SERIES && !g_hash_table_contains(latest, key)) {
        g_bytes_unref(key);
        key = g_bytes_new(NULL, 0);
    }
    Result *result = g_hash_table_lookup(latest, key);
    if (!result) {
        result = g_new0(Result, 1);
        result->about.series = g_hash_table_size(latest);
        g_hash_table_insert(latest, g_steal_pointer(&key), result);
    }
    return result;
}

Result *results_add(Numbers numbers, Allocation *from, const JournalSite *site, PtxShadow *shadow)
{
    static guint64 count;
    Result *result = find_series(site);
    forget_numbers(result);
    *result = (Result){
        .about = {.kind = JOURNAL_ROUNDING_RESULT,
                  .number = ++count,
                  .site = *site,
                  .series = result->about.series,
                  .turn = result->about.turn + 1,
                  .allocation = allocation_mention(from),
                  .entries = numbers.count,
                  .float_bytes = numbers_are_floats(&numbers) ? numbers.element.bytes : 0},
        .numbers = numbers,
        .digest = numbers_digest(numbers.address, numbers_bytes(&numbers)),
        .values = numbers_keep(&numbers),
        .errors = shadow ? find_errors(&numbers, shadow) : NULL,
    };
    /* The program may abort, and then nothing is written at its end. */
    guint64 turn = result->about.turn;
    if (turn <= FIRST_TURNS)
        results_record(result);
    if (shadow && (turn & (turn - 1)) == 0)
        results_record_lines(shadow);
    return result;
}
