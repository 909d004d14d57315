/* The answer to "is this difference a bug, or rounding?", which every lab gives. */
#pragma once

/* From best to worst. */
typedef enum {
    VERDICT_IDENTICAL,
    VERDICT_CLEAN, /* of a program: no fault in what was checked, and it reported no failure */
    VERDICT_ROUNDING,
    VERDICT_LOWER_PRECISION,
    VERDICT_UNDECIDED, /* something differs or fails, and the evidence does not say why */
    VERDICT_WRONG,
} Verdict;

/* The name that JSON output uses. Never translated. */
static inline const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_IDENTICAL] = "identical", [VERDICT_CLEAN] = "clean",
        [VERDICT_ROUNDING] = "rounding",   [VERDICT_LOWER_PRECISION] = "lower-precision",
        [VERDICT_UNDECIDED] = "undecided", [VERDICT_WRONG] = "wrong",
    };
    return names[verdict];
}
