/* How finely a program printed its numbers, as far as the numbers show it. */
#pragma once

#include "base/text.h"

#define PRINTING_MAX_DIGITS 24

/* Starts as all zeros. */
typedef struct {
    gsize count, fractional;              /* numbers seen, and those with a digit after the point */
    gsize fixed[PRINTING_MAX_DIGITS + 1]; /* those without an exponent, by their decimals */
    /* Those with a point or an exponent, by their significant digits. */
    gsize digits[PRINTING_MAX_DIGITS + 1];
    int most_digits;
    gboolean has_hexadecimal;

    /* Set by printing_settle(); at most one of them is not 0, and neither is for exact values. */
    int decimals, significant;
} Printing;

/* The length of the number that begins at `text`, or 0. `point` is the decimal mark. */
gsize printing_number_length(const char *text, char point);

void printing_add(Printing *printing, Span number);

/* Adds every number in a table's text. */
void printing_add_text(Printing *printing, const char *text, gboolean has_fractions);

/* Call it once every number has been added. */
void printing_settle(Printing *printing);

/* How far the program's own value can be from this printed one. */
double printing_doubt(const Printing *printing, double value);

/* "6 decimals", "9 significant digits", or NULL for exact values. */
char *printing_describe(const Printing *printing);
