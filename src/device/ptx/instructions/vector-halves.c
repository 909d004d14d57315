/* Vector forms of arithmetic in f16, alone and in pairs. A double holds enough of any result. */
#include "device/ptx/instructions/vector-macros.h"

PTX_INLINE f64 low(u32 bits)
{
    return ptx_f16(bits & 0xffff);
}

PTX_INLINE f64 high(u32 bits)
{
    return ptx_f16(bits >> 16);
}

/* Moved into a float's fields, a half is too small by the difference of their biases. */
PTX_INLINE u32 half(f64 value)
{
    f32 rounded = (f32)ptx_round_to_half(value), size = fabsf(rounded);
    u32 normal = (ptx_f32_bits(size) >> 13) - (112U << 10),
        subnormal = (u32)(s32)(ptx_pick(size < 1, size, 0) * 0x1p24F);
    u32 is_subnormal = -(u32)(size < 0x1p-14F), is_nan = -(u32)(size != size);
    u32 magnitude = MIN((subnormal & is_subnormal) | (normal & ~is_subnormal), 0x7c00);
    return ((ptx_f32_bits(rounded) >> 16 & 0x8000 & ~is_nan) | magnitude) | (is_nan & 0x7fff);
}

#define ALONE_AND_IN_PAIRS(name, count, EXPRESSION)                                                \
    COMPUTE(name, count, u32, u32, u32, u32, half(EXPRESSION(low)))                                \
    COMPUTE(name##_pair, count, u32, u32, u32, u32,                                                \
            half(EXPRESSION(low)) | half(EXPRESSION(high)) << 16)

#define SUM(part) (part(a) + part(b))
#define DIFFERENCE(part) (part(a) - part(b))
#define PRODUCT(part) (part(a) * part(b))
#define FUSED(part) (part(a) * part(b) + part(c))
#define NEGATION(part) (-part(a))

// clang-format off
ALONE_AND_IN_PAIRS(add, 2, SUM)
ALONE_AND_IN_PAIRS(subtract, 2, DIFFERENCE)
ALONE_AND_IN_PAIRS(multiply, 2, PRODUCT)
ALONE_AND_IN_PAIRS(multiply_add, 3, FUSED)
ALONE_AND_IN_PAIRS(negate, 1, NEGATION)
UNARY(from_float, u32, f32, half(a))
// clang-format on

const VectorForm ptx_half_vector_forms[] = {
    {"add.f16 add.rn.f16", "444", add},
    {"sub.f16 sub.rn.f16", "444", subtract},
    {"mul.f16 mul.rn.f16", "444", multiply},
    {"fma.rn.f16", "4444", multiply_add},
    {"neg.f16", "44", negate},
    {"add.f16x2 add.rn.f16x2", "444", add_pair},
    {"sub.f16x2 sub.rn.f16x2", "444", subtract_pair},
    {"mul.f16x2 mul.rn.f16x2", "444", multiply_pair},
    {"fma.rn.f16x2", "4444", multiply_add_pair},
    {"neg.f16x2", "44", negate_pair},
    {"cvt.rn.f16.f32", "44", from_float},
    {0},
};
