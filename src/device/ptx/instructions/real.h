/* Floating-point values of every type that PTX has. Each fits a double exactly. */
#pragma once

#include "device/ptx/form.h"

#include <math.h>
#include <string.h>

static inline float ptx_f32(guint64 bits)
{
    float value;
    memcpy(&value, &(guint32){(guint32)bits}, sizeof value);
    return value;
}

static inline guint32 ptx_f32_bits(float value)
{
    guint32 bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double ptx_f64(guint64 bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline guint64 ptx_f64_bits(double value)
{
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Without a branch, so that loops over it vectorize. The exponents' biases differ by 112. */
static inline float ptx_f16(guint32 bits)
{
    guint32 magnitude = (bits & 0x7fffU) << 13,
            is_special = -(guint32)((bits & 0x7c00U) == 0x7c00U);
    guint32 is_subnormal = -(guint32)((bits & 0x7c00U) == 0);
    guint32 normal = (magnitude + (112U << 23)) | (is_special & 0x7f800000U);
    guint32 subnormal = ptx_f32_bits((float)(gint32)(bits & 0x3ffU) * 0x1p-24F);
    return ptx_f32((normal & ~is_subnormal) | (subnormal & is_subnormal) | (bits & 0x8000U) << 16);
}

/* `condition ? yes : no`, which compilers would often turn into a branch. */
static inline float ptx_pick(gboolean condition, float yes, float no)
{
    guint32 filter = -(guint32)condition;
    return ptx_f32((ptx_f32_bits(yes) & filter) | (ptx_f32_bits(no) & ~filter));
}

/* To the nearest f16. Adding a large enough power of two leaves no room for the bits below it. */
static inline double ptx_round_to_half(double value)
{
    double size = fabs(value);
    gint32 exponent = (gint32)(ptx_f64_bits(size) >> 52);
    double large = 0x1p42 * ptx_f64((guint64)CLAMP(exponent, 1023 - 14, 1023 + 16) << 52);
    double rounded = (size + large) - large;
    /* From 2¹⁶ on, this overflows. */
    return copysign(rounded * 0x1p1008 * 0x1p-1008, value);
}

/* `source`, made quiet, if it is a NaN; else `result`. In f64 a card passes a NaN on with its sign,
 * even through a negation. Of several it takes the second source's, and then the third's. */
static inline double ptx_prefer_nan(double source, double result)
{
    guint64 filter = -(guint64)(source != source), quiet = (guint64)1 << 51;
    return ptx_f64(((ptx_f64_bits(source) | quiet) & filter) | (ptx_f64_bits(result) & ~filter));
}

double ptx_real_from_bits(PtxType type, guint64 bits);

/* Any NaN narrower than f64 becomes the card's own, which has every bit but the sign. */
guint64 ptx_real_to_bits(PtxType type, double value, PtxRounding rounding);

/* A source, flushed to zero if the form says .ftz. */
double ptx_real_source(const PtxForm *form, PtxType type, guint64 bits);

/* A result of the form's type, after its rounding, .ftz, .sat, .satfinite and .relu. */
guint64 ptx_real_result(const PtxForm *form, double value);
