/* Words launches and copies, and names buffers as the user's code does. */
#include "program/events.h"

#include "device/compiler/mend/lexer.h"
#include "program/host/code.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 40
#define LOOP_LINES 12 /* how far above an allocation its loop is looked for */

static void allocation_free(gpointer data)
{
    KnownAllocation *allocation = data;
    g_free(allocation->name);
    g_free(allocation->label);
    g_bytes_unref(allocation->latest);
    g_free(allocation);
}

GHashTable *known_allocations_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, allocation_free);
}

KnownAllocation *known_allocation(const ProgramRun *run, guint64 number)
{
    return g_hash_table_lookup(run->allocations, &number);
}

/* "d_a" from the call's `((void **)&d_a, …`. NULL unless its first argument has an ampersand. */
static char *read_pointer_name(const GArray *lexemes, gssize opening)
{
    const char *start = NULL;
    int depth = 0, depth_at_start = 0;
    for (gssize i = opening; i < lexemes->len; i++) {
        const Lexeme *lexeme = lexemes_at(lexemes, i);
        depth += lexeme_is(lexeme, "(") - lexeme_is(lexeme, ")");
        if (lexeme_is(lexeme, ",") || depth < MAX(depth_at_start, 1)) {
            gsize length = start ? lexeme->text.start - start : 0;
            return length && length <= LONGEST_NAME ? g_strstrip(g_utf8_make_valid(start, length))
                                                    : NULL;
        }
        if (!start && lexeme_is(lexeme, "&")) {
            start = lexeme->text.start + 1;
            depth_at_start = depth;
        }
    }
    return NULL;
}

/* How many other calls on this line have allocated before this one first did. */
static guint count_earlier_calls(const ProgramRun *run, const KnownAllocation *allocation)
{
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    guint32 own = allocation->record->site.frames[0],
            own_caller = allocation->record->site.frames[1];
    for (guint64 number = 1; number < MIN(allocation->record->number, JOURNAL_LISTED); number++) {
        const KnownAllocation *other = known_allocation(run, number);
        if (!other || other->where.line != allocation->where.line ||
            other->where.file != allocation->where.file)
            continue;
        /* The typed cudaMalloc of C++ is a function of the program's, so a call is two frames. */
        const guint32 *frames = other->record->site.frames;
        if (frames[0] == own && frames[1] == own_caller)
            break;
        g_hash_table_add(calls, GSIZE_TO_POINTER((guint64)frames[0] << 32 | frames[1]));
    }
    return g_hash_table_size(calls);
}

/* From the text of the line that allocated it. Several calls on a line are taken to run in order.
 */
static char *read_name(const ProgramRun *run, const KnownAllocation *allocation)
{
    g_autofree char *text = code_read_lines(run, allocation->where, 0);
    g_autoptr(GArray) lexemes = lexemes_split(text);
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(gssize));
    gboolean branches = FALSE;
    for (gssize i = 0; i < lexemes->len; i++) {
        Span word = lexemes_at(lexemes, i)->text;
        branches |= lexemes_match(lexemes, i, "else") || lexemes_match(lexemes, i, "if");
        if (span_has_prefix(word, "cudaMalloc") || span_has_prefix(word, "cudaHostAlloc"))
            g_array_append_val(calls, i);
    }
    guint call = calls->len > 1 ? count_earlier_calls(run, allocation) : 0;
    if (call >= calls->len || (calls->len > 1 && branches))
        return NULL;
    return read_pointer_name(lexemes, g_array_index(calls, gssize, call) + 1);
}

/* How many allocations that are still there were made by the same chain of calls. */
static guint count_siblings(const ProgramRun *run, const JournalAllocation *record)
{
    guint count = 0;
    for (guint64 number = 1; number < record->number; number++) {
        const KnownAllocation *other = known_allocation(run, number);
        count += other && !other->freed_at.file &&
                 memcmp(&other->record->site, &record->site, sizeof record->site) == 0;
    }
    return count;
}

/* "d[k]" becomes "d[2]" in a plain loop that counts k from 0, and else "d[k]#3" for the third. */
static char *tell_apart(const ProgramRun *run, const KnownAllocation *allocation, const char *name)
{
    g_auto(GStrv) indices = code_capture_all(name, "\\[([^\\]]*[A-Za-z_][^\\]]*)\\]");
    if (!indices[0] || allocation->record->number > JOURNAL_LISTED)
        return g_strdup(name);
    guint turn = count_siblings(run, allocation->record);
    const char *counter = !indices[1] && code_matches(indices[0], "^\\w+$") ? indices[0] : NULL;
    g_autofree char *above = code_read_lines(run, allocation->where, LOOP_LINES);
    if (!counter ||
        !code_matches(above,
                      "\\bfor ?\\([\\w: ]*\\b(%s) ?= ?0 ?;[^;]*; ?(\\+\\+ ?\\1|\\1 ?\\+\\+) ?\\)"
                      "(?!.*\\b(for|if|while|continue)\\b)",
                      counter))
        return turn ? g_strdup_printf("%s#%u", name, turn + 1) : g_strdup(name);
    GString *numbered = g_string_new(name);
    g_autofree char *from = g_strdup_printf("[%s]", counter), *to = g_strdup_printf("[%u]", turn);
    g_string_replace(numbered, from, to, 1);
    return g_string_free(numbered, FALSE);
}

static void add_allocation(ProgramRun *run, const JournalAllocation *record)
{
    KnownAllocation *allocation = g_new0(KnownAllocation, 1);
    allocation->record = record;
    if (record->kind == JOURNAL_MEMORY_VARIABLE) {
        allocation->name = g_strdup(record->name);
    } else if (record->kind != JOURNAL_MEMORY_HEAP) {
        allocation->where = host_lines_find(run->lines, &record->site);
        g_autofree char *name = allocation->where.file ? read_name(run, allocation) : NULL;
        allocation->name = name ? tell_apart(run, allocation, name) : NULL;
    }
    if (allocation->name)
        allocation->label = g_strdup(allocation->name);
    else if (allocation->where.line)
        allocation->label = g_strdup_printf(_("the memory from line %u"), allocation->where.line);
    else
        allocation->label = g_strdup_printf(_("the memory from %s"), record->name);
    g_hash_table_replace(run->allocations, (gpointer)&record->number, allocation);
}

char *dim3_format_size(Dim3 size)
{
    if (size.z != 1)
        return g_strdup_printf("%u×%u×%u", size.x, size.y, size.z);
    return size.y != 1 ? g_strdup_printf("%u×%u", size.x, size.y) : g_strdup_printf("%u", size.x);
}

char *launch_describe(Dim3 grid, Dim3 block)
{
    g_autofree char *grid_size = dim3_format_size(grid), *block_size = dim3_format_size(block);
    g_autofree char *blocks =
        g_strdup_printf(ngettext("%s block", "%s blocks", dim3_volume(grid)), grid_size);
    g_autofree char *threads =
        g_strdup_printf(ngettext("%s thread", "%s threads", dim3_volume(block)), block_size);
    /* Translators: "4 blocks" of "256 threads". */
    return g_strdup_printf(C_("launch", "%s of %s"), blocks, threads);
}

/* Takes `event`'s summary, and copies its other strings. */
static void add_event(ProgramRun *run, ProgramEvent event, const JournalSite *site)
{
    SourceLine where = host_lines_find(run->lines, site);
    event.name = g_strdup(event.name);
    event.file = g_strdup(where.file);
    event.line = where.line;
    g_ptr_array_add(run->result->events, g_memdup2(&event, sizeof event));
    if (run->watch && run->watch->event)
        run->watch->event(run->watch->data, &event);
}

static void add_launch(ProgramRun *run, const JournalLaunch *launch)
{
    ProgramEvent event = {
        .kind = PROGRAM_LAUNCH,
        .name = (char *)launch->kernel,
        .summary = launch_describe(launch->grid, launch->block),
        .seconds = launch->seconds,
        .bytes = launch->shared_bytes,
        .number = launch->number,
        .grid = launch->grid,
        .block = launch->block,
        .blocks = dim3_volume(launch->grid),
        .blocks_checked = launch->blocks_checked,
        .has_failed = launch->error != 0,
    };
    add_event(run, event, &launch->site);
}

static const char *name_end(const ProgramRun *run, const JournalEnd *end)
{
    const KnownAllocation *allocation = known_allocation(run, end->allocation);
    return allocation ? allocation->label : end->is_on_device ? _("the GPU") : _("the host");
}

static void add_copy(ProgramRun *run, const JournalCopy *copy)
{
    g_autofree char *size = g_format_size(copy->bytes);
    const char *from = name_end(run, &copy->from), *to = name_end(run, &copy->to);
    ProgramEvent event = {
        .kind = copy->is_fill ? PROGRAM_FILL : PROGRAM_COPY,
        .name = (char *)copy->call,
        /* Translators: a size such as "1.0 kB", and where those bytes are. */
        .summary = copy->is_fill ? g_strdup_printf(C_("fill", "%s of %s"), size, to)
                                 : g_strdup_printf(_("%s from %s to %s"), size, from, to),
        .seconds = copy->seconds,
        .bytes = copy->bytes,
    };
    add_event(run, event, &copy->site);
}

static void add_buffer(ProgramRun *run, const JournalSnapshot *snapshot)
{
    KnownAllocation *allocation = known_allocation(run, snapshot->allocation);
    if (allocation && !snapshot->is_unchanged) {
        g_bytes_unref(allocation->latest);
        allocation->latest = g_bytes_new(snapshot->bytes, snapshot->size);
    }
    if (!allocation || !allocation->latest)
        return;
    guint size = snapshot->element.bytes;
    gboolean is_a_number = size == 1 || size == 2 || size == 4 || size == 8;
    ProgramBuffer buffer = {
        .launch = snapshot->launch,
        .allocation = snapshot->allocation,
        .name = g_strdup(allocation->label),
        .element = is_a_number ? snapshot->element : (JournalElement){.bytes = 1},
        .bytes = g_bytes_ref(allocation->latest),
        .whole_bytes = allocation->record->bytes,
        .pitch = allocation->record->pitch,
        .row_bytes = allocation->record->row_bytes,
        .is_unchanged = snapshot->is_unchanged,
    };
    g_ptr_array_add(run->result->buffers, g_memdup2(&buffer, sizeof buffer));
}

void events_expect(const ProgramRun *run, const JournalRecord *record)
{
    if (record->kind == JOURNAL_ALLOCATION)
        host_lines_expect(run->lines, &record->allocation.site);
    else if (record->kind == JOURNAL_RELEASE)
        host_lines_expect(run->lines, &record->release.site);
    else if (record->kind == JOURNAL_COPY)
        host_lines_expect(run->lines, &record->copy.site);
    else if (record->kind == JOURNAL_LAUNCH)
        host_lines_expect(run->lines, &record->launch.site);
}

void events_add(ProgramRun *run, const JournalRecord *record)
{
    KnownAllocation *freed =
        record->kind == JOURNAL_RELEASE ? known_allocation(run, record->release.allocation) : NULL;
    if (freed)
        freed->freed_at = host_lines_find(run->lines, &record->release.site);
    else if (record->kind == JOURNAL_ALLOCATION)
        add_allocation(run, &record->allocation);
    else if (record->kind == JOURNAL_COPY)
        add_copy(run, &record->copy);
    else if (record->kind == JOURNAL_LAUNCH)
        add_launch(run, &record->launch);
    else if (record->kind == JOURNAL_SNAPSHOT)
        add_buffer(run, &record->snapshot);
}
