/* Floating-point values of every type that PTX has. Each fits a double exactly. */
#pragma once

#include "device/ptx/form.h"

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

double ptx_real_from_bits(PtxType type, guint64 bits);

/* Any NaN narrower than f64 becomes the card's own, which has every bit but the sign. */
guint64 ptx_real_to_bits(PtxType type, double value, PtxRounding rounding);

/* A source, flushed to zero if the form says .ftz. */
double ptx_real_source(const PtxForm *form, PtxType type, guint64 bits);

/* A result of the form's type, after its rounding, .ftz, .sat, .satfinite and .relu. */
guint64 ptx_real_result(const PtxForm *form, double value);
