/* Turns a run's evidence into findings, in a beginner's words. There is a file for each family. */
#pragma once

#include "program/events.h"

/* Fills the result's findings, the earliest cause first, and sets its ending. */
void program_gather_findings(const ProgramRun *run);

/* The rest is for the families. Each takes the finding that it is given. */

/* Puts the finding at `where`, and adds it to the result. */
void finding_file(const ProgramRun *run, Finding finding, SourceLine where);

/* The same for what a thread did: it is put at the thread's line, and mentions the launch. */
void finding_file_for_thread(const ProgramRun *run, Finding finding, const JournalPlace *place,
                             guint64 launch);

/* Mentions where it was allocated and freed, if that is known. `allocation` may be NULL. */
void finding_add_allocation(Finding *finding, const KnownAllocation *allocation);

/* "thread 3 of block (1, 2)". */
char *thread_describe(const JournalPlace *place);

/* Mentions where that launch is made, and its shape. */
void finding_add_launch(const ProgramRun *run, Finding *finding, guint64 launch);

/* What happens wholly within a library's own kernel is not the user's to mend. */
gboolean place_is_users(const ProgramRun *run, const JournalPlace *place);

/* The user's name for the array, or NULL; and that, or words for it. */
const char *access_name_array(const ProgramRun *run, const JournalAccess *access);
const char *access_label_array(const ProgramRun *run, const JournalAccess *access);

static inline gboolean access_is_overrun(const JournalAccess *access)
{
    return access->has_array && !access->is_freed && !access->is_host_memory;
}

/* What an access within an array touched, as the user would write it: "part[64]". */
char *access_name_element(const ProgramRun *run, const JournalAccess *access);
void finding_set_array(const ProgramRun *run, Finding *finding, const JournalAccess *access);

/* Whether it is a race on the same array, in this launch or with 0 in any. */
gboolean hazard_is_race_on(const JournalHazard *hazard, guint64 launch,
                           const JournalAccess *access);

/* "d_out[992]", or "number 992". */
char *usage_name_first(const ProgramRun *run, const JournalUsage *usage);

/* A stray whose `count` is 0 stopped its kernel. */
void find_in_access(const ProgramRun *run, const JournalStray *stray);
void find_overrun(const ProgramRun *run, const JournalStray *stray);
void find_in_fixed_index(const ProgramRun *run, const JournalHazard *hazard);
void find_in_race(const ProgramRun *run, const JournalHazard *race);
void find_in_unset_value(const ProgramRun *run, const JournalHazard *unset);
void find_in_broken_rule(const ProgramRun *run, const JournalHazard *hazard);
void find_in_stop(const ProgramRun *run, const JournalStop *stop);
void find_in_failure(const ProgramRun *run, const JournalFailure *failure);
void find_in_difference(const ProgramRun *run, const JournalDifference *difference);
void find_in_ending(const ProgramRun *run);
void find_in_output(const ProgramRun *run);

/* These depend on whether the program failed, and on there being no fault to explain them. */
void find_not_finite(const ProgramRun *run);
void find_unwritten_results(const ProgramRun *run);
void find_hints(const ProgramRun *run);
