/* Turns the journal's allocations, copies, launches and snapshots into what a result lists. */
#pragma once

#include "program/run.h"

typedef struct {
    const JournalAllocation *record;
    SourceLine where;
    char *name;  /* the user's name for it, or NULL */
    char *label; /* that, or words for it: "the memory from line 12" */
    SourceLine freed_at;
    GBytes *latest; /* its last snapshot, or NULL */
} KnownAllocation;

GHashTable *known_allocations_new(void);

/* NULL for 0, and for one that is not listed. */
KnownAllocation *known_allocation(const ProgramRun *run, guint64 number);

/* Tell of all new records first, so that their lines are looked up together. */
void events_expect(const ProgramRun *run, const JournalRecord *record);
void events_add(ProgramRun *run, const JournalRecord *record);

/* "256", "16×16". */
char *dim3_format_size(Dim3 size);

/* "4 blocks of 256 threads". */
char *launch_describe(Dim3 grid, Dim3 block);
