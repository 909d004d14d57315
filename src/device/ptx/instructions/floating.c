/* Floating-point arithmetic, in every format.
 *
 * It is done in doubles, in the instruction's rounding mode, and then rounded to the format. For
 * one add, product, quotient or root that gives what a single rounding would. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/instructions/real.h"
#include "device/ptx/machine/operand.h"
#include "device/ptx/machine/warp.h"

#include <math.h>

#define A ptx_real_source(form, form->type, a)
#define B ptx_real_source(form, form->type, b)
#define C ptx_real_source(form, form->type, c)

MEANING(add)
{
    return ptx_real_result(form, ptx_prefer_nan(B, A + B));
}

MEANING(subtract)
{
    return ptx_real_result(form, ptx_prefer_nan(B, A - B));
}

MEANING(multiply)
{
    return ptx_real_result(form, ptx_prefer_nan(B, A * B));
}

PTX_VECTORIZED void ptx_execute_scaled_product(PtxWarp *warp, const PtxInstruction *instruction,
                                               PtxLanes lanes)
{
    const PtxForm *form = &instruction->form;
    const PtxOperand *operands = instruction->operands;
    const float *product = ptx_source(warp->registers, &operands[1]);
    const float *scale = ptx_source(warp->registers, &operands[2]);
    const guint32 *a = ptx_source(warp->registers, &operands[3]);
    const guint32 *b = ptx_source(warp->registers, &operands[4]);
    guint32 results[PTX_WARP_SIZE];
    PtxLanes extreme = form->modifiers & PTX_MOD_SAT ? lanes : 0;
    FOR_EACH_LANE (lane) {
        float size = fabsf(product[lane]);
        results[lane] = ptx_f32_bits(product[lane] * scale[lane]);
        extreme |= ptx_lane_bits[lane] & -(PtxLanes) !((size > 0x1p-120F) & (size < 0x1p120F));
    }
    FOR_LANES_IN (lane, lanes & extreme)
        results[lane] =
            ptx_real_result(form, ptx_real_source(form, PTX_F32, a[lane]) * scale[lane] *
                                      ptx_real_source(form, PTX_F32, b[lane]));
    ptx_put_32(warp->registers + operands[0].offset, results, lanes);
}

/* Ends in a 1 if it is inexact, so that rounding it again cannot meet a false tie. */
static double sum_rounded_to_odd(double first, double second)
{
    double sum = first + second, from_second = sum - first;
    double error = (first - (sum - from_second)) + (second - from_second);
    if (!isfinite(sum) || error == 0 || (ptx_f64_bits(sum) & 1))
        return sum;
    return nextafter(sum, copysign(INFINITY, error));
}

MEANING(multiply_and_add)
{
    if (form->type == PTX_F64 || form->rounding != PTX_TO_NEAREST)
        return ptx_real_result(form, ptx_prefer_nan(B, ptx_prefer_nan(C, fma(A, B, C))));
    return ptx_real_result(form, sum_rounded_to_odd(A * B, C));
}

MEANING(divide)
{
    return ptx_real_result(form, ptx_prefer_nan(A, A / B));
}

MEANING(reciprocal)
{
    return ptx_real_result(form, 1 / A);
}

MEANING(square_root)
{
    return ptx_real_result(form, sqrt(A));
}

MEANING(absolute)
{
    return ptx_real_result(form, ptx_prefer_nan(A, fabs(A)));
}

MEANING(negate)
{
    return ptx_real_result(form, ptx_prefer_nan(A, -A));
}

/* The sign of the first and the size of the second, which is the reverse of C's. */
MEANING(copy_sign)
{
    guint64 sign = (guint64)1 << (ptx_types[form->type].bits - 1);
    return (a & sign) | (b & ~sign);
}

/* A NaN loses to a number, unless the form says .NaN. −0 is below +0. */
static guint64 choose(const PtxForm *form, double first, double second, gboolean wants_less)
{
    if (isnan(first) || isnan(second))
        return ptx_real_result(form, form->modifiers & PTX_MOD_NAN ? NAN
                                     : isnan(first)                ? ptx_prefer_nan(second, second)
                                                                   : first);
    gboolean is_less = first == second ? signbit(first) != 0 : first < second;
    return ptx_real_result(form, is_less == wants_less ? first : second);
}

MEANING(minimum)
{
    return choose(form, A, B, TRUE);
}

MEANING(maximum)
{
    return choose(form, A, B, FALSE);
}

static int class_of(const PtxForm *form, guint64 bits)
{
    return form->type == PTX_F64 ? fpclassify(ptx_f64(bits)) : fpclassify(ptx_f32(bits));
}

MEANING(is_finite)
{
    return isfinite(A) != 0;
}

MEANING(is_infinite)
{
    return isinf(A) != 0;
}

MEANING(is_number)
{
    return !isnan(A);
}

MEANING(is_not_a_number)
{
    return isnan(A) != 0;
}

MEANING(is_normal)
{
    return class_of(form, a) == FP_NORMAL || class_of(form, a) == FP_ZERO;
}

MEANING(is_subnormal)
{
    return class_of(form, a) == FP_SUBNORMAL;
}

#define FULL (PTX_ONLY(PTX_F32) | PTX_ONLY(PTX_F64))
#define HALVES (PTX_ONLY(PTX_F16) | PTX_ONLY(PTX_BF16) | PTX_ONLY(PTX_F16X2) | PTX_ONLY(PTX_BF16X2))
#define ANY (FULL | HALVES)
#define ROUNDS .heeds = (PTX_MOD_ROUNDING | PTX_MOD_FTZ | PTX_MOD_SAT | PTX_MOD_RELU)

const PtxOpcode ptx_float_opcodes[] = {
    {"add", ANY, "T=TT", add, ROUNDS, .role = PTX_ADDS},
    {"sub", ANY, "T=TT", subtract, ROUNDS, .role = PTX_ADDS},
    {"mul", ANY, "T=TT", multiply, ROUNDS, .role = PTX_MULTIPLIES},
    {"fma", ANY, "T=TTT", multiply_and_add, ROUNDS},
    {"mad", FULL, "T=TTT", multiply_and_add, ROUNDS},
    {"div", FULL, "T=TT", divide, ROUNDS},
    {"rcp", FULL, "T=T", reciprocal, ROUNDS},
    {"sqrt", FULL, "T=T", square_root, ROUNDS},
    {"abs", ANY, "T=T", absolute, .heeds = PTX_MOD_FTZ},
    {"neg", ANY, "T=T", negate, .heeds = PTX_MOD_FTZ},
    {"copysign", FULL, "T=TT", copy_sign},
    {"min", ANY, "T=TT", minimum, .heeds = PTX_MOD_FTZ | PTX_MOD_NAN},
    {"max", ANY, "T=TT", maximum, .heeds = PTX_MOD_FTZ | PTX_MOD_NAN},

    {"testp.finite", FULL, "p=T", is_finite},
    {"testp.infinite", FULL, "p=T", is_infinite},
    {"testp.number", FULL, "p=T", is_number},
    {"testp.notanumber", FULL, "p=T", is_not_a_number},
    {"testp.normal", FULL, "p=T", is_normal},
    {"testp.subnormal", FULL, "p=T", is_subnormal},
    {0},
};
