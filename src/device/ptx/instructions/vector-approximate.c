/* Vector forms of what fast maths and CUDA's maths library use: the approximate instructions, and
 * floats that are flushed to zero. */
#include "device/ptx/instructions/special-functions.h"
#include "device/ptx/instructions/vector-macros.h"

PTX_INLINE f32 flush(f32 value)
{
    return ptx_pick(fabsf(value) < FLT_MIN, copysignf(0, value), value);
}

/* Twice the result has every bit where the result itself might be rounded as a subnormal number. */
PTX_INLINE f32 flush_result(f32 result, f32 doubled)
{
    return card_nan(ptx_pick(fabsf(doubled) < 2 * FLT_MIN, copysignf(0, result), flush(result)));
}

PTX_INLINE f32 flushed_product(f32 a, f32 b)
{
    return flush_result(flush(a) * flush(b), 2 * flush(a) * flush(b));
}

PTX_INLINE f32 flushed_fma(f32 a, f32 b, f32 c)
{
    return flush_result(fmaf(flush(a), flush(b), flush(c)),
                        fmaf(2 * flush(a), flush(b), 2 * flush(c)));
}

PTX_INLINE f32 flushed_quotient(f32 a, f32 b, f32 scale)
{
    return flushed_product(flushed_product(a, scale), ptx_special_reciprocal(b * scale));
}

/* The product is exact in a double, and `error` is what the sum then loses. */
PTX_INLINE f32 fma_rounded_down(f32 a, f32 b, f32 c)
{
    f64 product = (f64)a * b, sum = -(-product - c), from_term = sum - product;
    f64 error = (product - (sum - from_term)) + (c - from_term);
    f32 nearest = (f32)sum;
    u32 bits = ptx_f32_bits(nearest), below = bits - 1 + (bits >> 31 << 1);
    gboolean is_above = (nearest > sum) | ((nearest == sum) & (error < 0));
    return card_nan(ptx_pick(is_above, ptx_f32(below), nearest));
}

// clang-format off
BINARY(add_flushing, f32, f32, f32, card_nan(flush(flush(a) + flush(b))))
BINARY(subtract_flushing, f32, f32, f32, card_nan(flush(flush(a) - flush(b))))
BINARY(multiply_flushing, f32, f32, f32, flushed_product(a, b))
COMPUTE(multiply_add_flushing, 3, f32, f32, f32, f32, flushed_fma(a, b, c))
UNARY(negate_flushing, f32, f32, card_nan(-flush(a)))
UNARY(absolute_flushing, f32, f32, card_nan(fabsf(flush(a))))
UNARY(exact_reciprocal_flushing, f32, f32, flush_result(1 / flush(a), 2 / flush(a)))
UNARY(saturate, f32, f32, ptx_pick(a > 0, ptx_pick(a < 1, a, 1), 0))
COMPUTE(multiply_add_down, 3, f32, f32, f32, f32, fma_rounded_down(a, b, c))

UNARY(reciprocal_flushing, f32, f32, card_nan(ptx_special_reciprocal(a)))
UNARY(reciprocal, f32, f32, card_nan(ptx_gradual_reciprocal(a)))
UNARY(root_flushing, f32, f32, card_nan(ptx_special_root(a)))
UNARY(root, f32, f32, card_nan(ptx_gradual_root(a)))
UNARY(reciprocal_root_flushing, f32, f32, card_nan(ptx_special_reciprocal_root(a)))
UNARY(reciprocal_root, f32, f32, card_nan(ptx_gradual_reciprocal_root(a)))
UNARY(power_flushing, f32, f32, card_nan(ptx_special_power(a)))
UNARY(power, f32, f32, card_nan(ptx_gradual_power(a)))
UNARY(logarithm_flushing, f32, f32, card_nan(ptx_special_logarithm(a)))
UNARY(logarithm, f32, f32, card_nan(ptx_gradual_logarithm(a)))
UNARY(sine, f32, f32, card_nan(ptx_special_sine(a)))
UNARY(cosine, f32, f32, card_nan(ptx_special_cosine(a)))
UNARY(hyperbolic_tangent, f32, f32, card_nan(ptx_special_tanh(a)))
BINARY(divide_flushing, f32, f32, f32, flushed_product(a, ptx_special_reciprocal(b)))
BINARY(divide, f32, f32, f32, card_nan(ptx_gradual_quotient(a, b, ptx_scale_of_subnormal(b, 0x1p24F))))
BINARY(divide_fully, f32, f32, f32, card_nan(ptx_gradual_quotient(a, b, ptx_scale_of_divisor(b, 0x1p24F))))
UNARY(wide_reciprocal, u64, u64, ptx_special_wide_reciprocal(a))
UNARY(wide_reciprocal_root, u64, u64, ptx_special_wide_reciprocal_root(a))
UNARY(refined_reciprocal_root, f64, f64, ptx_refined_reciprocal_root(a))
BINARY(divide_fully_flushing, f32, f32, f32, flushed_quotient(a, b, ptx_scale_of_divisor(b, 1)))
// clang-format on

const VectorForm ptx_approximate_vector_forms[] = {
    {"add.ftz.f32 add.rn.ftz.f32", "444", add_flushing},
    {"sub.ftz.f32 sub.rn.ftz.f32", "444", subtract_flushing},
    {"mul.ftz.f32 mul.rn.ftz.f32", "444", multiply_flushing},
    {"fma.rn.ftz.f32", "4444", multiply_add_flushing},
    {"neg.ftz.f32", "44", negate_flushing},
    {"abs.ftz.f32", "44", absolute_flushing},
    {"rcp.rn.ftz.f32", "44", exact_reciprocal_flushing},
    {"cvt.sat.f32.f32", "44", saturate},
    {"fma.rm.f32", "4444", multiply_add_down},
    {"rcp.approx.ftz.f32", "44", reciprocal_flushing},
    {"rcp.approx.f32", "44", reciprocal},
    {"sqrt.approx.ftz.f32", "44", root_flushing},
    {"sqrt.approx.f32", "44", root},
    {"rsqrt.approx.ftz.f32", "44", reciprocal_root_flushing},
    {"rsqrt.approx.f32", "44", reciprocal_root},
    {"ex2.approx.ftz.f32", "44", power_flushing},
    {"ex2.approx.f32", "44", power},
    {"lg2.approx.ftz.f32", "44", logarithm_flushing},
    {"lg2.approx.f32", "44", logarithm},
    {"sin.approx.ftz.f32 sin.approx.f32", "44", sine},
    {"cos.approx.ftz.f32 cos.approx.f32", "44", cosine},
    {"tanh.approx.f32", "44", hyperbolic_tangent},
    {"div.approx.ftz.f32", "444", divide_flushing},
    {"div.approx.f32", "444", divide},
    {"div.full.f32", "444", divide_fully},
    {"rcp.approx.ftz.f64", "88", wide_reciprocal},
    {"rsqrt.approx.ftz.f64", "88", wide_reciprocal_root},
    {"rsqrt.approx.f64", "88", refined_reciprocal_root},
    {"div.full.ftz.f32", "444", divide_fully_flushing},
    {0},
};
