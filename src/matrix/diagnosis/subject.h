/* Private to this folder: a kernel under examination, compiled and ready to be tried on any shape.
 * It belongs to one worker thread. */
#pragma once

#include "base/table/table.h"
#include "check/harness/job.h"
#include "matrix/diagnosis/diagnosis.h"

/* What every card gives a block without being asked. */
#define USUAL_SHARED_BYTES ((gsize)48 * 1024)

/* Some kernels have no way to cover C but by the size of their block. */
typedef enum { SPAN_FIXED, SPAN_ALL_OF_C, SPAN_ROW, SPAN_COLUMN } BlockSpan;

/* A run of host code that chooses its own sizes: `main`, or a function that takes none. */
typedef struct {
    HarnessResult *result;
    const char *name;
    gboolean was_fed; /* its sizes may come from what Lockstep typed for it */
} OwnRun;

/* The file's function that launches the kernel for any sizes. */
typedef struct {
    const Routine *routine; /* NULL if there is none that Lockstep can call */
    KernelBinding binding;
    gboolean is_managed;
    /* It is called in the kernel's place. Otherwise it is only asked for its launch. */
    gboolean is_trusted;
    /* For each of the kernel's parameters, the function's that it is passed from; or -1. */
    int sources[ROUTINE_MOST_PARAMETERS];
    gboolean has_arrays; /* the kernel was given real ones, and no other product was launched */
} Launcher;

/* What the kernel needs of C's first values. */
typedef enum { C_IS_IGNORED, C_MUST_BE_FINITE, C_MUST_BE_ZERO } NeedOfC;

typedef struct {
    const UserKernel *kernel;
    const Device *device;
    Progress *progress;
    MatmulShape shape; /* the user's */

    const Harness *file; /* as it is written */
    const Routine *original;
    Harness *resized;       /* if its sizes are constants */
    const Routine *routine; /* the one that Lockstep launches */
    KernelBinding binding;
    char *unchecked_reason; /* why only a card can run it; or NULL */

    const OwnRun *main_run; /* or NULL */
    OwnRun function_run;
    Launcher launcher;
    Dim3 host_block;       /* that the host code was seen to use; or zeros */
    gboolean host_pads;    /* it allocates more than the matrices take */
    GPtrArray *host_notes; /* sentences on host code that could not be used */

    Dim3 block; /* where neither the user nor the host code gives one */
    Tiling tiling;
    BlockSpan span;
    gboolean is_understood;   /* the survey saw it come out right */
    gboolean is_launchable;   /* it saw a block that suits the kernel, and a grid that covers C */
    gboolean strides;         /* a single block does more than its share of a larger grid */
    gboolean is_endless;      /* even one block was given up */
    gboolean has_loose_guard; /* its test at the edge lets just one more row or column through */
    NeedOfC need_of_c;
    SourceLine reads_c_at;
} KernelSubject;

/* Binds it, looks at its host code, and compiles it again if its sizes are constants. */
gboolean subject_prepare(KernelSubject *subject, GError **error);
void subject_clear(KernelSubject *subject);

static inline const Harness *subject_get_harness(const KernelSubject *subject)
{
    return subject->resized ? subject->resized : subject->file;
}

/* Whether it can be told any shape but the user's, and whether that has to be square. */
gboolean subject_takes_other_shapes(const KernelSubject *subject);
gboolean subject_is_square(const KernelSubject *subject);

/* The least K that is a whole number of each of its small tiles. */
guint subject_depth_unit(const KernelSubject *subject);

/* The survey's tiling; or, for a kernel whose blocks take a share of their own size, this block's.
 */
Tiling subject_tiling_for(const KernelSubject *subject, Dim3 block);

/* Lockstep's own launch, with all the dynamic shared memory that a block can have. */
Launch subject_cover(const KernelSubject *subject, MatmulShape shape);

/* The same with a block that divides C. FALSE if the kernel's own tile fixes its block. */
gboolean subject_cover_exactly(const KernelSubject *subject, MatmulShape shape, Launch *launch);

/* What the user sets wins, then `host`, which may be NULL, then a launch that covers C. The user's
 * grid counts only for the user's shape. */
LaunchGeometry subject_geometry(const KernelSubject *subject, MatmulShape shape,
                                const SeenLaunch *host);

/* Whether the user has set any part of the launch, or the arguments. */
gboolean subject_is_overridden(const KernelSubject *subject);

/* Finds by experiment what the names and the host code leave open: which size is which, the
 * block, and how blocks share out C. */
gboolean subject_survey(KernelSubject *subject, GError **error);

/* After the survey: sets `has_loose_guard`. */
gboolean subject_test_guard(KernelSubject *subject, GError **error);

/* After the survey: fails unless the kernel is meant as a product, and can be launched as one. */
gboolean subject_admit(KernelSubject *subject, GError **error);

static inline guint64 least_common_multiple(guint64 first, guint64 second)
{
    guint64 multiple = first;
    while (multiple % second != 0)
        multiple += first;
    return multiple;
}

static inline gboolean shape_equal(MatmulShape first, MatmulShape second)
{
    return first.m == second.m && first.n == second.n && first.k == second.k;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelSubject, subject_clear)
