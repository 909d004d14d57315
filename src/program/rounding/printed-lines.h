/* Pairs a result that names no side with the CPU's, on the line before it or after it. */
#pragma once

#include "program/rounding/printed.h"

/* Adds at most `most` to `pairs`, as for "Sum: 5" above "Expected: 6" or "CPU sum: 6". */
void printed_pair_lines(Span output, guint most, GArray *pairs);
