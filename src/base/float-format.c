/* Rounds to, and encodes in, any of the formats from its precision and range. */
#include "base/float-format.h"

#include "base/errors.h"
#include "base/text.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

static const FloatTraits formats[] = {
    [FLOAT_F16] = {"f16", 11, 5, -14, 2, 0x1.ffcp15},
    [FLOAT_BF16] = {"bf16", 8, 8, -126, 2, 0x1.fep127},
    [FLOAT_TF32] = {"tf32", 11, 8, -126, 4, 0x1.ffcp127},
    [FLOAT_F32] = {"f32", 24, 8, -126, 4, FLT_MAX},
    [FLOAT_F64] = {"f64", 53, 11, -1022, 8, DBL_MAX},
};

const FloatTraits *float_traits(FloatFormat format)
{
    return &formats[format];
}

const char *float_type_name(FloatFormat format)
{
    static const char *const names[] = {
        [FLOAT_F16] = "f16",   [FLOAT_BF16] = "bf16",  [FLOAT_TF32] = "TF32",
        [FLOAT_F32] = "float", [FLOAT_F64] = "double",
    };
    return names[format];
}

gboolean float_format_parse(const char *name, FloatFormat *format, GError **error)
{
    for (FloatFormat each = FLOAT_F16; each <= FLOAT_F64; each++) {
        if (each != FLOAT_TF32 && span_equals(span_of(name), formats[each].name)) {
            *format = each;
            return TRUE;
        }
    }
    g_autofree char *quoted = span_quote(span_of(name));
    return fail(error, LOCKSTEP_ERROR_INPUT, _("%s is not a type. Use f32, f64, f16 or bf16."),
                quoted);
}

double float_ulp(FloatFormat format, double value)
{
    const FloatTraits *traits = &formats[format];
    double magnitude = fmin(fabs(value), traits->largest);
    int exponent = magnitude > 0 ? ilogb(magnitude) : traits->min_exponent;
    return ldexp(1, MAX(exponent, traits->min_exponent) - traits->precision + 1);
}

double float_round(FloatFormat format, double value)
{
    if (format == FLOAT_F64 || !isfinite(value))
        return value;
    if (format == FLOAT_F32)
        return (float)value;
    double ulp = float_ulp(format, value);
    double rounded = rint(value / ulp) * ulp;
    return fabs(rounded) > formats[format].largest ? copysign(INFINITY, value) : rounded;
}

static int sign_position(const FloatTraits *traits)
{
    return traits->exponent_bits + traits->precision - 1;
}

guint64 float_bits(FloatFormat format, double value)
{
    const FloatTraits *traits = &formats[format];
    int fraction_bits = traits->precision - 1;
    guint64 sign = (guint64)(signbit(value) != 0) << sign_position(traits);
    guint64 infinity = ((G_GUINT64_CONSTANT(1) << traits->exponent_bits) - 1) << fraction_bits;
    double magnitude = fabs(float_round(format, value));
    if (isnan(magnitude))
        return sign | infinity | G_GUINT64_CONSTANT(1) << (fraction_bits - 1);
    if (isinf(magnitude))
        return sign | infinity;

    /* A normal number's hidden bit carries into the exponent field and completes it. */
    double ulp = float_ulp(format, magnitude);
    guint64 binade = ilogb(ulp) + fraction_bits - traits->min_exponent;
    return sign | ((binade << fraction_bits) + (guint64)(magnitude / ulp));
}

double float_from_bits(FloatFormat format, guint64 bits)
{
    const FloatTraits *traits = &formats[format];
    int fraction_bits = traits->precision - 1, top = (1 << traits->exponent_bits) - 1;
    guint64 hidden = G_GUINT64_CONSTANT(1) << fraction_bits, fraction = bits & (hidden - 1);
    int exponent = (int)(bits >> fraction_bits) & top;
    double magnitude;
    if (exponent == top)
        magnitude = fraction ? NAN : INFINITY;
    else
        magnitude = ldexp((double)(exponent ? fraction | hidden : fraction),
                          MAX(exponent, 1) - 1 + traits->min_exponent - fraction_bits);
    return bits >> sign_position(traits) & 1 ? -magnitude : magnitude;
}

guint64 float_distance(FloatFormat format, double first, double second)
{
    guint64 a = float_bits(format, fabs(first)), b = float_bits(format, fabs(second));
    if ((first < 0) != (second < 0))
        return a + b;
    return a > b ? a - b : b - a;
}
