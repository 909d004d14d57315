/* The bound can prove a result wrong but never right: at k = 4096 it is loose enough to hide a
 * dropped term. So a difference counts as rounding only if a replay gives every one of its bits,
 * or the kernel is also exact on small integers and keeps the precision asked for. */
#include "matrix/judge.h"

#include "matrix/wording.h"

#include <glib/gi18n.h>

/* A narrower format is blamed for a result within the bound only if it did this much harm. */
#define TELLING_ERROR_RATIO 2

static void rule(MatmulReport *report, Verdict verdict, Cause cause)
{
    report->verdict = verdict;
    report->cause = cause;
}

static void replay_sides(MatmulReport *report)
{
    gsize worst = report->measures.worst_row * report->product.n + report->measures.worst_column;
    for (MatmulSide *side = report->sides; side < report->sides + SIDE_COUNT; side++)
        side->replay = replay_search(&report->product, side->c, side->order, worst);
}

static gboolean probe_kernel(MatmulReport *report, Rerun rerun, Progress *progress, GError **error)
{
    const Replay *replay = &report->sides[SIDE_GPU].replay;
    if (replay->entries < table_count(report->differences)) {
        progress_phase(progress, _("Trying the kernel on small integers…"), 0.8, 0.9);
        if (!probe_with_integers(&report->integer_probe, &report->product, rerun, progress, error))
            return FALSE;
    }
    if (replay->found)
        report->kept = replay->order.tf32 ? MODEL_TF32 : MODEL_ASKED;
    if (replay->found || report->integer_probe.outcome == PROBE_FAILED)
        return TRUE;
    progress_phase(progress, _("Measuring the kernel’s precision…"), 0.9, 1);
    return probe_precision(&report->precision_probe, &report->kept, &report->product, rerun,
                           progress, error);
}

static Cause rounding_cause(const MatmulReport *report)
{
    const Replay *cpu = &report->sides[SIDE_CPU].replay, *gpu = &report->sides[SIDE_GPU].replay;
    if (!gpu->found || gpu->order.tf32)
        return CAUSE_WITHIN_BOUND;
    if (gpu->order.flushes)
        return CAUSE_FLUSH_TO_ZERO;
    if (!cpu->found)
        return CAUSE_ORDER_OR_FMA;
    return sum_order_same_sequence(cpu->order, gpu->order) ? CAUSE_FMA : CAUSE_ORDER;
}

static void rule_on_difference(MatmulReport *report)
{
    const SideMeasures *cpu = &report->measures.sides[SIDE_CPU];
    const SideMeasures *gpu = &report->measures.sides[SIDE_GPU];
    gboolean beyond = gpu->beyond[MODEL_FLUSHING] > 0;
    gboolean narrower = report->kept > MODEL_FLUSHING;
    while (narrower && report->kept < MODEL_BF16 && gpu->beyond[report->kept] > 0)
        report->kept++;

    if (report->integer_probe.outcome == PROBE_FAILED ||
        report->precision_probe.outcome == PROBE_FAILED)
        rule(report, VERDICT_WRONG, beyond ? CAUSE_BEYOND_BOUND : CAUSE_FAILED_PROBE);
    else if (narrower ? gpu->beyond[report->kept] > 0 : beyond)
        rule(report, VERDICT_WRONG, CAUSE_BEYOND_BOUND);
    else if (narrower && (beyond || report->sides[SIDE_GPU].replay.order.tf32 ||
                          gpu->relative_error > TELLING_ERROR_RATIO * cpu->relative_error))
        rule(report, VERDICT_LOWER_PRECISION, CAUSE_NARROWER_FORMAT);
    else
        rule(report, VERDICT_ROUNDING, rounding_cause(report));
}

gboolean matmul_judge(MatmulReport *report, Rerun rerun, Progress *progress, GError **error)
{
    const Table *results[] = {report->sides[SIDE_CPU].c, report->sides[SIDE_GPU].c};
    progress_phase(progress, _("Comparing both with the exact product…"), 0.5, 0.8);
    report->differences = table_new(report->product.m, report->product.n, FLOAT_F32, error);
    if (!report->differences ||
        !measures_take(&report->measures, &report->product, results,
                       report->sides[SIDE_GPU].splits_inputs, report->differences, progress, error))
        return FALSE;
    replay_sides(report);

    if (report->measures.sides[SIDE_CPU].beyond[MODEL_FLUSHING] > 0) {
        rule(report, VERDICT_WRONG, CAUSE_BEYOND_BOUND);
    } else if (report->measures.differing == 0) {
        rule(report, VERDICT_IDENTICAL, CAUSE_NONE);
    } else {
        if (!probe_kernel(report, rerun, progress, error))
            return FALSE;
        rule_on_difference(report);
    }
    wording_write(report);
    return TRUE;
}
