#include "matrix/matmul-report.h"

MatmulReport *matmul_report_new(void)
{
    MatmulReport *report = g_atomic_rc_box_new0(MatmulReport);
    report->details = g_ptr_array_new_with_free_func(g_free);
    return report;
}

MatmulReport *matmul_report_ref(MatmulReport *report)
{
    return report ? g_atomic_rc_box_acquire(report) : NULL;
}

static void clear(gpointer data)
{
    MatmulReport *report = data;
    product_clear(&report->product);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_free(report->sides[side].kernel);
        table_unref(report->sides[side].c);
    }
    table_unref(report->differences);
    g_free(report->sentence);
    g_ptr_array_unref(report->details);
}

void matmul_report_unref(MatmulReport *report)
{
    if (report)
        g_atomic_rc_box_release_full(report, clear);
}

const char *matmul_cause_name(Cause cause)
{
    static const char *const names[] = {
        [CAUSE_NONE] = "none",
        [CAUSE_FMA] = "fma",
        [CAUSE_ORDER] = "order",
        [CAUSE_ORDER_OR_FMA] = "order-or-fma",
        [CAUSE_FLUSH_TO_ZERO] = "flush-to-zero",
        [CAUSE_WITHIN_BOUND] = "within-bound",
        [CAUSE_NARROWER_FORMAT] = "narrower-format",
        [CAUSE_BEYOND_BOUND] = "beyond-bound",
        [CAUSE_FAILED_PROBE] = "failed-probe",
    };
    return names[cause];
}

const char *matmul_side_title(const MatmulReport *report, Side side)
{
    if (report->sides[SIDE_GPU].device->kind == DEVICE_CPU)
        return report->sides[side].kernel;
    return device_side_name(report->sides[side].device);
}

Side matmul_closer_side(const MatmulReport *report)
{
    const SideMeasures *cpu = &report->measures.sides[SIDE_CPU];
    const SideMeasures *gpu = &report->measures.sides[SIDE_GPU];
    /* The norms leave out entries that overflowed, so those count first. */
    if (cpu->overflowed != gpu->overflowed)
        return cpu->overflowed < gpu->overflowed ? SIDE_CPU : SIDE_GPU;
    if (cpu->relative_error != gpu->relative_error)
        return cpu->relative_error < gpu->relative_error ? SIDE_CPU : SIDE_GPU;
    return cpu->closer == gpu->closer  ? SIDE_COUNT
           : cpu->closer > gpu->closer ? SIDE_CPU
                                       : SIDE_GPU;
}
