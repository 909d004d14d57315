/* The error of an operation's result: its own rounding, plus each source's error times a slope.
 *
 * A slope is that of the chord from the rounded sources to the exact ones, and not of the tangent.
 * So nothing is neglected however large errors become, and each line's parts still add up. */
#include "device/ptx/shadow/shadow-private.h"

#include <math.h>

static double round_to_whole(PtxRounding rounding, double value)
{
    return rounding == PTX_TO_ZERO ? trunc(value)
           : rounding == PTX_DOWN  ? floor(value)
           : rounding == PTX_UP    ? ceil(value)
                                   : nearbyint(value);
}

/* The error may be too small to change the double that it is added to. */
static double find_jump(PtxRounding rounding, double value, double error)
{
    double exact = value + error;
    if (exact == value && error != 0 && fabs(value) < 0x1p51)
        exact = nextafter(value, copysign(INFINITY, error));
    return round_to_whole(rounding, exact) - round_to_whole(rounding, value);
}

/* The functions that are too rare, or too slow anyway, to be worth vectors. */
static void follow_in_lane(const ShadowStep *step, ShadowFlow *flow, guint lane)
{
    double a = step->sources[0][lane], b = step->sources[1][lane], result = step->result[lane];
    double error = flow->errors[0][lane], exact = a + error, rounding = 0, change = 0;
    switch (step->plan->action) {
    case SHADOW_SINE:
        rounding = sin(a) - result;
        change = error != 0 ? 2 * cos(a + error / 2) * sin(error / 2) : 0;
        break;
    case SHADOW_COSINE:
        rounding = cos(a) - result;
        change = error != 0 ? -2 * sin(a + error / 2) * sin(error / 2) : 0;
        break;
    case SHADOW_LOGARITHM:
        rounding = log2(a) - result;
        change = error != 0 ? log1p(error / a) / G_LN2 : 0;
        break;
    case SHADOW_POWER_OF_TWO:
        rounding = exp2(a) - result;
        change = error != 0 ? (result + rounding) * expm1(error * G_LN2) : 0;
        break;
    case SHADOW_TANH:
        rounding = tanh(a) - result;
        change = error != 0 ? tanh(error) * (1 - tanh(a) * tanh(exact)) : 0;
        break;
    case SHADOW_COPY_SIGN:
        flow->slopes[1][lane] = signbit(b) == signbit(result) ? 1 : -1;
        break;
    default:
        change = find_jump(step->instruction->form.rounding, a, error);
    }
    flow->rounding[lane] = rounding;
    flow->slopes[0][lane] = error != 0 ? change / error : 0;
}

/* The larger of the exact sources may be the one that lost. */
PTX_INLINE void follow_choice(const ShadowStep *step, ShadowFlow *flow, double sign)
{
    const double *a = step->sources[0], *b = step->sources[1];
    FOR_EACH_LANE (lane) {
        double lead = sign * (a[lane] - b[lane]);
        double shift = sign * (flow->errors[0][lane] - flow->errors[1][lane]);
        double first_won = step->result[lane] == a[lane];
        double between = ((lead + shift > 0 ? lead + shift : 0) - (lead > 0 ? lead : 0)) / shift;
        double slope = fabs(lead) < fabs(shift) ? between : first_won;
        flow->slopes[0][lane] = slope;
        flow->slopes[1][lane] = 1 - slope;
        flow->rounding[lane] = 0;
    }
}

#define FOLLOW(own_rounding, first_slope, second_slope)                                            \
    FOR_EACH_LANE (lane) {                                                                         \
        G_GNUC_UNUSED double a = step->sources[0][lane], b = step->sources[1][lane],               \
                             c = step->sources[2][lane], result = step->result[lane],              \
                             of_a = flow->errors[0][lane], of_b = flow->errors[1][lane];           \
        flow->rounding[lane] = (own_rounding);                                                     \
        flow->slopes[0][lane] = (first_slope);                                                     \
        flow->slopes[1][lane] = (second_slope);                                                    \
        flow->slopes[2][lane] = 1;                                                                 \
    }                                                                                              \
    break

/* 1/√a less `result`, from how far a × result² is from 1. */
PTX_INLINE double rounding_of_reciprocal_root(double a, double result)
{
    double square = result * result;
    double short_of_one = fma(-a, square, 1) - a * fma(result, result, -square);
    return short_of_one / (sqrt(a) * (1 + sqrt(a) * result));
}

PTX_VECTORIZED void shadow_find_slopes(const ShadowStep *restrict step, ShadowFlow *restrict flow)
{
    switch (step->plan->action) {
    case SHADOW_ADD:
        FOLLOW(shadow_rounding_of_sum(a, b, result), 1, 1);
    case SHADOW_SUBTRACT:
        FOLLOW(shadow_rounding_of_sum(a, -b, result), 1, -1);
    case SHADOW_MULTIPLY:
        FOLLOW(fma(a, b, -result), b + of_b / 2, a + of_a / 2);
    case SHADOW_MULTIPLY_ADD:
        FOLLOW(shadow_rounding_of_sum(a * b, c, result) + fma(a, b, -(a * b)), b + of_b / 2,
               a + of_a / 2);
    case SHADOW_DIVIDE:
        FOLLOW(fma(-result, b, a) / b, 1 / (b + of_b), -(a / b) / (b + of_b));
    case SHADOW_RECIPROCAL:
        FOLLOW(fma(-result, a, 1) / a, -(1 / a) / (a + of_a), 0);
    case SHADOW_ROOT:
        FOLLOW(a > 0 ? fma(-result, result, a) / (sqrt(a) + result) : 0,
               a + of_a > 0 ? 1 / (sqrt(a + of_a) + sqrt(a)) : -sqrt(a) / of_a, 0);
    case SHADOW_RECIPROCAL_ROOT:
        FOLLOW(rounding_of_reciprocal_root(a, result),
               -1 / (sqrt(a) * sqrt(a + of_a) * (sqrt(a) + sqrt(a + of_a))), 0);
    case SHADOW_NEGATE:
        FOLLOW(0, -1, 0);
    case SHADOW_ABSOLUTE:
        FOLLOW(0, fabs(a) < fabs(of_a) ? (fabs(a + of_a) - fabs(a)) / of_a : copysign(1, a), 0);
    case SHADOW_CONVERT:
        FOLLOW(a - result, 1, 0);
    case SHADOW_MINIMUM:
    case SHADOW_MAXIMUM:
        follow_choice(step, flow, step->plan->action == SHADOW_MAXIMUM ? 1 : -1);
        break;
    default:
        memset(flow->rounding, 0, sizeof(PtxRow));
        memset(flow->slopes, 0, sizeof flow->slopes);
        FOR_LANES_IN (lane, step->lanes)
            follow_in_lane(step, flow, lane);
    }
}
