/* Reads a number as printf writes it, and notes how many digits it was given. */
#include "program/rounding/printed-token.h"

#include "base/number.h"

#include <math.h>

#define SHORTEST_DOUBT 5e-6 /* of a whole number, which %g may have rounded to six digits */

static gsize count_digits(const char *at, const char *end)
{
    gsize count = 0;
    while (at + count < end && g_ascii_isdigit(at[count]))
        count++;
    return count;
}

/* The end of the number that begins here, or NULL. */
static const char *read_number(const char *start, const char *end, PrintedNumber *number)
{
    const char *at = start + (*start == '-');
    gsize whole = count_digits(at, end), decimals = 0;
    at += whole;
    if (whole > 0 && at < end && *at == '.' && (decimals = count_digits(at + 1, end)))
        at += 1 + decimals;
    double exponent = 0;
    const char *power = at + 1 + (at + 1 < end && (at[1] == '-' || at[1] == '+'));
    gsize powers = at < end && g_ascii_tolower(*at) == 'e' ? count_digits(power, end) : 0;
    if (powers > 0) {
        number_parse((Span){.start = at + 1, .length = power + powers - at - 1}, FALSE, &exponent);
        at = power + powers;
    }
    if (whole == 0 ||
        !number_parse((Span){.start = start, .length = at - start}, FALSE, &number->value))
        return NULL;
    number->is_whole = decimals + powers == 0;
    number->doubt = number->is_whole ? fmin(0.5, SHORTEST_DOUBT * fabs(number->value))
                                     : pow(10, exponent - (double)decimals) / 2;
    return at;
}

gboolean printed_next_token(Span *rest, PrintedToken *token)
{
    const char *end = rest->start + rest->length;
    for (const char *at = rest->start; at < end; at++) {
        gboolean is_joined = at > rest->start && (g_ascii_isalnum(at[-1]) || at[-1] == '_');
        const char *after = is_joined ? NULL : read_number(at, end, &token->number);
        if (!after)
            continue;
        token->before = (Span){.start = rest->start, .length = at - rest->start};
        token->is_index = token->number.is_whole && at > rest->start && at[-1] == '[';
        token->after = *rest = (Span){.start = after, .length = end - after};
        return TRUE;
    }
    return FALSE;
}
