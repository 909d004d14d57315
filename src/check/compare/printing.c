/* Counts the digits of printed numbers, to learn the format that printed them. */
#include "check/compare/printing.h"

#include <glib/gi18n.h>
#include <math.h>

/* %g and C++'s streams print this many, and drop the zeros at the end. */
#define USUAL_DIGITS 6
/* Fewer numbers than this cannot show a pattern in their lengths. */
#define ENOUGH_NUMBERS 8

static gsize count_digits(const char *text, gboolean hexadecimal)
{
    gsize length = 0;
    while (hexadecimal ? g_ascii_isxdigit(text[length]) : g_ascii_isdigit(text[length]))
        length++;
    return length;
}

gsize printing_number_length(const char *text, char point)
{
    gboolean hexadecimal =
        text[0] == '0' && g_ascii_tolower(text[1]) == 'x' && g_ascii_isxdigit(text[2]);
    const char *at = text + (hexadecimal ? 2 : 0);
    gsize whole = count_digits(at, hexadecimal);
    at += whole;
    gsize decimals = *at == point ? count_digits(at + 1, hexadecimal) : 0;
    if (whole + decimals == 0 || (whole == 0 && point == ','))
        return 0;
    at += decimals ? decimals + 1 : 0;
    const char *letter = at + (*at == '.' && !decimals);
    if (*letter && strchr(hexadecimal ? "pP" : "eEdD", *letter)) {
        const char *power = letter + (letter[1] == '+' || letter[1] == '-' ? 2 : 1);
        if (count_digits(power, FALSE))
            at = power + count_digits(power, FALSE);
    }
    return at - text;
}

void printing_add(Printing *printing, Span number)
{
    int digits = 0, decimals = 0;
    gboolean has_point = FALSE, has_fraction = FALSE;
    gsize at = 0;
    for (; at < number.length && !g_ascii_isalpha(number.start[at]); at++) {
        char character = number.start[at];
        has_point |= character == '.' || character == ',';
        if (!g_ascii_isdigit(character))
            continue;
        digits += digits > 0 || character != '0';
        decimals += has_point;
        has_fraction |= has_point && character != '0';
    }
    gboolean has_exponent = at < number.length;
    printing->has_hexadecimal |= has_exponent && g_ascii_tolower(number.start[at]) == 'x';
    printing->count++;
    printing->fractional += has_fraction || has_exponent;
    printing->most_digits = MAX(printing->most_digits, digits);
    if (!has_exponent)
        printing->fixed[MIN(decimals, PRINTING_MAX_DIGITS)]++;
    if (has_exponent || has_point)
        printing->digits[MIN(digits, PRINTING_MAX_DIGITS)]++;
}

void printing_add_text(Printing *printing, const char *text, gboolean has_fractions)
{
    Printing with[2] = {0};
    for (int commas = 0; commas < 2; commas++) {
        for (const char *at = text; *at;) {
            gsize length = printing_number_length(at, commas ? ',' : '.');
            if (length)
                printing_add(&with[commas], (Span){at, length});
            at += MAX(length, 1);
        }
        /* Points that give most numbers a fraction are the decimal mark. */
        if (!has_fractions || with[0].count - with[0].fixed[0] > with[0].count / 4)
            break;
    }
    gboolean commas_may_be_decimal =
        strchr(text, ';') || !strchr(text, '.') || with[0].fractional * 8 < with[1].fractional;
    gboolean has_decimal_commas =
        commas_may_be_decimal && with[1].fractional > 0 && with[1].fixed[0] < with[1].count;
    *printing = with[has_decimal_commas];
}

static int commonest(const gsize *counts)
{
    int best = 1;
    for (int i = 2; i <= PRINTING_MAX_DIGITS; i++)
        best = counts[i] >= counts[best] ? i : best;
    return best;
}

/* Nine numbers in ten with the same decimals were printed as by %.3f; else as by %e or %g. */
void printing_settle(Printing *printing)
{
    int decimals = commonest(printing->fixed), digits = commonest(printing->digits);
    gsize whole = printing->fixed[0], others = printing->count - whole;
    if (printing->has_hexadecimal || printing->count == 0)
        return;
    /* Python writes 2.0 for an exact 2, and one short number may be anything: neither is %.1f. */
    gboolean is_fixed = printing->fixed[decimals] * 10 >= others * 9 &&
                        printing->fixed[decimals] > whole / 2 &&
                        (decimals > 1 || (printing->fractional > 0 && others >= ENOUGH_NUMBERS));
    if (is_fixed && (others >= ENOUGH_NUMBERS || decimals > 2 || whole == 0))
        printing->decimals = decimals;
    else if (others > 0 && digits == printing->most_digits && digits > 2 &&
             (printing->digits[digits] == printing->count ||
              (others >= ENOUGH_NUMBERS && printing->digits[digits] * 3 > others * 2)))
        printing->significant = digits;
    else
        printing->significant = MAX(printing->most_digits, USUAL_DIGITS);
}

double printing_doubt(const Printing *printing, double value)
{
    if (printing->decimals)
        return exp10(-printing->decimals) / 2;
    if (!printing->significant || value == 0 || !isfinite(value))
        return 0;
    return exp10(floor(log10(fabs(value))) + 1 - printing->significant) / 2;
}

char *printing_describe(const Printing *printing)
{
    if (printing->decimals)
        return g_strdup_printf(ngettext("%d decimal", "%d decimals", printing->decimals),
                               printing->decimals);
    if (printing->significant)
        return g_strdup_printf(
            ngettext("%d significant digit", "%d significant digits", printing->significant),
            printing->significant);
    return NULL;
}
