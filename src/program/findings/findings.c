/* Hands each record to its family, and holds what the families share. */
#include "program/findings/findings.h"

#include "program/host/host.h"

#include <glib/gi18n.h>

void finding_file(const ProgramRun *run, Finding finding, SourceLine where)
{
    finding.file = g_strdup(where.file);
    finding.line = where.line;
    findings_add(run->result->findings, finding);
}

void finding_file_for_thread(const ProgramRun *run, Finding finding, const JournalPlace *place,
                             guint64 launch)
{
    finding.has_thread = TRUE;
    finding.block = place->block;
    finding.thread = place->thread;
    const JournalLaunch *launched = program_run_find_launch(run, launch);
    SourceLine site = launched ? host_lines_find(run->lines, &launched->site) : (SourceLine){0};
    SourceLine in_kernel = program_run_locate_thread(run, place, launch);
    /* There the kernel is right, and the slip is in what it was given. */
    if (finding.kind == FINDING_HOST_POINTER && site.file) {
        finding_add_place(&finding, in_kernel.file, in_kernel.line, _("the kernel uses it."));
        finding_file(run, finding, site);
        return;
    }
    finding_add_launch(run, &finding, launch);
    finding_file(run, finding, in_kernel);
}

void finding_add_launch(const ProgramRun *run, Finding *finding, guint64 launch)
{
    const JournalLaunch *launched = program_run_find_launch(run, launch);
    SourceLine site = launched ? host_lines_find(run->lines, &launched->site) : (SourceLine){0};
    if (!site.file)
        return;
    g_autofree char *shape = launch_describe(launched->grid, launched->block);
    g_autofree char *words = g_strdup_printf(_("%s is launched with %s."), launched->kernel, shape);
    finding_add_place(finding, site.file, site.line, words);
}

void finding_add_allocation(Finding *finding, const KnownAllocation *allocation)
{
    if (allocation && allocation->where.file) {
        guint64 bytes = allocation->record->bytes;
        g_autofree char *count = text_count(bytes);
        g_autofree char *words = g_strdup_printf(
            ngettext("%s byte is allocated.", "%s bytes are allocated.", bytes), count);
        finding_add_place(finding, allocation->where.file, allocation->where.line, words);
    }
    if (allocation && allocation->freed_at.file && finding->kind == FINDING_USE_AFTER_FREE)
        finding_add_place(finding, allocation->freed_at.file, allocation->freed_at.line,
                          _("the memory is freed."));
}

static char *format_index(Dim3 index)
{
    if (index.z)
        return g_strdup_printf("(%u, %u, %u)", index.x, index.y, index.z);
    return index.y ? g_strdup_printf("(%u, %u)", index.x, index.y) : g_strdup_printf("%u", index.x);
}

char *thread_describe(const JournalPlace *place)
{
    g_autofree char *thread = format_index(place->thread), *block = format_index(place->block);
    return g_strdup_printf(_("thread %s of block %s"), thread, block);
}

gboolean place_is_users(const ProgramRun *run, const JournalPlace *place)
{
    return kernel_line_find(run->compilation->tree, place->lines, JOURNAL_PLACE_LINES).file != NULL;
}

static void find_in_hazard(const ProgramRun *run, const JournalHazard *hazard)
{
    if (!place_is_users(run, &hazard->place) && !place_is_users(run, &hazard->other))
        return;
    if (hazard->kind <= PTX_WARP_IN_STEP)
        find_in_race(run, hazard);
    else if (hazard->kind <= PTX_UNSET_STORED)
        find_in_unset_value(run, hazard);
    else if (hazard->kind <= PTX_DIVISION_BY_ZERO)
        find_in_broken_rule(run, hazard);
    else if (hazard->kind == PTX_BESIDE_LOCAL)
        find_in_fixed_index(run, hazard);
}

static void find_in_record(const ProgramRun *run, const JournalRecord *record)
{
    if (record->kind == JOURNAL_STRAY)
        find_in_access(run, &record->stray);
    else if (record->kind == JOURNAL_STOP)
        find_in_stop(run, &record->stop);
    else if (record->kind == JOURNAL_HAZARD)
        find_in_hazard(run, &record->hazard);
    else if (record->kind == JOURNAL_FAILURE)
        find_in_failure(run, &record->failure);
    else if (record->kind == JOURNAL_DIFFERENCE)
        find_in_difference(run, &record->difference);
    else if (record->kind == JOURNAL_ON_HOST)
        find_on_host(run, &record->on_host);
}

void program_gather_findings(const ProgramRun *run)
{
    for (guint i = 0; i < run->records->len; i++) {
        find_in_record(run, run->records->pdata[i]);
        /* What follows from Lockstep's own limit is not the user's. */
        if (run->result->ending == PROGRAM_UNSUPPORTED)
            return;
    }
    find_in_ending(run);
    find_on_host_at_end(run);
    find_in_output(run);
    if (!findings_first_fault(run->result->findings))
        find_not_finite(run);
    find_unwritten_results(run);
    if (!findings_first_fault(run->result->findings) && program_has_failed(run->result))
        find_hints(run);
}
