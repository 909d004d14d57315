/* Being as long as a result and close to it is not enough to make an array the CPU's answer: last
 * step's values are that too. So the result is marked, and when the host starts to go through it,
 * so are a few entries of each such array. The answer is the closest that is read at the same index
 * just before or after. */
#include "runtime/rounding/answers.h"

#include "runtime/host/report.h"
#include "runtime/host/shadow.h"
#include "runtime/host/variables.h"
#include "runtime/rounding/rounding-private.h"
#include "runtime/site.h"

#include <math.h>

#define WATCHED_ENTRIES 32
#define MOST_PASSES 16 /* through one result */
#define MOST_WATCHED 16
#define MOST_SUSPECTS 32
#define MOST_DIGESTS 100000

/* Close is within half, all told; or within a thousandth in most entries. */
#define FARTHEST 0.5
#define AGREEING 1e-3

#define NO_INDEX G_MAXUINT64

typedef struct {
    guint64 bytes;
    JournalSite site;
} Block;

typedef struct {
    Numbers numbers;
    const char *name;
    JournalSite site;
    guint64 last_read;
    guint64 judged; /* its digest when that last happened, or 0 */
} Suspect;

typedef struct {
    Result *result;
    guint64 last_read;
    guint passes;
    gboolean is_new; /* no input or earlier result had its bytes */
    guint suspect_count;
    Suspect suspects[MOST_SUSPECTS];
    guint64 answer;  /* its address, or 0 */
    double distance; /* of that */
} Watch;

static GHashTable *blocks, *digests;
static GQueue watches;

static gboolean is_on(void)
{
    return shadow_is_on && rounding_is_studied();
}

void answers_mark(guint64 address, guint64 bytes)
{
    if (bytes == 0 || !shadow_covers(address))
        return;
    for (guint8 *at = shadow_of(address), *last = shadow_of(address + bytes - 1); at <= last; at++)
        if (*at == 0 || *at == MARK_GPU_READS || *at == MARK_GPU_WRITES)
            *at = MARK_TRIPWIRE;
}

static void mark_entries(const Numbers *numbers, guint64 first, guint64 count)
{
    answers_mark(numbers->address + first * numbers->element.bytes,
                 MIN(count, numbers->count - first) * numbers->element.bytes);
}

/* FALSE if it was ruled out before. */
static gboolean rule_out(guint64 digest)
{
    if (!digests)
        digests = g_hash_table_new(NULL, NULL);
    if (g_hash_table_size(digests) == MOST_DIGESTS)
        g_hash_table_remove_all(digests);
    return g_hash_table_add(digests, GSIZE_TO_POINTER(digest));
}

void answers_rule_out(guint64 address, guint64 bytes)
{
    HOLD_HOST_LOCK();
    if (is_on())
        rule_out(numbers_digest(address, bytes));
}

void answers_note_block(const void *block, gsize bytes)
{
    if (!is_on() || bytes <= sizeof(float))
        return;
    /* Walking the stack is slow, and a small block is as well left without a place. */
    Block known = {.bytes = bytes};
    if (bytes >= WATCHED_ENTRIES * sizeof(float))
        known.site = site_here();
    HOLD_HOST_LOCK();
    if (!blocks)
        blocks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(blocks, (gpointer)block, g_memdup2(&known, sizeof known));
}

static void stop_watching(GList *link)
{
    g_free(link->data);
    g_queue_delete_link(&watches, link);
}

void answers_forget_block(const void *block)
{
    if (!is_on())
        return;
    HOLD_HOST_LOCK();
    const Block *known = blocks ? g_hash_table_lookup(blocks, block) : NULL;
    if (!known)
        return;
    for (GList *link = watches.head, *next; link; link = next) {
        Watch *watch = link->data;
        next = link->next;
        for (guint i = watch->suspect_count; i-- > 0;)
            if (watch->suspects[i].numbers.address == address_of(block))
                watch->suspects[i] = watch->suspects[--watch->suspect_count];
        if (watch->result->numbers.address - address_of(block) < known->bytes)
            stop_watching(link);
    }
    g_hash_table_remove(blocks, block);
}

/* The CPU may keep doubles where the GPU has floats, or the reverse. */
static Suspect *add_suspect(Watch *watch, guint64 start, guint64 bytes)
{
    const Numbers *own = &watch->result->numbers;
    Numbers other = {.address = start, .count = own->count, .element = own->element};
    if (own->element.kind == JOURNAL_ELEMENT_FLOAT && own->element.bytes >= sizeof(float) &&
        bytes != numbers_bytes(own))
        other.element.bytes = own->element.bytes == sizeof(float) ? sizeof(double) : sizeof(float);
    if (bytes != numbers_bytes(&other) || numbers_hold(&other, own->address) ||
        watch->suspect_count == MOST_SUSPECTS)
        return NULL;
    Suspect *suspect = &watch->suspects[watch->suspect_count++];
    *suspect = (Suspect){.numbers = other, .last_read = NO_INDEX};
    return suspect;
}

static void suspect_variable(guint64 start, guint64 bytes, const char *name, gpointer watch)
{
    Suspect *suspect = add_suspect(watch, start, bytes);
    if (suspect)
        suspect->name = g_intern_string(name);
}

static void suspect_block(gpointer start, gpointer block, gpointer watch)
{
    Suspect *suspect = add_suspect(watch, address_of(start), ((const Block *)block)->bytes);
    if (suspect)
        suspect->site = ((const Block *)block)->site;
}

static void list_suspects(Watch *watch, guint64 first)
{
    watch->suspect_count = 0;
    variables_visit(suspect_variable, watch);
    if (blocks)
        g_hash_table_foreach(blocks, suspect_block, watch);
    for (guint i = 0; i < watch->suspect_count; i++)
        mark_entries(&watch->suspects[i].numbers, first, WATCHED_ENTRIES);
}

void answers_watch(Result *result)
{
    if (!is_on())
        return;
    for (GList *link = watches.head, *next; link; link = next) {
        const Result *other = ((const Watch *)link->data)->result;
        next = link->next;
        if (other == result || numbers_hold(&other->numbers, result->numbers.address))
            stop_watching(link);
    }
    if (watches.length == MOST_WATCHED)
        stop_watching(watches.head);
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){.result = result, .last_read = NO_INDEX, .distance = INFINITY};
    g_queue_push_tail(&watches, watch);
    watch->is_new = rule_out(result->digest);
    mark_entries(&result->numbers, 0, result->numbers.count);
    list_suspects(watch, 0);
}

/* Infinite for an array of zeros that is not close. Fills in the record's account of the
 * differences. */
static double measure_distance(const Numbers *gpu, const Numbers *cpu, JournalRounding *record)
{
    double apart = 0, size = 0;
    guint64 agreeing = 0, zeros = 0, filled = 0;
    for (guint64 i = 0; i < gpu->count; i++) {
        double first = numbers_at(gpu, i), second = numbers_at(cpu, i);
        gboolean is_same = first == second || (isnan(first) && isnan(second));
        double gap = is_same ? 0 : isfinite(first - second) ? fabs(first - second) : INFINITY;
        double larger = MAX(fabs(first), fabs(second));
        record->differing += !is_same;
        if (gap > record->error) {
            record->error = gap;
            record->worst = i;
            record->worst_cpu = second;
            record->worst_gpu = first;
        }
        zeros += larger == 0;
        filled += second != 0;
        agreeing += larger > 0 && gap <= AGREEING * larger;
        apart += isfinite(gap) ? gap : 0;
        size += isfinite(gap) && isfinite(larger) ? larger : 0;
    }
    double distance = apart > 0 ? apart / size : 0;
    gboolean is_close = (distance < FARTHEST && size > 0) || 2 * agreeing >= gpu->count - zeros;
    record->is_far = !is_close;
    return is_close || (filled > 0 && size > 0) ? distance : INFINITY;
}

static gboolean is_as_it_came(const Result *result)
{
    return numbers_digest(result->numbers.address, numbers_bytes(&result->numbers)) ==
           result->digest;
}

/* An answer may well have the very bytes of the result. */
static gboolean may_be_answer(const Watch *watch, guint64 digest)
{
    return (watch->is_new && digest == watch->result->digest) ||
           !g_hash_table_contains(digests, GSIZE_TO_POINTER(digest));
}

static void judge(Watch *watch, Suspect *suspect)
{
    const Numbers *numbers = &suspect->numbers;
    guint64 digest = numbers_digest(numbers->address, numbers_bytes(numbers));
    if (digest == suspect->judged)
        return;
    suspect->judged = digest;
    /* The loop that compares may also be the one that computes. */
    mark_entries(numbers, numbers->count - 1, 1);
    if (!may_be_answer(watch, digest) || !is_as_it_came(watch->result))
        return;
    JournalRounding record = {.kind = JOURNAL_ROUNDING_ANSWER,
                              .number = watch->result->about.number,
                              .digest = digest,
                              .name = suspect->name,
                              .site = suspect->site};
    double distance = measure_distance(&watch->result->numbers, numbers, &record);
    if (isinf(distance) || (distance >= watch->distance && numbers->address != watch->answer))
        return;
    watch->answer = numbers->address;
    watch->distance = distance;
    results_record(watch->result);
    g_autoptr(GBytes) kept = numbers_keep(numbers);
    results_write(record, kept);
}

static gboolean is_to_be_swapped(const Numbers *numbers)
{
    guint64 digest = numbers_digest(numbers->address, numbers_bytes(numbers));
    for (guint i = 0; i < JOURNAL_MOST_SWAPS; i++)
        if (recorder_settings()->study.swaps[i] == digest)
            return TRUE;
    return FALSE;
}

/* The experiment that shows whether the difference between the two is all that the check objects
 * to. An earlier run has found the answers, and of those this result's is the closest. */
static void swap_in_answer(const Watch *watch)
{
    const Numbers *own = &watch->result->numbers, *best = NULL;
    double least = INFINITY;
    for (guint i = 0; i < watch->suspect_count; i++) {
        const Numbers *other = &watch->suspects[i].numbers;
        double distance = measure_distance(own, other, &(JournalRounding){0});
        if (distance < least && is_to_be_swapped(other)) {
            least = distance;
            best = other;
        }
    }
    if (best && is_as_it_came(watch->result))
        numbers_copy(own, best);
}

static void note_meeting(Watch *watch, Suspect *suspect, guint64 index)
{
    if (!suspect->judged || index == suspect->numbers.count - 1)
        judge(watch, suspect);
}

static void note_read_of_result(Watch *watch, guint64 index)
{
    for (guint i = 0; i < watch->suspect_count; i++)
        if (watch->suspects[i].last_read == index)
            note_meeting(watch, &watch->suspects[i], index);
    gboolean begins_pass = watch->last_read == NO_INDEX || index < watch->last_read;
    watch->last_read = index;
    if (!begins_pass || watch->passes++ >= MOST_PASSES)
        return;
    /* The answer is known by now if the check reads the CPU's number first. */
    if (watch->distance >= FARTHEST)
        list_suspects(watch, index);
    if (recorder_settings()->study.kind == JOURNAL_STUDY_SWAP)
        swap_in_answer(watch);
}

static void note_read(Watch *watch, guint64 address, guint64 bytes)
{
    const Numbers *own = &watch->result->numbers;
    if (numbers_hold(own, address)) {
        if (own->element.kind == JOURNAL_ELEMENT_FLOAT && watch->last_read == NO_INDEX &&
            bytes + own->element.bytes == sizeof(float) + sizeof(double))
            recorder_status()->has_misread_result = TRUE;
        note_read_of_result(watch, (address - own->address) / own->element.bytes);
        return;
    }
    for (guint i = 0; i < watch->suspect_count; i++) {
        Suspect *suspect = &watch->suspects[i];
        if (!numbers_hold(&suspect->numbers, address))
            continue;
        suspect->last_read = (address - suspect->numbers.address) / suspect->numbers.element.bytes;
        if (suspect->last_read == watch->last_read)
            note_meeting(watch, suspect, watch->last_read);
    }
}

void answers_note_access(guint64 address, guint64 bytes, PtxUse use)
{
    if (!is_on())
        return;
    rounding_note_host_access(address);
    HOLD_HOST_LOCK();
    for (GList *link = watches.head; link && use == PTX_READS; link = link->next)
        note_read(link->data, address, bytes);
}
