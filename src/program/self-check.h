/* Reads what a program prints about its own result. */
#pragma once

#include "base/text.h"

/* The first line that plainly tells of a failure: "Test FAILED", "12 mismatches"; but not "0
 * errors" or "max error: 1e-7". Its number is 0 if there is none. */
typedef struct {
    Span text;
    gsize number;
} OutputLine;
OutputLine output_find_failure(Span output);

/* Whether it has a word such as "passed" or "correct" anywhere. */
gboolean output_tells_of_success(Span output);

/* The first line where two outputs differ, whatever their line ends and the blanks before those.
 * Its number is 0 if there is none. A text that has ended has a NULL start. */
typedef struct {
    Span actual, expected;
    gsize number;
} OutputDifference;
OutputDifference output_compare(Span actual, Span expected);
