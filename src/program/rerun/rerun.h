/* Runs a program again as an experiment: with the same input, always confined, and in a scratch
 * folder. Only a first run that was quick is followed by others. */
#pragma once

#include "program/run.h"

#define RERUN_MOST_SUSPECTS 3

typedef struct {
    ProgramInputs inputs;
    TemporaryFolder *scratch;
} Rerun;

/* The inputs for one more run, for the caller to change. FALSE if none is to be made. */
gboolean rerun_prepare(const ProgramRun *first, Rerun *rerun);
void rerun_clear(Rerun *rerun);

/* Whether the program's result changes with what that allocation holds when it is made. FALSE also
 * where that cannot be told. */
gboolean rerun_depends_on_unset(const ProgramRun *first, guint64 ordinal);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rerun, rerun_clear)
