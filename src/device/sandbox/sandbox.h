/* Runs a user's kernel in a child process, so that whatever it does, this one goes on.
 * The child is this same program started again. It shields the app from accidents, not from
 * malice: it has the user's rights. */
#pragma once

#include "device/sandbox/build.h"
#include "device/sandbox/trace.h"

#define SANDBOX_MAX_BUFFERS 8

/* Call this first in main(). It returns unless this process is such a child. */
void sandbox_enter(char **argv);

typedef struct {
    const char *name;
    ScalarType type;
    gsize count;
    gpointer data;
    gboolean is_output;        /* it is copied back, and its accesses are checked for races */
    gboolean has_zero_margins; /* a stray read gets zero, as it mostly does on a card, not NaN */
    TraceWriters *writers;     /* if not NULL, a traced run fills in one for each element */
} SandboxBuffer;

typedef struct {
    Launch launch;
    SandboxBuffer buffers[SANDBOX_MAX_BUFFERS];
    guint buffer_count;
    /* For each parameter its value, or for a pointer its buffer's index; NaN passes NULL. */
    const double *values;
    double seconds; /* the deadline */
    /* A traced run that would make more accesses runs only the blocks at the grid's corners and
     * edges, and gives up if even those are too long. */
    guint64 access_budget;
    gboolean first_block_only;
} SandboxRun;

typedef enum {
    STOP_NONE,
    STOP_GAVE_UP, /* only a traced run does this */
    STOP_DEADLINE,
    STOP_ILLEGAL_ADDRESS,
    STOP_MISALIGNED,
    STOP_ASSERT,
    STOP_DIVISION,
    STOP_CRASH,
    STOP_CUDA_ERROR,
} SandboxStop;

typedef struct {
    SandboxStop stop;
    GError *fault;    /* a DEVICE_FAULT unless the stop is STOP_NONE or STOP_GAVE_UP */
    TracePlace place; /* where the emulator stopped */
    char *output;     /* what the kernel printed, up to 64 KiB */
    double copy_in_seconds, kernel_seconds, copy_out_seconds;
    /* A write found in the margin of a buffer: its index, which may be negative. */
    gboolean overran[SANDBOX_MAX_BUFFERS];
    gint64 overrun_index[SANDBOX_MAX_BUFFERS];
    KernelTrace trace; /* of a traced build */
} SandboxResult;

void sandbox_result_free(SandboxResult *result);

/* One worker thread's child for one build. It starts with the first run, and again after each
 * fault. It borrows `program` and `build`, and must be freed on the thread that made it. */
typedef struct Sandbox Sandbox;

Sandbox *sandbox_new(const KernelProgram *program, const KernelBuild *build);
void sandbox_free(Sandbox *sandbox);

/* A kernel that faults still gives a result. NULL means cancelled, or that no child could run. */
SandboxResult *sandbox_run(Sandbox *sandbox, const SandboxRun *run, Progress *progress,
                           GError **error);

/* Fills in the source lines of a traced run's result. It takes some milliseconds. */
void sandbox_find_lines(const Sandbox *sandbox, SandboxResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SandboxResult, sandbox_result_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)
