/* What a run shows when the program fails, or prints answers that differ, though it broke no rule.
 * Sound programs do all of these too, so they are warnings, and but for one only given then. */
#include "program/findings/findings.h"

#include "check/evidence/code.h"

#include <glib/gi18n.h>

#define MOST_OF_A_KIND 2

static char *title_of_usage(const JournalUsage *usage, const char *array)
{
    gboolean is_input = usage->kind == JOURNAL_NEVER_READ;
    if (usage->missing == usage->entries)
        return g_strdup_printf(is_input ? _("no kernel reads %s") : _("no kernel writes %s"),
                               array);
    g_autofree char *missing = text_count(usage->missing), *entries = text_count(usage->entries);
    return g_strdup_printf(is_input ? _("no kernel reads %s of the %s entries of %s")
                                    : _("no kernel writes %s of the %s entries of %s"),
                           missing, entries, array);
}

/* The entries that are left out are just those that would have had a last block of threads. */
static gboolean lacks_last_block(const JournalLaunch *launch, const JournalUsage *usage)
{
    guint64 block = dim3_volume(launch->block);
    return usage->is_tail && usage->missing < block &&
           dim3_volume(launch->grid) * block == usage->first;
}

static char *advise_on_entries(const ProgramRun *run, const JournalUsage *usage)
{
    if (usage->missing == usage->entries)
        return g_strdup(_("Unless that is meant, check which buffers the launch is given, and "
                          "which the kernel uses."));
    if (usage->kind == JOURNAL_NEVER_READ && usage->written_by_launch > 0)
        return g_strdup(_("An earlier launch wrote them. Unless they are meant to be left, let "
                          "each thread of this one loop over several entries, or make another "
                          "pass."));
    const JournalLaunch *launch = evidence_find_launch(&run->evidence, usage->launch);
    if (!launch || !lacks_last_block(launch, usage))
        return g_strdup(_("Unless that is meant, check the index, the loop’s bounds and the size "
                          "of the launch. In a matrix, check the length of a row too."));
    g_autofree char *threads = text_count(usage->first), *entries = text_count(usage->entries);
    return g_strdup_printf(_("The launch has only %s threads for %s entries. Unless that is meant, "
                             "round the number of blocks up, as in (n + threads - 1) / threads, "
                             "and keep the spare threads out of the arrays. Dividing whole numbers "
                             "rounds down, even inside ceil()."),
                           threads, entries);
}

static void hint_at_entries(const ProgramRun *run, const JournalUsage *usage,
                            const KnownAllocation *allocation)
{
    g_autofree char *first = usage_name_first(run, usage);
    gboolean is_all = usage->missing == usage->entries;
    Finding finding = {
        .kind = usage->kind == JOURNAL_NEVER_READ ? FINDING_NEVER_READ : FINDING_NEVER_WRITTEN,
        .severity = SEVERITY_WARNING,
        .title = title_of_usage(usage, allocation->label),
        .detail = is_all ? NULL : g_strdup_printf(_("The first to be left out is %s."), first),
        .fix = advise_on_entries(run, usage),
        .array = g_strdup(allocation->name),
        .index = (gint64)usage->first,
    };
    SourceLine where = evidence_locate_thread(&run->evidence, &usage->place, usage->launch);
    if (!is_all)
        finding_add_launch(&run->evidence, &finding, usage->launch);
    finding_file(&run->evidence, finding,
                 where.file ? where : host_lines_find(run->evidence.lines, &usage->site));
}

/* A hint that is put at a launch. Its title has the buffer's name, and its detail the number. */
typedef struct {
    FindingKind kind;
    const char *title, *detail, *fix;
} LaunchHint;

static const LaunchHint launch_hints[JOURNAL_USAGE_KINDS] = {
    [JOURNAL_SAME_INPUT] =
        {.kind = FINDING_SAME_INPUT,
         .title = N_("a launch reads %s again, unchanged"),
         .detail = N_(
             "Launch %s reads nothing that the one before it changed, and writes over its result."),
         .fix = N_("If each launch is a step, swap the input and the output between steps.")},
    [JOURNAL_NOT_RESET] =
        {.kind = FINDING_NOT_RESET,
         .title = N_("%s is not reset before this launch"),
         .detail = N_(
             "The atomics of launch %s go on from the result that an earlier launch left there."),
         .fix = N_("Unless it is a running total, give it its starting value again before each "
                   "launch. For a sum, cudaMemset does that.")},
};

static void hint_at_launch(const ProgramRun *run, const JournalUsage *usage,
                           const KnownAllocation *allocation)
{
    const LaunchHint *hint = &launch_hints[usage->kind];
    g_autofree char *number = text_count(usage->launch);
    Finding finding = {
        .kind = hint->kind,
        .severity = SEVERITY_WARNING,
        .title = g_strdup_printf(_(hint->title), allocation->label),
        .detail = g_strdup_printf(_(hint->detail), number),
        .fix = g_strdup(_(hint->fix)),
        .array = g_strdup(allocation->name),
    };
    finding_file(&run->evidence, finding, host_lines_find(run->evidence.lines, &usage->site));
}

static void hint_at_shared(const ProgramRun *run, const JournalHazard *unused)
{
    g_autofree char *count = text_count(unused->count);
    g_autofree char *first = access_name_element(&run->evidence, &unused->access);
    Finding finding = {
        .kind = FINDING_SHARED_NEVER_USED,
        .severity = SEVERITY_WARNING,
        .title = g_strdup_printf(
            ngettext("in the first block, %s value stored in %s is never read",
                     "in the first block, %s values stored in %s are never read", unused->count),
            count, access_label_array(&run->evidence, &unused->access)),
        .detail = g_strdup_printf(_("The first such value is %s."), first),
        .fix = g_strdup(_("Unless that is meant, check the indices and the bounds of the code that "
                          "reads it. A sum by halving needs a power of two, such as 128 threads, "
                          "of which the spare ones hold 0.")),
    };
    finding_set_array(&run->evidence, &finding, &unused->access);
    finding_add_launch(&run->evidence, &finding, unused->launch);
    finding_file(&run->evidence, finding,
                 evidence_locate_thread(&run->evidence, &unused->place, unused->launch));
}

static void hint_at_usage(const ProgramRun *run, JournalUsageKind kind)
{
    guint given = 0;
    for (guint i = 0; i < run->evidence.records->len && given < MOST_OF_A_KIND; i++) {
        const JournalRecord *record = run->evidence.records->pdata[i];
        const KnownAllocation *allocation =
            record->kind == JOURNAL_USAGE && record->usage.kind == kind
                ? known_allocation(&run->evidence, record->usage.allocation)
                : NULL;
        if (allocation && launch_hints[kind].title)
            hint_at_launch(run, &record->usage, allocation);
        else if (allocation)
            hint_at_entries(run, &record->usage, allocation);
        given += allocation != NULL;
    }
}

void find_hints(const ProgramRun *run)
{
    /* That atomic may be the very reset. */
    if (!code_anywhere_matches(&run->evidence, "atomicExch|\\.(store|exchange) ?\\("))
        hint_at_usage(run, JOURNAL_NOT_RESET);
    hint_at_usage(run, JOURNAL_NEVER_WRITTEN);
    hint_at_usage(run, JOURNAL_NEVER_READ);
    guint given = 0;
    for (guint i = 0; i < run->evidence.records->len && given < MOST_OF_A_KIND; i++) {
        const JournalRecord *record = run->evidence.records->pdata[i];
        if (record->kind != JOURNAL_HAZARD || record->hazard.kind != PTX_SHARED_UNUSED ||
            !place_is_users(&run->evidence, &record->hazard.place))
            continue;
        hint_at_shared(run, &record->hazard);
        given++;
    }
    hint_at_usage(run, JOURNAL_SAME_INPUT);
}

void find_missing_block(const ProgramRun *run)
{
    const GPtrArray *records = run->evidence.records;
    if (findings_first_hint(run->result->findings))
        return;
    for (guint i = 0; i < records->len && !run->result->suspicion; i++) {
        const JournalRecord *record = records->pdata[i];
        const JournalUsage *usage = &record->usage;
        if (record->kind != JOURNAL_USAGE ||
            (usage->kind != JOURNAL_NEVER_READ && usage->kind != JOURNAL_NEVER_WRITTEN))
            continue;
        const JournalLaunch *launch = evidence_find_launch(&run->evidence, usage->launch);
        const KnownAllocation *allocation = known_allocation(&run->evidence, usage->allocation);
        if (!launch || !allocation || !lacks_last_block(launch, usage))
            continue;
        hint_at_entries(run, usage, allocation);
        Finding *hint = (Finding *)findings_first_hint(run->result->findings);
        g_autofree char *detail = hint->detail;
        hint->detail =
            g_strjoin(" ", detail,
                      _("Those entries would need one more block. That is a bug unless it is "
                        "meant, as when the host deals with them itself."),
                      NULL);
        run->result->suspicion = hint;
    }
}

const Finding *findings_first_hint(const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++)
        if (finding_is_hint(findings->pdata[i]))
            return findings->pdata[i];
    return NULL;
}
