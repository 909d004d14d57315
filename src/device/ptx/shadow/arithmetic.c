/* Gives an operation's result its shadow, and counts what its line is to be told of. */
#include "device/ptx/shadow/shadow-private.h"

#include "device/ptx/instructions/real.h"

#include <math.h>

#define LEAST_GAIN 8 /* that counts as amplifying */

PTX_VECTORIZED void shadow_read_numbers(const PtxFrame *frame, const PtxOperand *operand,
                                        double *restrict numbers)
{
    const void *source = ptx_source(frame->registers, operand);
    if (operand->type == PTX_F32 && operand->lane_bytes == 4) {
        FOR_EACH_LANE (lane)
            numbers[lane] = ((const float *)source)[lane];
    } else if (operand->type == PTX_F64) {
        memcpy(numbers, source, sizeof(PtxRow));
    } else {
        guint64 bits[PTX_WARP_SIZE];
        ptx_read(frame->registers, operand, bits);
        FOR_EACH_LANE (lane)
            numbers[lane] = ptx_type_is(operand->type, PTX_FLOATS)
                                ? ptx_real_from_bits(operand->type, bits[lane])
                            : ptx_type_is(operand->type, PTX_SIGNED) ? (double)(gint64)bits[lane]
                                                                     : (double)bits[lane];
    }
}

#define LANES_WHERE(found, condition)                                                              \
    PtxLanes found = 0;                                                                            \
    FOR_EACH_LANE (lane)                                                                           \
    found |= ptx_lane_bits[lane] & -(PtxLanes)(condition)

/* A whole number is a choice that has been made, and so is exact. */
PTX_INLINE void read_errors(ShadowFlow *flow, guint i, const ShadowFrame *frame,
                            const PtxOperand *operand, const double *values, PtxLanes lanes)
{
    const PtxStrip *strip = shadow_of_operand(frame, operand);
    double *restrict scales = flow->scales[i], *restrict errors = flow->errors[i];
    PtxLanes live = strip && ptx_type_is(operand->type, PTX_FLOATS) ? strip->live & lanes : 0;
    flow->strips[i] = live ? strip : NULL;
    if (!live) {
        memset(errors, 0, sizeof(PtxRow));
        return;
    }
    LANES_WHERE(changed, strip->value[lane] != values[lane]);
    FOR_EACH_LANE (lane)
        scales[lane] = ptx_has_lane(live, lane);
    FOR_LANES_IN (lane, changed & live)
        scales[lane] = ptx_strip_scale(strip, lane, values[lane]);
    FOR_EACH_LANE (lane) {
        double error = scales[lane] * strip->error[lane];
        errors[lane] = scales[lane] != 0 ? error : 0;
    }
}

PTX_INLINE void add_up(const ShadowFlow *restrict flow, double *restrict errors)
{
    memcpy(errors, flow->rounding, sizeof(PtxRow));
    for (guint i = 0; i < flow->count; i++) {
        if (!flow->strips[i])
            continue;
        FOR_EACH_LANE (lane) {
            double carried = flow->slopes[i][lane] * flow->errors[i][lane];
            errors[lane] += flow->errors[i][lane] != 0 ? carried : 0;
        }
    }
}

/* Being clamped is no rounding, and the exact number is clamped too. */
static void follow_clamp(const ShadowStep *step, ShadowFlow *flow, double *errors)
{
    double most = step->instruction->form.modifiers & PTX_MOD_SAT ? 1 : INFINITY;
    FOR_LANES_IN (lane, step->lanes) {
        double result = step->result[lane], clamped = CLAMP(errors[lane], -result, most - result);
        if (clamped == errors[lane])
            continue;
        for (guint i = 0; i < flow->count; i++)
            flow->slopes[i][lane] *= clamped / errors[lane];
        flow->rounding[lane] *= clamped / errors[lane];
        errors[lane] = clamped;
    }
}

PTX_INLINE void carry_parts(const ShadowFlow *restrict flow, PtxStrip *to)
{
    for (guint i = 0; i < flow->count; i++) {
        const PtxStrip *from = flow->strips[i];
        if (!from)
            continue;
        PtxRow factors;
        FOR_EACH_LANE (lane) {
            double factor = flow->slopes[i][lane] * flow->scales[i][lane];
            factors[lane] = fabs(factor) < INFINITY ? factor : 0;
        }
        for (guint j = 0; j < from->count; j++) {
            double *restrict part = ptx_strip_part(to, from->accounts[j]);
            const double *restrict carried = from->parts[j];
            FOR_EACH_LANE (lane) {
                double added = factors[lane] * carried[lane];
                part[lane] += factors[lane] != 0 ? added : 0;
            }
        }
    }
}

/* A result takes over the gain of the source that gives it most of its error, less what this step
 * takes back; or else this step's own, if that is larger. */
PTX_INLINE void follow_gains(PtxShadow *shadow, const ShadowStep *restrict step,
                             const ShadowFlow *restrict flow, PtxStrip *restrict to)
{
    PtxRow largest, growths, gains;
    FOR_EACH_LANE (lane) {
        largest[lane] = fabs(flow->rounding[lane]);
        growths[lane] = gains[lane] = 0;
    }
    for (guint i = 0; i < flow->count; i++) {
        if (!flow->strips[i])
            continue;
        const double *restrict own = flow->strips[i]->gain;
        FOR_EACH_LANE (lane) {
            double slope = flow->slopes[i][lane], carried = fabs(slope * flow->errors[i][lane]);
            double growth = fabs(slope * step->sources[i][lane]), gain = own[lane];
            gboolean leads = carried > largest[lane];
            growths[lane] = leads ? growth : growths[lane];
            gains[lane] = leads ? gain : gains[lane];
            largest[lane] = leads ? carried : largest[lane];
        }
    }
    FOR_EACH_LANE (lane) {
        double size = fabs(step->result[lane]), error = fabs(to->error[lane]);
        double growth = growths[lane] / (size > error ? size : error);
        double kept = gains[lane] * (growth < 1 ? growth : 1);
        double packed = ptx_gain(kept, ptx_gain_account(gains[lane]));
        growths[lane] = growth;
        to->gain[lane] = kept >= LEAST_GAIN ? packed : 0;
    }
    LANES_WHERE(amplified, (growths[lane] >= LEAST_GAIN) & (growths[lane] > to->gain[lane]) &
                               (growths[lane] < INFINITY));
    FOR_LANES_IN (lane, amplified & to->live)
        to->gain[lane] = ptx_gain(growths[lane], shadow_open_account(shadow, step->line));
}

PTX_INLINE void count_terms(const ShadowStep *step, const ShadowFlow *flow)
{
    ShadowAction action = step->plan->action;
    gboolean is_fused = action == SHADOW_MULTIPLY_ADD;
    double sign = action == SHADOW_SUBTRACT ? -1 : 1;
    const double *result = step->result;
    PtxRow a, b;
    FOR_EACH_LANE (lane) {
        a[lane] = step->sources[0][lane] * (is_fused ? step->sources[1][lane] : 1);
        b[lane] = sign * step->sources[1 + is_fused][lane];
    }
    PtxLanes inexact = 0;
    for (guint i = 0; i < flow->count; i++)
        inexact |= flow->strips[i] ? flow->strips[i]->live : 0;
    LANES_WHERE(cancelled, PTX_CANCELLING_RATIO * fabs(result[lane]) < fabs(b[lane]));
    LANES_WHERE(absorbed, (a[lane] != 0) & (b[lane] != 0) & (fabs(result[lane]) < INFINITY) &
                              ((result[lane] == a[lane]) | (result[lane] == b[lane])));
    cancelled &= step->lanes & inexact;
    absorbed &= step->lanes;

    PtxLineFacts *facts = &step->line->about.facts;
    if (cancelled && facts->cancellations == 0) {
        facts->cancelled[0] = a[ptx_first_lane(cancelled)];
        facts->cancelled[1] = b[ptx_first_lane(cancelled)];
    }
    if (absorbed && facts->absorbed == 0) {
        guint lane = ptx_first_lane(absorbed);
        facts->absorbed_terms[0] = result[lane];
        facts->absorbed_terms[1] = result[lane] == a[lane] ? b[lane] : a[lane];
    }
    facts->cancellations += ptx_count_lanes(cancelled);
    facts->absorbed += ptx_count_lanes(absorbed);
}

/* Only a thread that does twice as badly replaces the one that is kept, so few do. */
PTX_INLINE void sample_if_worse(PtxShadow *shadow, const ShadowStep *step, const PtxStrip *result)
{
    double bar = 2 * step->line->worst_sampled;
    LANES_WHERE(worse, (fabs(result->error[lane]) > bar * fabs(step->result[lane])) &
                           (step->result[lane] != 0));
    if (!(worse &= result->live))
        return;
    guint lane = ptx_first_lane(worse);
    step->line->worst_sampled = fabs(result->error[lane] / step->result[lane]);
    shadow_sample_expression(shadow, lane);
}

void shadow_begin_step(PtxShadow *shadow, const PtxFrame *frame, const PtxInstruction *instruction,
                       PtxLanes lanes)
{
    ShadowStep *step = &shadow->steps[shadow->step_count++ % PTX_REMEMBERED_STEPS];
    step->instruction = instruction;
    step->plan = shadow_plan(shadow, frame, instruction);
    step->line = shadow_line(shadow, frame, instruction);
    step->frame = frame;
    step->lanes = lanes;
    for (guint i = 0; i < step->plan->source_count; i++)
        shadow_read_numbers(frame, &instruction->operands[1 + i], step->sources[i]);
    shadow->is_step_pending = TRUE;
}

PTX_VECTORIZED void shadow_finish_step(PtxShadow *shadow)
{
    ShadowStep *step = &shadow->steps[(shadow->step_count - 1) % PTX_REMEMBERED_STEPS];
    const PtxInstruction *instruction = step->instruction;
    ShadowFrame *frame = shadow_frame(shadow, step->frame);
    PtxLineFacts *facts = &step->line->about.facts;
    PtxStrip *result = &shadow->scratch;
    shadow->is_step_pending = FALSE;
    shadow_read_numbers(step->frame, instruction->operands, step->result);

    ShadowFlow flow;
    flow.count = step->plan->source_count;
    for (guint i = 0; i < flow.count; i++)
        read_errors(&flow, i, frame, &instruction->operands[1 + i], step->sources[i], step->lanes);
    if (flow.count == 1)
        memset(flow.errors[1], 0, sizeof(PtxRow));
    shadow_find_slopes(step, &flow);
    add_up(&flow, result->error);
    if (step->plan->action == SHADOW_WHOLE_PART) {
        LANES_WHERE(flipped, result->error[lane] != 0);
        facts->flips += ptx_count_lanes(flipped & step->lanes);
    } else if (instruction->form.modifiers & (PTX_MOD_SAT | PTX_MOD_RELU)) {
        follow_clamp(step, &flow, result->error);
    }
    facts->operations += ptx_count_lanes(step->lanes);
    if (step->plan->action <= SHADOW_MULTIPLY_ADD)
        count_terms(step, &flow);

    /* A whole number keeps its error in case it is a result. A float goes on to be computed with.
     */
    gboolean is_choice = step->plan->action == SHADOW_WHOLE_PART &&
                         ptx_type_is(instruction->operands[0].type, PTX_FLOATS);
    LANES_WHERE(inexact, (result->error[lane] != 0) & (fabs(result->error[lane]) < INFINITY));
    ptx_strip_empty(result);
    result->live = is_choice ? 0 : inexact & step->lanes;
    if (result->live) {
        memcpy(result->value, step->result, sizeof(PtxRow));
        carry_parts(&flow, result);
        LANES_WHERE(rounded, flow.rounding[lane] != 0);
        if (rounded & result->live) {
            double *part = ptx_strip_part(result, shadow_open_account(shadow, step->line));
            FOR_EACH_LANE (lane)
                part[lane] += flow.rounding[lane];
        }
        if (step->plan->action == SHADOW_WHOLE_PART)
            memset(result->gain, 0, sizeof(PtxRow));
        else
            follow_gains(shadow, step, &flow, result);
        if (step->plan->ends_line)
            sample_if_worse(shadow, step, result);
    }
    shadow_set_result(frame, instruction->operands, result, step->lanes);
}

PTX_INLINE guint find_outcome(double difference)
{
    return difference < 0 ? PTX_LESS : difference > 0 ? PTX_GREATER : PTX_EQUAL;
}

PTX_VECTORIZED void shadow_compare(PtxShadow *shadow, const PtxFrame *frame,
                                   const PtxInstruction *instruction, PtxLanes lanes)
{
    const PtxOperand *sources = instruction->operands + instruction->result_count;
    PtxRow values[2];
    ShadowFlow flow;
    for (guint i = 0; i < 2; i++) {
        shadow_read_numbers(frame, &sources[i], values[i]);
        read_errors(&flow, i, shadow_frame(shadow, frame), &sources[i], values[i], lanes);
    }
    PtxLineFacts *facts = &shadow_line(shadow, frame, instruction)->about.facts;
    facts->operations += ptx_count_lanes(lanes);
    LANES_WHERE(near, fabs(values[0][lane] - values[1][lane]) <=
                          fabs(flow.errors[0][lane] - flow.errors[1][lane]));
    guint holds = instruction->form.comparison;
    FOR_LANES_IN (lane, near & lanes) {
        double gap = values[0][lane] - values[1][lane];
        double exact_gap = gap + (flow.errors[0][lane] - flow.errors[1][lane]);
        facts->flips += !(holds & find_outcome(gap)) != !(holds & find_outcome(exact_gap));
    }
}
