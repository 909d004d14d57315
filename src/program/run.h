/* One run of a compiled program, and all the evidence that it left. Private to the lab. */
#pragma once

#include "base/text.h"
#include "device/compiler/host-lines.h"
#include "device/journal/reader.h"
#include "program/program.h"
#include "program/workplace.h"

struct ProgramRun {
    /* The caller's. */
    const ProgramInputs *inputs;
    const Compilation *compilation;
    const ProgramWatch *watch;
    Progress *progress;
    ProgramResult *result;

    /* For a rerun; program_run() sets them. */
    gint64 started_at; /* in seconds of the real time */
    off_t input_start; /* in Lockstep's own standard input; −1 if that cannot be read again */
    char *piped_input; /* what it was given from there instead, or NULL */

    Workplace *workplace;
    gboolean has_left_files; /* in a folder that was set aside */
    HostLines *lines;
    JournalReader *journal;
    GPtrArray *records;      /* of JournalRecord, in order */
    GHashTable *allocations; /* from a number to its KnownAllocation */
    ChildLimits limits;

    /* Once it has ended. */
    ChildOutcome outcome;
    JournalStatus status;
    JournalLaunch last_launch; /* from `status`, since one that never ended has no record */
};

/* Runs the program, and fills the result's output, status, events and buffers. `run` has only the
 * caller's members at first, and is to be cleared even on failure. */
gboolean program_run_perform(ProgramRun *run, GError **error);
void program_run_clear(ProgramRun *run);

/* Whether it may read standard input that cannot be gone back in. */
gboolean program_run_uses_up_input(const ProgramRun *run);

/* The first record of this kind, or NULL. */
const JournalRecord *program_run_find(const ProgramRun *run, JournalKind kind);

/* By its name in a finding, which may be NULL. NULL if it is none of the user's. */
static inline const TreeFile *program_run_find_file(const ProgramRun *run, const char *name)
{
    return name ? source_tree_find(run->compilation->tree, name) : NULL;
}

/* NULL if that launch is not listed. */
const JournalLaunch *program_run_find_launch(const ProgramRun *run, guint64 number);

/* Where a thread was, or failing that where its kernel was launched. */
SourceLine program_run_locate_thread(const ProgramRun *run, const JournalPlace *place,
                                     guint64 launch);

/* What ended the program for needing something that Lockstep lacks; or NULL. */
const JournalLack *program_run_find_fatal_lack(const ProgramRun *run);

static inline gboolean program_run_is_on_card(const ProgramRun *run)
{
    return run->result->device->kind == DEVICE_GPU;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgramRun, program_run_clear)
