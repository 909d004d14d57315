/* Hands each record about the host to its family. */
#include "program/host/host.h"

#include "program/host/host-private.h"
#include "program/self-check.h"

#include <glib/gi18n.h>
#include <signal.h>

const JournalOnHost *host_next_record(const ProgramRun *run, HostKind kind, guint *index)
{
    while (*index < run->evidence.records->len) {
        const JournalRecord *record = run->evidence.records->pdata[(*index)++];
        if (record->kind == JOURNAL_ON_HOST && record->on_host.kind == kind)
            return &record->on_host;
    }
    return NULL;
}

SourceLine host_locate_act(const ProgramRun *run, const HostAct *act)
{
    SourceLine inner =
        kernel_line_find(run->compilation->tree, act->place.lines, JOURNAL_PLACE_LINES);
    return inner.file ? inner : host_lines_find(run->evidence.lines, &act->site);
}

const char *host_label_allocation(const ProgramRun *run, const HostArray *array)
{
    const KnownAllocation *allocation = known_allocation(&run->evidence, array->allocation);
    return allocation ? allocation->label : _("the GPU’s memory");
}

const char *host_name_allocation(const ProgramRun *run, const HostArray *array)
{
    const KnownAllocation *allocation = known_allocation(&run->evidence, array->allocation);
    return allocation ? allocation->name : NULL;
}

void finding_mention(Finding *finding, SourceLine where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (where.file)
        finding_add_place(finding, where.file, where.line, words);
}

Finding *finding_at(const ProgramRun *run, FindingKind kind, SourceLine where)
{
    for (guint i = 0; i < run->result->findings->len; i++) {
        Finding *finding = run->result->findings->pdata[i];
        if (finding->kind == kind &&
            source_line_equal(where, (SourceLine){.file = finding->file, .line = finding->line}))
            return finding;
    }
    return NULL;
}

static gboolean tells_of_failure(const GString *text)
{
    return output_find_failure(span_of_string(text)).number > 0;
}

gboolean host_has_reported_failure(const ProgramRun *run)
{
    const ProgramResult *result = run->result;
    return result->status != 0 || tells_of_failure(result->output) ||
           tells_of_failure(result->errors) ||
           (run->outcome.ending == CHILD_SIGNALLED && run->outcome.code == SIGABRT);
}

void find_on_host(const ProgramRun *run, const JournalOnHost *record)
{
    static void (*const families[HOST_KINDS])(const ProgramRun *, const JournalOnHost *) = {
        [HOST_OVERRUN] = find_in_host_memory,          [HOST_USE_AFTER_FREE] = find_in_host_memory,
        [HOST_DOUBLE_FREE] = find_in_host_memory,      [HOST_WRONG_FREE] = find_in_host_memory,
        [HOST_NOT_WAITED_FOR] = find_not_waited_for,   [HOST_STREAM_RACE] = find_stream_race,
        [HOST_EARLY_TIMER] = find_early_timer,         [HOST_EARLY_EVENT] = find_early_event,
        [HOST_SHORT_COPY_BACK] = find_short_copy_back,
    };
    if (families[record->kind])
        families[record->kind](run, record);
}

void find_on_host_at_end(const ProgramRun *run)
{
    find_in_copies(run);
    find_leftovers(run);
    if (run->compilation->settings.wants_debug_ptx && !run->compilation->checks_host)
        g_ptr_array_add(
            run->result->notes,
            g_strdup(_("The host’s own accesses and timers were not checked. That needs "
                       "GCC (not Clang) on x86-64, the usual malloc and new, no other sanitizer, "
                       "and no limit "
                       "on addresses "
                       "(ulimit -v).")));
}
