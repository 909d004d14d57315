/* Converts between doubles and the narrower formats, in every rounding mode. */
#include "device/ptx/instructions/real.h"

#include <math.h>

#define DOUBLE_FRACTION_BITS 52
#define DOUBLE_BIAS 1023

typedef struct {
    int exponent_bits, fraction_bits;
    int padding;     /* TF32 sits in the top of a float */
    guint32 largest; /* finite magnitude, as bits; the next is infinity, or in e4m3 NaN */
} Layout;

static const Layout layouts[PTX_TYPE_COUNT] = {
    [PTX_E4M3] = {.exponent_bits = 4, .fraction_bits = 3, .largest = 0x7e},
    [PTX_E5M2] = {.exponent_bits = 5, .fraction_bits = 2, .largest = 0x7b},
    [PTX_F16] = {.exponent_bits = 5, .fraction_bits = 10, .largest = 0x7bff},
    [PTX_BF16] = {.exponent_bits = 8, .fraction_bits = 7, .largest = 0x7f7f},
    [PTX_TF32] = {.exponent_bits = 8, .fraction_bits = 10, .padding = 13, .largest = 0x3fbff},
    [PTX_F32] = {.exponent_bits = 8, .fraction_bits = 23, .largest = 0x7f7fffff},
};

static int least_exponent(const Layout *layout)
{
    return 2 - (1 << (layout->exponent_bits - 1));
}

static guint64 sign_bit(PtxType type)
{
    return (guint64)1 << (ptx_types[type].bits - 1);
}

double ptx_real_from_bits(PtxType type, guint64 bits)
{
    switch (type) {
    case PTX_F64:
        return ptx_f64(bits);
    case PTX_TF32:
        return ptx_f32(bits >> layouts[type].padding << layouts[type].padding);
    case PTX_BF16:
        return ptx_f32(bits << 16);
    case PTX_F16:
        return ptx_f16((guint32)bits);
    case PTX_E5M2:
        return ptx_f16((guint32)bits << 8);
    case PTX_E4M3:
        /* Moved into a half's fields, it is too small by the difference of their biases. */
        return (bits & 0x7f) == 0x7f
                   ? NAN
                   : 0x1p8 * ptx_f16((guint32)((bits & 0x80) << 8 | (bits & 0x7f) << 7));
    default:
        return ptx_f32(bits);
    }
}

static gboolean rounds_away(PtxRounding rounding, gboolean is_negative, guint64 kept, guint64 rest,
                            guint64 half)
{
    switch (rounding) {
    case PTX_TO_NEAREST:
        return rest > half || (rest == half && (kept & 1));
    case PTX_TIES_AWAY:
        return rest >= half;
    case PTX_TO_ZERO:
        return FALSE;
    default:
        return rest != 0 && is_negative == (rounding == PTX_DOWN);
    }
}

/* The bits of a finite value's magnitude. */
static guint64 round_magnitude(const Layout *layout, double value, PtxRounding rounding)
{
    guint64 bits = ptx_f64_bits(fabs(value)), hidden = (guint64)1 << DOUBLE_FRACTION_BITS;
    guint64 significand = (bits & (hidden - 1)) | (bits >= hidden ? hidden : 0);
    int exponent = (int)(bits >> DOUBLE_FRACTION_BITS) - DOUBLE_BIAS;
    int binade = exponent - least_exponent(layout);
    int shift = MIN(DOUBLE_FRACTION_BITS - layout->fraction_bits + MAX(-binade, 0), 63);
    guint64 kept = significand >> shift, half = (guint64)1 << (shift - 1);
    kept += rounds_away(rounding, value < 0, kept, significand & (2 * half - 1), half);
    /* A normal number's hidden bit carries into the exponent field and completes it. */
    guint64 magnitude = ((guint64)MAX(binade, 0) << layout->fraction_bits) + kept;
    if (magnitude <= layout->largest)
        return magnitude;
    return (guint64)layout->largest + rounds_away(rounding, value < 0, 0, 2, 1);
}

guint64 ptx_real_to_bits(PtxType type, double value, PtxRounding rounding)
{
    if (type == PTX_F64)
        return ptx_f64_bits(value);
    const Layout *layout = &layouts[type];
    if (isnan(value))
        return (sign_bit(type) - 1) >> layout->padding << layout->padding;
    if (type == PTX_F32 && rounding == PTX_TO_NEAREST)
        return ptx_f32_bits((float)value);
    guint64 magnitude =
        isinf(value) ? (guint64)layout->largest + 1 : round_magnitude(layout, value, rounding);
    return (signbit(value) ? sign_bit(type) : 0) | magnitude << layout->padding;
}

static guint64 flush(PtxType type, guint64 bits)
{
    int fraction_bits = type == PTX_F64 ? DOUBLE_FRACTION_BITS
                                        : layouts[type].fraction_bits + layouts[type].padding;
    return (bits & (sign_bit(type) - 1)) >> fraction_bits ? bits : bits & sign_bit(type);
}

double ptx_real_source(const PtxForm *form, PtxType type, guint64 bits)
{
    return ptx_real_from_bits(type, form->modifiers & PTX_MOD_FTZ ? flush(type, bits) : bits);
}

/* A card flushes what would be below the normal range if it were rounded to full precision, though
 * rounding it as a subnormal number might bring it up into that range. */
static gboolean is_tiny(PtxType type, double value, PtxRounding rounding)
{
    const Layout *layout = &layouts[type];
    return type != PTX_F64 && fabs(value) < 1 &&
           round_magnitude(layout, 2 * value, rounding) < 2U << layout->fraction_bits;
}

guint64 ptx_real_result(const PtxForm *form, double value)
{
    PtxType type = form->type;
    if (form->modifiers & PTX_MOD_SAT)
        value = value > 0 ? MIN(value, 1) : 0;
    if ((form->modifiers & PTX_MOD_RELU) && value <= 0)
        value = 0;
    if ((form->modifiers & PTX_MOD_SATFINITE) && type != PTX_F64) {
        double largest =
            ptx_real_from_bits(type, (guint64)layouts[type].largest << layouts[type].padding);
        value = CLAMP(value, -largest, largest);
    }
    guint64 bits = ptx_real_to_bits(type, value, form->rounding);
    if (!(form->modifiers & PTX_MOD_FTZ))
        return bits;
    return is_tiny(type, value, form->rounding) ? bits & sign_bit(type) : flush(type, bits);
}
