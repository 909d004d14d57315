/* Private to this folder: the stages of a comparison. */
#pragma once

#include "check/compare/compare.h"

/* The usual threshold for float and double, in ULP of the scale: what sums of some thousands of
 * terms reach in another order. */
#define COMPARE_WIDE_ULPS 256

/* What a difference at this entry is measured against. */
double compare_scale(const Comparison *comparison, gsize index, double first, double second);

/* Whether these two values, at this entry, are within the threshold. */
gboolean compare_agrees(const Comparison *comparison, gsize index, double first, double second);

/* Looks for a pattern among the entries that are beyond the threshold. */
void compare_find_structure(Comparison *comparison);

/* The format that the data seem to have been computed in. */
FloatFormat compare_guess_format(const Pairing *pairing);

/* Sets the narrower format, if one explains the differences. */
void compare_find_narrower(Comparison *comparison);

/* Fills in the sentence, the explanation and the threshold, once there is a verdict. */
void compare_describe(Comparison *comparison);
