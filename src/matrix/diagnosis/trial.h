/* Private to this folder: runs of the kernel on given operands. */
#pragma once

#include "matrix/diagnosis/subject.h"

typedef struct {
    const Table *a, *b;
    Launch launch;
    gboolean zeroed;       /* C starts as zeros, not as poison */
    gboolean with_writers; /* traced runs only */
    gboolean first_block_only;
    gboolean is_watched; /* a trace finds stray reads, so they need not spoil C */
} TrialSetup;

/* One run. */
typedef struct {
    MatmulShape shape;
    Launch launch;
    SandboxResult *result;
    Table *c;              /* an entry that kept its poison is NaN */
    guint8 *untouched;     /* for each entry, whether it still has its first bits */
    TraceWriters *writers; /* or NULL */
} Trial;

/* A launch that the device refuses gives a result with that fault. */
Trial *trial_run(KernelSubject *subject, TrialRunner *runner, const TrialSetup *setup,
                 GError **error);
void trial_free(Trial *trial);

/* A traced run where that is possible, and a real one where the trace is not the whole story. */
typedef struct {
    LaunchGeometry geometry;
    Trial *traced, *real; /* either may be NULL, not both */
    const Trial *shown;   /* the one whose C and fault count */
    guint64 unwritten;    /* entries for which shown->untouched is set */
} Examination;

typedef enum {
    EXAMINE_ON_DEVICE, /* a card always gets its run */
    EXAMINE_ANYWHERE,  /* a whole trace is enough */
    EXAMINE_TRACE_ONLY,
} ExamineMode;

Examination *examine(KernelSubject *subject, const Table *a, const Table *b,
                     LaunchGeometry geometry, ExamineMode mode, GError **error);
void examination_free(Examination *examination);

/* Whole numbers from 1 to 3, whose every sum is exact and none zero. */
typedef struct {
    Table *a, *b;
} IntegerOperands;

gboolean integers_init(IntegerOperands *integers, MatmulShape shape, GError **error);
void integers_clear(IntegerOperands *integers);

/* The sum of an entry's first `terms` products. */
double partial_product(const Table *a, const Table *b, gsize row, gsize column, gsize terms);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Examination, examination_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IntegerOperands, integers_clear)
