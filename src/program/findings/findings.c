/* Hands each record to its family. */
#include "program/findings/findings.h"

#include "program/host/host.h"

static void find_in_record(const ProgramRun *run, const JournalRecord *record)
{
    if (find_in_kernel(&run->evidence, record))
        return;
    if (record->kind == JOURNAL_FAILURE)
        find_in_failure(run, &record->failure);
    else if (record->kind == JOURNAL_DIFFERENCE)
        find_in_difference(run, &record->difference);
    else if (record->kind == JOURNAL_ON_HOST)
        find_on_host(run, &record->on_host);
}

void program_gather_findings(const ProgramRun *run)
{
    for (guint i = 0; i < run->evidence.records->len; i++) {
        find_in_record(run, run->evidence.records->pdata[i]);
        /* What follows from Lockstep's own limit is not the user's. */
        if (run->result->ending == PROGRAM_UNSUPPORTED)
            return;
    }
    find_in_ending(run);
    /* The rest goes by what the record lacks, too. */
    if (journal_reader_is_damaged(run->evidence.journal))
        return;
    find_on_host_at_end(run);
    find_in_output(run);
    if (!findings_first_fault(run->result->findings))
        find_not_finite(run);
    find_unwritten_results(run);
    if (findings_first_fault(run->result->findings))
        return;
    if (program_has_failed(run->result) || find_differing_sides(run))
        find_hints(run);
    else if (run->result->ending == PROGRAM_ENDED && !run->inputs->expected)
        find_missing_block(run);
}
