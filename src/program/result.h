/* What a run of a user's program showed. Nothing in it changes, so any thread may read it. */
#pragma once

#include "check/finding.h"
#include "device/compiler/source.h"
#include "device/journal/record.h"
#include "program/rounding/rounding.h"
#include "program/traffic/traffic.h"
#include "report/report.h"
#include "report/tone.h"

typedef enum { PROGRAM_LAUNCH, PROGRAM_COPY, PROGRAM_FILL } ProgramEventKind;

/* A launch, a copy or a cudaMemset. */
typedef struct {
    ProgramEventKind kind;
    char *name;    /* the kernel's, or the call's */
    char *summary; /* for people: "4 blocks of 256 threads", "1.0 kB from the host to d_a" */
    char *file;    /* NULL, with line 0, if no line of the user's led to it */
    guint line;
    double seconds;
    guint64 bytes; /* copied or filled; of a launch, its dynamic shared memory */

    /* Of a launch. */
    guint64 number; /* from 1 */
    Dim3 grid, block;
    guint64 blocks, blocks_checked;
    gboolean has_failed;
} ProgramEvent;

ProgramEvent *program_event_copy(const ProgramEvent *event);
void program_event_free(ProgramEvent *event);

/* A buffer that a launch was given, as the launch left it. */
typedef struct {
    guint64 launch;     /* ProgramEvent.number */
    guint64 allocation; /* the same for one buffer after every launch */
    char *name;         /* "d_a", or failing that where it was allocated */
    JournalElement element;
    GBytes *bytes;            /* its start: at most JOURNAL_SNAPSHOT_BYTES */
    guint64 whole_bytes;      /* the buffer's own size */
    guint64 pitch, row_bytes; /* 0 unless it was allocated with rows */
    gboolean is_unchanged;    /* since the last launch that was given it */
} ProgramBuffer;

/* How many elements `bytes` holds, and one of them. Unknown elements are unsigned bytes. */
gsize program_buffer_count(const ProgramBuffer *buffer);
double program_buffer_at(const ProgramBuffer *buffer, gsize index);

/* A change that took a fault away when it was tried on a copy. */
typedef struct {
    const Finding *finding; /* one of the result's, whose likely fix tells of it */
    char *file, *text;      /* the whole file, changed */
    guint line;             /* of the first change, in that text */
    Verdict verdict;        /* of the copy */
} ProgramFix;

typedef enum {
    PROGRAM_ENDED,        /* by itself, well or badly */
    PROGRAM_NOT_COMPILED, /* `messages` says why */
    PROGRAM_UNSUPPORTED,  /* it needs what Lockstep lacks; `messages` says what */
    PROGRAM_STOPPED,      /* by a limit of time, memory or output */
    PROGRAM_CARD_FAILED,  /* through no fault of the program's */
} ProgramEnding;

/* It owns its members. No list is NULL. */
typedef struct {
    ProgramEnding ending;
    const Device *device;
    gboolean has_verdict; /* FALSE if it could not be run to the point of having one */
    Verdict verdict;
    char *sentence;   /* the whole result in a line */
    GPtrArray *notes; /* sentences: what was checked and what not, on what, and how confined */
    Report *report;

    GPtrArray *findings; /* of Finding, faults first */
    ProgramFix *fix;     /* or NULL */
    gboolean was_too_slow_to_fix;
    /* One of the findings, or NULL: a hint in a program that shows nothing wrong. It is kept only
     * if its fix takes it away, or a study finds a wrong result. */
    const Finding *suspicion;
    gboolean prints_pairs; /* of numbers from both sides; known only if it did not fail */
    GPtrArray *messages;   /* of SourceMessage: errors, warnings, and what was mended */
    GPtrArray *sources;    /* of SourceFile: the user's files and headers, as they were read */

    /* Of ProgramEvent, in order: the first JOURNAL_LISTED of each kind, and a few more. */
    GPtrArray *events;
    guint64 launch_count, copy_count; /* of all, listed or not */
    GPtrArray *buffers;               /* of ProgramBuffer, in the order of launches */
    Traffic *traffic;                 /* NULL if it never ran */
    Rounding *rounding;               /* NULL unless that was studied */

    GString *output, *errors; /* its stdout and stderr, which need not be UTF-8 */
    gboolean has_status;      /* it exited, and was not ended by a signal or a limit */
    int status;
    double compile_seconds, run_seconds;

    GPtrArray *ptx; /* the optimised PTX of each .cu file: see program_result_find_ptx() */
} ProgramResult;

ProgramResult *program_result_new(const Device *device);
void program_result_free(ProgramResult *result);

/* Whether the program's own check, or --expect, says that its result is wrong. */
gboolean program_has_failed(const ProgramResult *result);

Tone program_result_get_tone(const ProgramResult *result);

/* The instructions that this line of one of `sources` became, under the name of each kernel or
 * function that has any. NULL if there are none. */
char *program_result_find_ptx(const ProgramResult *result, const char *file, guint line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramEvent, program_event_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramResult, program_result_free)
