/* Reads numbers as people and programs spell them, and writes the shortest text that reads back. */
#include "base/number.h"

#include <errno.h>
#include <math.h>
#include <mpfr.h>

#define MINUS_SIGN "\u2212"

/* Rewrites a number as strtod spells it. FALSE if it is empty or too long. */
static gboolean respell(Span text, gboolean decimal_comma, char spelled[NUMBER_MAX_LENGTH + 1])
{
    text = span_trim(text);
    if (text.length == 0 || text.length > NUMBER_MAX_LENGTH)
        return FALSE;
    gsize length = 0, at = 0;
    if (text.start[0] == MINUS_SIGN[0] && span_has_prefix(text, MINUS_SIGN)) {
        spelled[length++] = '-';
        at = strlen(MINUS_SIGN);
    }
    gboolean hexadecimal = FALSE;
    for (; at < text.length; at++) {
        char character = text.start[at];
        if (character == ',' && decimal_comma)
            character = '.';
        else if ((character | 0x20) == 'x')
            hexadecimal = TRUE;
        else if ((character | 0x20) == 'd' && !hexadecimal)
            character = 'e';
        spelled[length++] = character;
    }
    spelled[length] = '\0';
    return TRUE;
}

static gboolean parse_plain(Span text, gboolean decimal_comma, double *value)
{
    char spelled[NUMBER_MAX_LENGTH + 1], *end;
    if (!respell(text, decimal_comma, spelled))
        return FALSE;
    *value = g_ascii_strtod(spelled, &end);
    if (end == spelled || (errno == ERANGE && isinf(*value)))
        return FALSE;
    return end[0] == '\0' || ((end[0] | 0x20) == 'f' && end[1] == '\0' && isfinite(*value));
}

/* A plain number is its own numerator, over "1". */
static gboolean split_fraction(Span text, Span *numerator, Span *denominator)
{
    const char *slash = text.length ? memchr(text.start, '/', text.length) : NULL;
    *numerator = slash ? (Span){text.start, slash - text.start} : text;
    *denominator = slash ? (Span){slash + 1, text.length - numerator->length - 1} : (Span){"1", 1};
    return slash != NULL;
}

gboolean number_parse(Span text, gboolean decimal_comma, double *value)
{
    Span numerator, denominator;
    if (!split_fraction(text, &numerator, &denominator))
        return parse_plain(text, decimal_comma, value);
    double top, bottom;
    if (!parse_plain(numerator, decimal_comma, &top) ||
        !parse_plain(denominator, decimal_comma, &bottom))
        return FALSE;
    *value = top / bottom;
    return isfinite(*value);
}

/* Whether `target` now holds the text's number with no rounding. */
static gboolean read_exactly(mpfr_t target, Span text)
{
    char spelled[NUMBER_MAX_LENGTH + 1];
    return respell(text, TRUE, spelled) && mpfr_strtofr(target, spelled, NULL, 0, MPFR_RNDN) == 0;
}

gboolean number_is_exact(Span text, FloatFormat format)
{
    double value;
    g_return_val_if_fail(number_parse(text, TRUE, &value), FALSE);
    if (!isfinite(value))
        return TRUE;

    Span numerator, denominator;
    split_fraction(text, &numerator, &denominator);
    mpfr_t top, bottom;
    mpfr_inits2((mpfr_prec_t)4 * NUMBER_MAX_LENGTH, top, bottom, NULL);
    gboolean exact = read_exactly(top, numerator) && read_exactly(bottom, denominator) &&
                     mpfr_mul_d(bottom, bottom, float_round(format, value), MPFR_RNDN) == 0 &&
                     mpfr_equal_p(top, bottom);
    mpfr_clears(top, bottom, NULL);
    return exact;
}

char *number_format_digits(char buffer[NUMBER_BUFFER_SIZE], int digits, double value)
{
    if (isnan(value))
        return memcpy(buffer, "nan", sizeof "nan");
    char conversion[] = {'%', '.', (char)('0' + digits / 10), (char)('0' + digits % 10), 'g', '\0'};
    return g_ascii_formatd(buffer, NUMBER_BUFFER_SIZE, conversion, value);
}

char *number_format(char buffer[NUMBER_BUFFER_SIZE], FloatFormat format, double value)
{
    value = float_round(format, value);
    if (!isfinite(value) || (value == rint(value) && fabs(value) < 1e15))
        return number_format_digits(buffer, 17, value);

    /* %g drops trailing zeros, so the digits that the format always keeps cover anything shorter.
     */
    const FloatTraits *traits = float_traits(format);
    gboolean subnormal = ilogb(value) < traits->min_exponent;
    int digits = subnormal ? 1 : (int)((traits->precision - 1) * (G_LN2 / G_LN10));
    while (float_round(format, g_ascii_strtod(number_format_digits(buffer, digits, value), NULL)) !=
           value)
        digits++;
    return buffer;
}

char *ulps_format(char buffer[NUMBER_BUFFER_SIZE], double ulps)
{
    if (!isfinite(ulps) || ulps == 0 || ulps < 0.005)
        g_strlcpy(buffer,
                  isnan(ulps)   ? "–"
                  : isinf(ulps) ? "∞"
                  : ulps == 0   ? "0"
                                : "<0.01",
                  NUMBER_BUFFER_SIZE);
    else if (ulps == rint(ulps) && ulps < 1e6)
        g_ascii_formatd(buffer, NUMBER_BUFFER_SIZE, "%.0f", ulps);
    else
        g_ascii_formatd(buffer, NUMBER_BUFFER_SIZE,
                        ulps < 10    ? "%.2f"
                        : ulps < 100 ? "%.1f"
                        : ulps < 1e6 ? "%.0f"
                                     : "%.2e",
                        ulps);
    return buffer;
}

int number_parse_size(const char *text, guint64 *sizes, int most)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\s*[xX×]\\s*", text, 0, 0);
    int count = parts ? (int)g_strv_length(parts) : 0;
    if (count > most)
        return 0;
    for (int i = 0; i < count; i++)
        if (!g_ascii_string_to_unsigned(parts[i], 10, 1, G_MAXINT64, &sizes[i], NULL))
            return 0;
    return count;
}
