/* The ways to add floats, each on the CPU and as kernels. */
#pragma once

#include "device/queue.h"
#include "precision/expression/exact.h"
#include "precision/sum-layout.h"

/* The CPU takes its numbers this many at a time; only the last batch may be shorter. */
#define SUM_BATCH (1U << 20)

typedef struct CpuSum CpuSum;
typedef struct GpuSum GpuSum;

typedef struct SumMethod {
    const char *name;  /* for JSON and --kernel */
    const char *title; /* untranslated, as is the next */
    const char *description;
    void (*add)(CpuSum *sum, const float *values, gsize count); /* NULL if only a GPU does this */
    double (*finish)(CpuSum *sum);
    gboolean (*launch)(const struct SumMethod *method, GpuSum *sum, double *result, GError **error);
    const KernelCode *kernel, *second_kernel;
    gboolean same_order; /* the two sides have to give the same bits */
} SumMethod;

typedef enum {
    SUM_SERIAL,
    SUM_PAIRWISE,
    SUM_TREE,
    SUM_ATOMIC,
    SUM_KAHAN,
    SUM_DOUBLE_SINGLE,
    SUM_DOUBLE,
    SUM_EXACT,
    SUM_METHOD_COUNT,
} SumMethodId;

extern const SumMethod sum_methods[SUM_METHOD_COUNT];

/* The number of blocks that keeps the device's memory busy. */
guint sum_blocks_for(const Device *device, gsize count);

/* One method's running total. The tree sum follows the order of a launch of `blocks`. */
CpuSum *cpu_sum_new(guint blocks);
void cpu_sum_free(CpuSum *sum);

/* After SUM_EXACT has added to `sum`. Sets `value`, whose fields are initialised. */
void cpu_sum_get_exact(const CpuSum *sum, ExactValue *value);

struct GpuSum {
    Queue *queue;
    Progress *progress;
    const float *values; /* on the device */
    guint count, blocks;
    gpointer work;  /* gpu_sum_work_bytes() of device memory */
    double seconds; /* of the last run's kernels */
};

gsize gpu_sum_work_bytes(gsize count, guint blocks);
gboolean gpu_sum_run(const SumMethod *method, GpuSum *sum, double *result, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CpuSum, cpu_sum_free)
