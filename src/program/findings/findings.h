/* The findings that take a whole program: how it ended, what it printed, and what it left undone.
 * There is a file for each family. */
#pragma once

#include "check/evidence/findings.h"
#include "program/run.h"

/* Fills the result's findings, the earliest cause first, and sets its ending. */
void program_gather_findings(const ProgramRun *run);

/* Whether it is of a kind that shows what a run did, where no rule was broken. */
static inline gboolean finding_is_hint(const Finding *finding)
{
    return finding->kind >= FINDING_NEVER_WRITTEN && finding->kind <= FINDING_SAME_INPUT;
}

/* The first thing that the run shows, where no rule was broken; or NULL. */
const Finding *findings_first_hint(const GPtrArray *findings);

/* For one number from each side, which differ. NULL if their values suggest nothing. */
const char *advise_on_answer(const Evidence *evidence, double cpu, double gpu);

/* The rest is for the families. */

/* "d_out[992]", or "number 992". */
char *usage_name_first(const ProgramRun *run, const JournalUsage *usage);

void find_in_failure(const ProgramRun *run, const JournalFailure *failure);
void find_in_difference(const ProgramRun *run, const JournalDifference *difference);
void find_in_ending(const ProgramRun *run);
void find_in_output(const ProgramRun *run);

/* These depend on whether the program failed, and on there being no fault to explain them. */
void find_not_finite(const ProgramRun *run);
void find_unwritten_results(const ProgramRun *run);
void find_hints(const ProgramRun *run);
/* For a program that shows nothing wrong: sets the result's `suspicion`. */
void find_missing_block(const ProgramRun *run);
/* Returns whether it found any. */
gboolean find_differing_sides(const ProgramRun *run);
