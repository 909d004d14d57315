/* The error of a one-variable expression over a range, on both sides. */
#pragma once

#include "base/float-format.h"
#include "precision/expression/eval.h"

#define SWEEP_BINS 400

typedef struct {
    const Expression *expression; /* borrowed; it has an argument */
    EvalFocus focus;
    double from, to;     /* infinities stand for the ends of the format */
    gboolean exhaustive; /* try every argument, however long that takes */
} SweepRequest;

/* The range is cut into bins of equal width on this kind of axis. */
typedef struct {
    FloatFormat format; /* of the argument */
    double from, to;
    gboolean is_logarithmic;
    double linear_within;         /* not 0 if a logarithmic axis reaches or crosses zero */
    gint64 edges[SWEEP_BINS + 1]; /* ordinals: bin i is from edges[i] up to before edges[i + 1] */
} SweepRange;

typedef struct {
    double x;
    double error; /* in ULP, from MPFR; NaN if no argument had a true value to compare with */
} SweepPoint;

typedef struct {
    const char *missing;
    guint64 tried;
    gboolean is_exhaustive;
    guint64 unsettled; /* tried, but judged only by sampling, or not at all */
    double seconds;    /* of the search */
    SweepPoint bins[SWEEP_BINS], worst;
    NumberReading worst_reading;
    char *worst_exact;
    /* Results that are infinite or NaN where the true value would fit. */
    guint64 lost_count;
    double lost[SWEEP_BINS]; /* one such argument in each bin, or NaN */
    char *summary;
} SweepSide;

typedef struct {
    const Device *device;
    EvalFocus focus;
    char *variable;
    SweepRange range;
    guint64 count;               /* of the arguments in the range */
    guint compared, differing;   /* arguments that both sides ran */
    SweepSide sides[2];          /* CPU, GPU */
    char *sentence, *comparison; /* the second may be NULL */
} SweepResult;

/* Reads an end of a range: a constant expression, or nothing for `otherwise`. */
gboolean sweep_parse_end(const char *text, double otherwise, double *end, GError **error);

/* Worker thread. */
SweepResult *sweep_run(const SweepRequest *request, const Device *device, Progress *progress,
                       GError **error);
void sweep_result_free(SweepResult *result);

/* An argument as text that reads back exactly, in any type. */
char *sweep_exact_argument(double x);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepResult, sweep_result_free)
