#pragma once

#include "base/verdict.h"
#include "device/device.h"
#include "matrix/matmul-times.h"
#include "matrix/measures.h"
#include "matrix/probe.h"
#include "matrix/replay.h"

typedef enum {
    CAUSE_NONE, /* the sides agree */
    CAUSE_FMA,  /* these four are claimed only when a replay gave the kernel's bits */
    CAUSE_ORDER,
    CAUSE_ORDER_OR_FMA, /* the CPU's own order is not known */
    CAUSE_FLUSH_TO_ZERO,
    CAUSE_WITHIN_BOUND, /* rounding, of an order that no replay found */
    CAUSE_NARROWER_FORMAT,
    CAUSE_BEYOND_BOUND,
    CAUSE_FAILED_PROBE,
} Cause;

typedef struct {
    const Device *device;
    char *kernel; /* its name */
    Table *c;
    MatmulTimes times;
    const SumOrder *order; /* how it is known to add, or NULL; static */
    Replay replay;
    gboolean splits_inputs; /* into two halves, which hold nearly all of their bits */
    const char *remark;     /* about how it ran, or NULL; static */
} MatmulSide;

/* All that a run found. Nothing changes it once it is judged, so threads may share it. */
typedef struct {
    Product product;
    MatmulSide sides[SIDE_COUNT];

    Measures measures;
    Table *differences; /* each entry's, in steps */
    Probe integer_probe, precision_probe;
    Model kept; /* the arithmetic that explains the second side */
    Verdict verdict;
    Cause cause;
    char *sentence;
    GPtrArray *details; /* further sentences, the most telling first */
} MatmulReport;

MatmulReport *matmul_report_new(void);
/* Both pass over NULL. */
MatmulReport *matmul_report_ref(MatmulReport *report);
void matmul_report_unref(MatmulReport *report);

/* The name that JSON output uses. */
const char *matmul_cause_name(Cause cause);

/* "CPU", "GPU" or "Emulated GPU"; when both sides are the CPU, their kernels' names. */
const char *matmul_side_title(const MatmulReport *report, Side side);

/* The side that is nearer to the exact product, or SIDE_COUNT if neither is. */
Side matmul_closer_side(const MatmulReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MatmulReport, matmul_report_unref)
