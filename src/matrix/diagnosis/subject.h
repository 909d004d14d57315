/* Private to this folder: a kernel under examination, compiled and ready to be tried on any shape.
 * It belongs to one worker thread. */
#pragma once

#include "base/table/table.h"
#include "device/sandbox/sandbox.h"
#include "matrix/diagnosis/diagnosis.h"

/* About a third of a second of tracing. */
#define ACCESS_BUDGET 20000000
/* What every card gives a block without being asked. */
#define USUAL_SHARED_BYTES ((gsize)48 * 1024)

typedef struct {
    KernelBuild *build;
    Sandbox *sandbox;
} TrialRunner;

/* Some kernels have no way to cover C but by the size of their block. */
typedef enum { SPAN_FIXED, SPAN_ALL_OF_C, SPAN_ROW, SPAN_COLUMN } BlockSpan;

typedef struct {
    const UserKernel *kernel;
    const Device *device;
    Progress *progress;
    KernelProgram *program;
    KernelBinding binding;
    MatmulShape shape; /* the user's */

    TrialRunner traced, real; /* `traced` is empty if the emulator cannot compile the kernel */
    char *untraced_reason;

    Dim3 block; /* where neither the user nor the host code gives one */
    Tiling tiling;
    BlockSpan span;
    gboolean is_understood; /* the survey saw it come out right */
    gboolean needs_zeroed_c;
} KernelSubject;

/* `custom` is a KernelSource's. */
gboolean subject_read(KernelSubject *subject, FloatFormat type, guint custom, GError **error);
gboolean subject_compile(KernelSubject *subject, GError **error);
void subject_clear(KernelSubject *subject);

/* The kernel on the chosen device, untraced, with its constants set for this shape. */
TrialRunner *subject_real_runner(KernelSubject *subject, MatmulShape shape, GError **error);

/* Whether it can be told any shape but the user's, and whether that has to be square. */
gboolean subject_takes_other_shapes(const KernelSubject *subject);
gboolean subject_is_square(const KernelSubject *subject);

/* The least K that is a whole number of each of its small tiles. */
guint subject_depth_unit(const KernelSubject *subject);

/* Lockstep's own launch, with no shared memory. */
Launch subject_cover(const KernelSubject *subject, MatmulShape shape);

/* What the user sets wins, then the <<<…>>> line, then a launch that covers C. A grid that does not
 * follow the shape, such as the user's, counts only `with_fixed_grid`. */
LaunchGeometry subject_geometry(const KernelSubject *subject, MatmulShape shape,
                                gboolean with_fixed_grid);

/* Finds by experiment what the names and the host code leave open: which size is which, the
 * block, and how blocks share out C. */
gboolean subject_survey(KernelSubject *subject, GError **error);

static inline guint64 least_common_multiple(guint64 first, guint64 second)
{
    guint64 multiple = first;
    while (multiple % second != 0)
        multiple += first;
    return multiple;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelSubject, subject_clear)
