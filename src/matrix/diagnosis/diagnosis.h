/* A run of a user's own matrix kernel, and what is wrong with it. */
#pragma once

#include "check/finding.h"
#include "matrix/diagnosis/coverage.h"
#include "matrix/diagnosis/user-kernel.h"
#include "matrix/matmul-run.h"

typedef enum { ORIGIN_LOCKSTEP, ORIGIN_HOST_CODE, ORIGIN_USER } LaunchOrigin;

typedef struct {
    Launch launch;
    LaunchOrigin block_origin, grid_origin, shared_origin;
    gboolean for_other_sizes; /* the host code's grid suits only its own matrices */
} LaunchGeometry;

/* How the lanes of a warp spread over memory in one line's loads or stores of one array. */
typedef struct {
    guint line;
    char *array;
    gboolean is_shared, is_write;
    gboolean is_efficient;   /* coalesced, or free of bank conflicts */
    double cost, least_cost; /* for each request: sectors, or passes over the banks */
    char *text;
} AccessPattern;

typedef struct {
    guint tried, failed;
    MatmulShape smallest_failure;
    const char *condition; /* for JSON: "square", "multiples" and so on, or NULL */
    char *sentence;
} CheckOutcome;

/* Nothing changes it once it is made, so threads may share it. */
typedef struct {
    MatmulResult *result; /* NULL if the kernel never reached its end */
    GError *fault;        /* a DEVICE_FAULT: what stopped it, or NULL */
    Verdict verdict;      /* VERDICT_WRONG for a faulty kernel, even if its C is right */
    char *sentence;
    GPtrArray *findings; /* Finding: faults first, the most telling at the top */
    GPtrArray *notes;    /* sentences on how it was run */

    char *function, **functions;
    char *arguments;
    LaunchGeometry geometry;
    char *launch_sentence;
    char *launch_text; /* the program's <<<…>>> line, or NULL */
    guint launch_line;

    Coverage *coverage;  /* or NULL */
    GPtrArray *patterns; /* AccessPattern, by line */
    MatmulShape patterns_shape;
    CheckOutcome *check; /* or NULL */
    char *output;        /* what it printed */
    char *standalone;    /* the kernel and its launch as a .cu program */
} Diagnosis;

/* Worker threads only. `request->kernel` is not used. A kernel that faults or is stopped still has
 * a diagnosis; one that cannot be read, compiled or bound is an error. */
Diagnosis *diagnosis_run(const MatmulRequest *request, const UserKernel *kernel, Progress *progress,
                         GError **error);

Diagnosis *diagnosis_ref(Diagnosis *diagnosis);
void diagnosis_unref(Diagnosis *diagnosis);

/* What the check of other shapes found. NULL if none ran, or a finding already says it. */
const char *diagnosis_check_remark(const Diagnosis *diagnosis);

/* Whether a trace ran to its end, and neither it nor the result showed anything amiss. */
gboolean diagnosis_found_no_fault(const Diagnosis *diagnosis);

/* A copy of `fault` that also says where, if the trace could tell. */
GError *diagnosis_locate_fault(const Diagnosis *diagnosis);

/* The program's own launch with its line, or NULL if it has none. */
char *diagnosis_host_code(const Diagnosis *diagnosis);

/* A sentence of warning if the card drives a display and this product may outlast its patience. */
char *diagnosis_watchdog_warning(const Device *device, MatmulShape shape);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_unref)
