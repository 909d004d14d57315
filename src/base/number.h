/* Numbers as text. Nothing here depends on the locale. */
#pragma once

#include "base/float-format.h"
#include "base/text.h"

#define NUMBER_MAX_LENGTH 1100 /* holds the longest double written out in full */
#define NUMBER_BUFFER_SIZE 40

/* Reads all of `text`: 1.5, 1e-3, 1/3, 0x1.8p3, inf, nan, C's 1.5f or Fortran's 1.5D0. With
 * `decimal_comma` a comma may stand for the point. A number too large for a double fails. */
gboolean number_parse(Span text, gboolean decimal_comma, double *value);

/* Whether `format` holds exactly the number that `text` spells, which must parse. */
gboolean number_is_exact(Span text, FloatFormat format);

/* The shortest text that reads back as the same number of `format`. Returns `buffer`. */
char *number_format(char buffer[NUMBER_BUFFER_SIZE], FloatFormat format, double value);

/* At most `digits` significant digits. Returns `buffer`. */
char *number_format_digits(char buffer[NUMBER_BUFFER_SIZE], int digits, double value);

/* The same into a buffer that lasts to the end of the enclosing block. */
#define NUMBER_TEXT(format, value) number_format((char[NUMBER_BUFFER_SIZE]){0}, format, value)
#define NUMBER_DIGITS(digits, value)                                                               \
    number_format_digits((char[NUMBER_BUFFER_SIZE]){0}, digits, value)

/* An error in ULP to three figures; "–" for NaN. Returns `buffer`. */
char *ulps_format(char buffer[NUMBER_BUFFER_SIZE], double ulps);
#define ULPS_TEXT(ulps) ulps_format((char[NUMBER_BUFFER_SIZE]){0}, ulps)

/* Reads up to `most` whole numbers from 1 up, joined by "x": "640x480". Returns how many there
 * were, or 0 if the text is anything else. */
int number_parse_size(const char *text, guint64 *sizes, int most);
