/* The binary floating-point formats: their limits, rounding, bits and spacing. */
#pragma once

#include <glib.h>

typedef enum { FLOAT_F16, FLOAT_BF16, FLOAT_TF32, FLOAT_F32, FLOAT_F64 } FloatFormat;

typedef struct {
    const char *name;  /* "f32" */
    int precision;     /* significant bits, the hidden one included */
    int exponent_bits; /* with the sign and the fraction, these make up float_bits() */
    int min_exponent;  /* the least normal number is 2 to this power */
    gsize size;        /* bytes in memory */
    double largest;
} FloatTraits;

const FloatTraits *float_traits(FloatFormat format);

/* As a sentence has it: "float", "double", "bf16". */
const char *float_type_name(FloatFormat format);

/* Reads the value of a --type option: f32, f64, f16 or bf16. */
gboolean float_format_parse(const char *name, FloatFormat *format, GError **error);

/* To nearest, ties to even, with subnormals and overflow to infinity. */
double float_round(FloatFormat format, double value);

/* The encoding of the rounded value. TF32 has 19 bits. */
guint64 float_bits(FloatFormat format, double value);
double float_from_bits(FloatFormat format, guint64 bits);

/* The gap between neighbouring numbers of the format at this magnitude. */
double float_ulp(FloatFormat format, double value);

/* How many numbers of the format lie between the two, counting one end. Neither may be NaN. */
guint64 float_distance(FloatFormat format, double first, double second);

/* Equal numbers, or both NaN. Devices differ in a NaN's payload, which means nothing. */
static inline gboolean float_same(double first, double second)
{
    return first == second || (first != first && second != second);
}
