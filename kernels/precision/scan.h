// The search for an expression's worst float arguments, which has to be far quicker than interval
// arithmetic. It evaluates the expression again in doubles, each with an estimate of its own
// error. What it finds is only nominated: every figure that is reported comes from MPFR.
#pragma once

#include "step.h"

// The true value is within `radius` of `middle`. A NaN with no radius is outside the domain.
typedef struct {
    double middle, radius;
} Ball;

// `count` floats, `stride` apart in the order of their values.
typedef struct {
    int first;
    unsigned count, stride;
} ScanPiece;

typedef struct {
    double worst_error; // in ULP, among finite results; negative if there were none
    int worst;
    unsigned lost_count; // results that are infinite or NaN though the true value fits a float
    int lost;
    unsigned unsettled_count; // doubles were too short to judge these
} ScanResult;

typedef double (*BallFunction)(int op, double a, double b, double c);

// Floats in order of value: 0 is zero, 1 the least subnormal, −1 its negative.
PORTABLE unsigned bits_of_ordinal(int ordinal)
{
    return ordinal < 0 ? 0x80000000u - (unsigned)ordinal : (unsigned)ordinal;
}

PORTABLE Ball ball_of(double middle, double radius)
{
    Ball ball = {middle, radius};
    return ball;
}

PORTABLE double ball_drift(double middle, double low, double high)
{
    if (isnan(middle) != isnan(low) || isnan(middle) != isnan(high))
        return INFINITY;
    return isnan(middle) ? 0 : fmax(fabs(low - middle), fabs(high - middle));
}

// Moves each uncertain operand to its two ends, and adds up how far the result follows.
PORTABLE Ball ball_step(BallFunction f, int op, int arity, Ball a, Ball b, Ball c)
{
    double x = a.middle, y = b.middle, z = c.middle, middle = f(op, x, y, z), radius = 0;
    int is_exact = op <= OP_NEGATE || (op > OP_SQRT && op < OP_FIRST_LIBRARY);
    if (op == OP_MULTIPLY)
        is_exact = fabs(middle) > 0x1p-900 && fma(x, y, -middle) == 0;
    if (op == OP_ADD)
        is_exact = middle - x == y && middle - y == x;
    if (op == OP_SUBTRACT)
        is_exact = x - middle == y && middle + y == x;
    if (!is_exact && !isnan(middle))
        radius = fabs(middle) * 0x1p-50 + 0x1p-1060;
    if (a.radius != 0)
        radius += ball_drift(middle, f(op, x - a.radius, y, z), f(op, x + a.radius, y, z));
    if (arity > 1 && b.radius != 0)
        radius += ball_drift(middle, f(op, x, y - b.radius, z), f(op, x, y + b.radius, z));
    if (arity > 2 && c.radius != 0)
        radius += ball_drift(middle, f(op, x, y, z - c.radius), f(op, x, y, z + c.radius));
    // The ends of a wide ball say nothing about what lies between them.
    int is_periodic = op == OP_SIN || op == OP_COS || op == OP_TAN;
    int is_wide = !(a.radius + b.radius + c.radius < INFINITY) ||
                  (is_periodic && a.radius > 0x1p-8) || (op == OP_DIVIDE && b.radius > fabs(y) / 2);
    if (is_wide && op != OP_SELECT)
        return ball_of(0, INFINITY);
    return ball_of(middle, radius);
}

PORTABLE ScanResult scan_start(void)
{
    ScanResult result = {-1, 0, 0, 0, 0};
    return result;
}

PORTABLE void scan_note(ScanResult *found, int ordinal, double value, Ball truth)
{
    double size = fabs(truth.middle);
    if (isnan(size) && truth.radius == 0)
        return;
    int overflows = size >= 0x1.ffffffp127 && (isinf(size) || truth.radius < size / 4);
    if (overflows && isinf(value))
        return;
    double per_ulp = ldexp(1.0, 23 - ilogb(fmin(fmax(size, 0x1p-126), 0x1p127)));
    double error = fabs(value - truth.middle) * per_ulp, doubt = truth.radius * per_ulp;
    if (!(doubt < 0x1p-10 || (doubt < error * 0x1p-10 && truth.radius < size / 4))) {
        found->unsettled_count++;
    } else if (!isfinite(value)) {
        found->lost = found->lost_count++ ? found->lost : ordinal;
    } else if (error > found->worst_error) {
        found->worst_error = error;
        found->worst = ordinal;
    }
}

PORTABLE void scan_merge(ScanResult *found, const ScanResult *other)
{
    if (other->worst_error > found->worst_error) {
        found->worst_error = other->worst_error;
        found->worst = other->worst;
    }
    found->lost = found->lost_count ? found->lost : other->lost;
    found->lost_count += other->lost_count;
    found->unsettled_count += other->unsettled_count;
}

#define SCAN_THREADS 256

#ifdef __CUDACC_RTC__
// One block takes one piece. `judge` calls scan_note() for one ordinal.
template <typename Judge>
PORTABLE void scan_piece(const ScanPiece *pieces, ScanResult *results, Judge judge)
{
    __shared__ ScanResult found[SCAN_THREADS];
    ScanPiece piece = pieces[blockIdx.x];
    ScanResult mine = scan_start();
    for (unsigned i = threadIdx.x; i < piece.count; i += SCAN_THREADS)
        judge(&mine, (int)(piece.first + i * piece.stride));
    found[threadIdx.x] = mine;
    for (int half = SCAN_THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            scan_merge(&found[threadIdx.x], &found[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        results[blockIdx.x] = found[0];
}
#endif
