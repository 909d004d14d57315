/* Builds the programs in tests/runtime/programs against Lockstep's runtime, and runs them. */
#pragma once

#include "device/journal/linking.h"
#include "device/journal/reader.h"
#include "device/journal/settings.h"

#include <gio/gio.h>

typedef struct {
    const char *files[3]; /* without ".cu" */
    gboolean is_relocatable, is_unchecked;
    JournalRuntime runtime;

    /* Set by its first run. */
    char *executable;
    GStrv debug_ptx;
} Program;

typedef struct {
    const Program *program;
    GSubprocess *process;
    JournalReader *reader;
    /* Once it has ended. */
    int status; /* or minus the signal */
    char *output;
    GPtrArray *records;
    JournalStatus totals;
} Run;

/* NULL, with the test marked as skipped, where there is no nvcc. `settings` needs only what is
 * particular to the test. */
Run *run_start(Program *program, const Device *device, const char *argument,
               JournalSettings settings);
void run_finish(Run *run);

/* Both, with the usual settings. */
Run *run_whole(Program *program, const Device *device, const char *argument);
void run_free(Run *run);

guint run_count(const Run *run, JournalKind kind);

/* The record must be there. */
const JournalRecord *run_get(const Run *run, JournalKind kind, guint index);

/* Asserts that the line is the one whose comment has this mark. */
void assert_line(const char *file, guint line, const char *mark);
void assert_site(const Run *run, const JournalSite *site, const char *mark);

void harness_remove_files(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
