/* Hopper's special function unit, which answers the approximate instructions.
 *
 * It reduces an argument to a fixed-point number. The top bits of that choose a row of a table,
 * and the next 17 are the x of the row's quadratic. The sum is truncated, and never rounded.
 * Subnormal arguments and results count as zero. tools/bits/measure_tables.py measures the rows.
 *
 * These functions have no branches, so that loops over them vectorize. */
#pragma once

#include "device/ptx/instructions/real.h"
#include "device/ptx/lanes.h"

#include <float.h>
#include <math.h>

/* constant + linear·x + square·⌊x² / 2¹⁹⌋, in units of 2⁻⁴⁰. */
typedef struct {
    double constant;
    float linear, square;
} PtxQuadratic;

/* Over [1, 2); the roots over [1, 4); 2ˣ over [0, 1); the sine over a quarter of a turn; and tanh
 * over [2⁻⁸, 8), divided below 1 by the power of two above its argument. */
extern const PtxQuadratic ptx_reciprocal_rows[128], ptx_reciprocal_root_rows[128],
    ptx_root_rows[128], ptx_power_rows[64], ptx_logarithm_rows[64], ptx_sine_rows[64],
    ptx_tanh_rows[51];

#define PTX_POINT_BITS 17
#define PTX_FRACTION_BITS 23
#define PTX_FRACTION_MASK 0x7fffffU

/* The squarer leaves out each partial product below 2¹⁹, so it gives a little under x² / 2¹⁹. */
PTX_INLINE gint32 ptx_truncated_square(guint32 x)
{
    guint32 sum = 0;
    _Pragma("GCC unroll 17") for (int bit = 2; bit < PTX_POINT_BITS; bit++)
    {
        int partner = MAX(bit + 1, 18 - bit); /* the lowest that it is multiplied with */
        guint32 own = bit >= 10 ? 1U << (2 * bit - 19) : 0;
        sum += -(x >> bit & 1) & ((x >> partner << (bit + partner - 18)) + own);
    }
    return (gint32)sum;
}

PTX_INLINE double ptx_look_up(const PtxQuadratic *rows, guint32 place)
{
    gint32 row = (gint32)(place >> PTX_POINT_BITS), x = (gint32)(place % (1U << PTX_POINT_BITS));
    return 0x1p-40 * (rows[row].constant + (double)rows[row].linear * x +
                      (double)rows[row].square * ptx_truncated_square(x));
}

/* For a power from −126 to 127. */
PTX_INLINE float ptx_two_to(gint32 power)
{
    return ptx_f32((guint32)(power + 127) << PTX_FRACTION_BITS);
}

PTX_INLINE gint32 ptx_exponent_of(float value)
{
    return (gint32)(ptx_f32_bits(value) >> PTX_FRACTION_BITS & 0xff) - 127;
}

PTX_INLINE float ptx_truncate(double value)
{
    return (float)ptx_f64(ptx_f64_bits(value) >> 29 << 29);
}

PTX_INLINE float ptx_special_reciprocal(float x)
{
    float y =
        ptx_truncate(ptx_look_up(ptx_reciprocal_rows, (ptx_f32_bits(x) & PTX_FRACTION_MASK) << 1));
    y *= ptx_two_to(-ptx_exponent_of(x));
    y = ptx_pick(fabsf(x) < FLT_MIN, INFINITY, ptx_pick(fabsf(x) > 1 / FLT_MIN, 0, y));
    return ptx_pick(x != x, x, copysignf(y, x));
}

/* The roots have rows for an even exponent, and then for an odd one. */
PTX_INLINE guint32 ptx_place_of_root(float x)
{
    return (ptx_f32_bits(x) ^ 1U << PTX_FRACTION_BITS) % (2U << PTX_FRACTION_BITS);
}

PTX_INLINE float ptx_special_reciprocal_root(float x)
{
    guint32 place = ptx_place_of_root(x);
    float y = ptx_pick(place == 0, 1, ptx_truncate(ptx_look_up(ptx_reciprocal_root_rows, place)));
    y = ptx_pick(x == INFINITY, 0, y * ptx_two_to(-(ptx_exponent_of(x) >> 1)));
    return ptx_pick(fabsf(x) < FLT_MIN, copysignf(INFINITY, x), ptx_pick(x > 0, y, NAN));
}

PTX_INLINE float ptx_special_root(float x)
{
    float y = ptx_truncate(ptx_look_up(ptx_root_rows, ptx_place_of_root(x)));
    y = ptx_pick(x == INFINITY, x, y * ptx_two_to(ptx_exponent_of(x) >> 1));
    return ptx_pick(fabsf(x) < FLT_MIN, copysignf(0, x), ptx_pick(x > 0, y, NAN));
}

/* A negative argument with a fraction is negated by flipping its bits, which is one too few. */
PTX_INLINE float ptx_special_power(float x)
{
    gint32 fixed = (gint32)(ptx_pick(fabsf(x) < 128, x, 0) * 0x1p23F);
    fixed -= (fixed < 0) & ((fixed & PTX_FRACTION_MASK) != 0);
    gint32 power = fixed >> PTX_FRACTION_BITS;
    float y = ptx_truncate(ptx_look_up(ptx_power_rows, fixed & PTX_FRACTION_MASK));
    return ptx_pick(x < -126, 0, ptx_pick(x < 128, y * ptx_two_to(power), x * INFINITY));
}

/* The sum keeps 36 bits after the point, and a negative one is again negated by flipping them. */
PTX_INLINE float ptx_special_logarithm(float x)
{
    double fraction = ptx_look_up(ptx_logarithm_rows, ptx_f32_bits(x) & PTX_FRACTION_MASK);
    gint32 exponent = ptx_exponent_of(x);
    float y = ptx_truncate(exponent + 0x1p-36 * (floor(fraction * 0x1p36) + (exponent < 0)));
    y = ptx_pick(x == 1, 0, ptx_pick(x == INFINITY, x, y));
    return ptx_pick(fabsf(x) < FLT_MIN, -INFINITY, ptx_pick(x > 0, y, NAN));
}

/* The sine of |x| radians and so many quarters of a turn. */
PTX_INLINE float ptx_special_wave(float x, guint32 quarters)
{
    float turns = ptx_truncate((double)fabsf(x) * (float)(0.5 / G_PI));
    turns = ptx_pick(turns < 0x1p23F, turns, 0);
    guint32 place = (guint32)(gint32)((turns - (float)(gint32)turns) * 0x1p25F) +
                    (quarters << PTX_FRACTION_BITS);
    guint32 backwards = -(place >> PTX_FRACTION_BITS & 1);
    float y = ptx_truncate(ptx_look_up(ptx_sine_rows, (place ^ backwards) & PTX_FRACTION_MASK));
    return ptx_pick(fabsf(x) <= FLT_MAX, ptx_f32(ptx_f32_bits(y) ^ place >> 24 << 31), NAN);
}

PTX_INLINE float ptx_special_sine(float x)
{
    return ptx_f32(ptx_f32_bits(ptx_special_wave(x, 0)) ^ ptx_f32_bits(x) >> 31 << 31);
}

PTX_INLINE float ptx_special_cosine(float x)
{
    return ptx_special_wave(x, 1);
}

PTX_INLINE float ptx_special_tanh(float x)
{
    /* For each binade from 2⁻⁸: its first row, and how many bits choose among its rows. */
    static const guint32 first_rows[] = {0, 1, 2, 3, 5, 7, 11, 15, 19, 27, 43};
    static const guint32 row_bits[] = {0, 0, 0, 1, 1, 2, 2, 2, 3, 4, 3};
    gint32 exponent = CLAMP(ptx_exponent_of(x), -8, 2);
    guint32 place = (ptx_f32_bits(x) & PTX_FRACTION_MASK) << row_bits[exponent + 8] >>
                    (PTX_FRACTION_BITS - PTX_POINT_BITS);
    place += first_rows[exponent + 8] << PTX_POINT_BITS;
    float y = ptx_truncate(ptx_look_up(ptx_tanh_rows, place)) * ptx_two_to(MIN(exponent + 1, 0));
    return ptx_pick(fabsf(x) >= 0x1p-8F, copysignf(ptx_pick(fabsf(x) < 8, y, 1), x), x);
}

/* For a double the unit gives a first guess, from and to the upper word, that its caller refines.
 * Here that word becomes a float with `exponent`, if it is normal, and else 0, infinity or NaN. */
PTX_INLINE float ptx_narrow_upper_word(guint32 word, guint32 exponent)
{
    guint32 field = word >> 20 & 0x7ff, is_normal = -(guint32)(field - 1 < 0x7fe);
    guint32 new_field = ((127 + exponent) & is_normal) | (field & 0xff & ~is_normal);
    return ptx_f32(word >> 31 << 31 | new_field << PTX_FRACTION_BITS | (word & 0xfffff) << 3);
}

PTX_INLINE guint64 ptx_widen_to_upper_word(float value, gint32 power)
{
    gint32 field = ptx_exponent_of(value) + power + 1023;
    guint32 bits = ptx_f32_bits(value),
            size = (guint32)field << 20 | (bits & PTX_FRACTION_MASK) >> 3;
    size &= -(guint32)((value != 0) & (field > 0) & (fabsf(value) < INFINITY));
    size |= 0x7ff00000 & -(guint32)(fabsf(value) == INFINITY);
    guint32 is_nan = -(guint32)(value != value);
    return (guint64)(((bits >> 31 << 31 | size) & ~is_nan) | is_nan >> 1) << 32;
}

PTX_INLINE guint64 ptx_special_wide_reciprocal(guint64 bits)
{
    gint32 exponent = (gint32)(bits >> 52 & 0x7ff) - 1023;
    return ptx_widen_to_upper_word(ptx_special_reciprocal(ptx_narrow_upper_word(bits >> 32, 0)),
                                   -exponent);
}

PTX_INLINE guint64 ptx_special_wide_reciprocal_root(guint64 bits)
{
    gint32 exponent = (gint32)(bits >> 52 & 0x7ff) - 1023;
    return ptx_widen_to_upper_word(
        ptx_special_reciprocal_root(ptx_narrow_upper_word(bits >> 32, exponent & 1)),
        -(exponent >> 1));
}

/* Without .ftz, ptxas puts steps around the unit that bring subnormal numbers within its reach. */

PTX_INLINE float ptx_scale_of_subnormal(float x, float scale)
{
    return ptx_pick(fabsf(x) < FLT_MIN, scale, 1);
}

/* div.full also scales a divisor whose reciprocal would be subnormal. div.approx does not. */
PTX_INLINE float ptx_scale_of_divisor(float divisor, float if_subnormal)
{
    return ptx_pick(fabsf(divisor) > 1 / FLT_MIN, 0.25F,
                    ptx_scale_of_subnormal(divisor, if_subnormal));
}

PTX_INLINE float ptx_gradual_quotient(float dividend, float divisor, float scale)
{
    return dividend * scale * ptx_special_reciprocal(divisor * scale);
}

PTX_INLINE float ptx_gradual_reciprocal(float x)
{
    return ptx_gradual_quotient(1, x, ptx_scale_of_divisor(x, 0x1p24F));
}

PTX_INLINE float ptx_gradual_reciprocal_root(float x)
{
    return ptx_special_reciprocal_root(x * ptx_scale_of_subnormal(x, 0x1p24F)) *
           ptx_scale_of_subnormal(x, 0x1p12F);
}

PTX_INLINE float ptx_gradual_root(float x)
{
    return ptx_special_root(x * ptx_scale_of_subnormal(x, 0x1p24F)) *
           ptx_scale_of_subnormal(x, 0x1p-12F);
}

PTX_INLINE float ptx_gradual_power(float x)
{
    float y = ptx_special_power(ptx_pick(x < -126, x / 2, x));
    return y * ptx_pick(x < -126, y, 1);
}

PTX_INLINE float ptx_gradual_logarithm(float x)
{
    return ptx_special_logarithm(x * ptx_scale_of_subnormal(x, 0x1p24F)) -
           ptx_pick(fabsf(x) < FLT_MIN, 24, 0);
}

/* For a double, it refines the guess by one step. */
PTX_INLINE double ptx_refined_reciprocal_root(double x)
{
    double scale = ptx_f64((guint64)(1023 + 27 * (x < DBL_MIN)) << 52), scaled = x * scale * scale;
    double guess = ptx_f64(ptx_special_wide_reciprocal_root(ptx_f64_bits(scaled)));
    double error = fma(scaled, -(guess * guess), 1);
    double refined = fma(fma(error, 0.375, 0.5), guess * error, guess) * scale;
    guint64 is_ordinary = -(guint64)((x > 0) & (x < INFINITY));
    return ptx_f64((ptx_f64_bits(refined) & is_ordinary) |
                   (ptx_f64_bits(1 / sqrt(x)) & ~is_ordinary));
}
