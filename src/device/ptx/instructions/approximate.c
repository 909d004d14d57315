/* The approximate instructions, in every format, as ptxas builds them on the special function unit.
 * On a constant, ptxas works out the true value instead. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/instructions/special-functions.h"

#define A ((float)ptx_real_source(form, form->type, a))
#define B ((float)ptx_real_source(form, form->type, b))

static gboolean flushes(const PtxForm *form)
{
    return (form->modifiers & PTX_MOD_FTZ) != 0;
}

/* A half is the float's answer, truncated. */
static guint64 answer(const PtxForm *form, double folded, float flushing, float gradual)
{
    if (form->modifiers & PTX_MOD_FOLDED)
        return ptx_real_result(form, folded);
    if (form->type == PTX_F16 && flushing >= 0x1p16F)
        flushing = INFINITY;
    return ptx_real_to_bits(form->type, flushes(form) || form->type != PTX_F32 ? flushing : gradual,
                            PTX_TO_ZERO);
}

MEANING(reciprocal)
{
    return answer(form, 1.0 / A, ptx_special_reciprocal(A), ptx_gradual_reciprocal(A));
}

MEANING(root)
{
    return answer(form, sqrt((double)A), ptx_special_root(A), ptx_gradual_root(A));
}

MEANING(reciprocal_root)
{
    return answer(form, 1 / sqrt((double)A), ptx_special_reciprocal_root(A),
                  ptx_gradual_reciprocal_root(A));
}

MEANING(power_of_two)
{
    return answer(form, exp2((double)A), ptx_special_power(A), ptx_gradual_power(A));
}

MEANING(logarithm)
{
    return answer(form, log2((double)A), ptx_special_logarithm(A), ptx_gradual_logarithm(A));
}

MEANING(sine)
{
    return answer(form, sin((double)A), ptx_special_sine(A), ptx_special_sine(A));
}

MEANING(cosine)
{
    return answer(form, cos((double)A), ptx_special_cosine(A), ptx_special_cosine(A));
}

MEANING(hyperbolic_tangent)
{
    return ptx_real_to_bits(form->type, ptx_special_tanh(A), PTX_TO_ZERO);
}

static guint64 divide(const PtxForm *form, float dividend, float divisor, float scale)
{
    double scaled = ptx_f32(ptx_real_result(form, (double)dividend * scale));
    return ptx_real_result(form, scaled * ptx_special_reciprocal(divisor * scale));
}

MEANING(divide_quickly)
{
    return divide(form, A, B, ptx_scale_of_subnormal(B, flushes(form) ? 1 : 0x1p24F));
}

MEANING(divide_fully)
{
    return divide(form, A, B, ptx_scale_of_divisor(B, flushes(form) ? 1 : 0x1p24F));
}

MEANING(reciprocal_of_double)
{
    return ptx_special_wide_reciprocal(a);
}

MEANING(reciprocal_root_of_double)
{
    return flushes(form) ? ptx_special_wide_reciprocal_root(a)
                         : ptx_f64_bits(ptx_refined_reciprocal_root(ptx_f64(a)));
}

#define SINGLE PTX_ONLY(PTX_F32)
#define HALVES (PTX_ONLY(PTX_F16) | PTX_ONLY(PTX_BF16) | PTX_ONLY(PTX_F16X2) | PTX_ONLY(PTX_BF16X2))
#define APPROXIMATES .heeds = PTX_MOD_FTZ, .traits = PTX_TRAIT_APPROXIMATES

const PtxOpcode ptx_approximate_opcodes[] = {
    {"div.approx", SINGLE, "T=TT", divide_quickly, APPROXIMATES},
    {"div.full", SINGLE, "T=TT", divide_fully, APPROXIMATES},
    {"rcp.approx", SINGLE, "T=T", reciprocal, APPROXIMATES},
    {"rcp.approx", PTX_ONLY(PTX_F64), "T=T", reciprocal_of_double, APPROXIMATES},
    {"sqrt.approx", SINGLE, "T=T", root, APPROXIMATES},
    {"rsqrt.approx", SINGLE, "T=T", reciprocal_root, APPROXIMATES},
    {"rsqrt.approx", PTX_ONLY(PTX_F64), "T=T", reciprocal_root_of_double, APPROXIMATES},
    {"sin.approx", SINGLE, "T=T", sine, APPROXIMATES},
    {"cos.approx", SINGLE, "T=T", cosine, APPROXIMATES},
    {"lg2.approx", SINGLE, "T=T", logarithm, APPROXIMATES},
    {"ex2.approx", SINGLE | HALVES, "T=T", power_of_two, APPROXIMATES},
    {"tanh.approx", SINGLE | HALVES, "T=T", hyperbolic_tangent, APPROXIMATES},
    {0},
};
