#pragma once

/* The answer to "is this difference a bug, or rounding?", from best to worst. */
typedef enum {
    VERDICT_IDENTICAL,
    VERDICT_ROUNDING,
    VERDICT_LOWER_PRECISION,
    VERDICT_WRONG,
} Verdict;

/* The name that JSON output uses. Never translated. */
static inline const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {"identical", "rounding", "lower-precision", "wrong"};
    return names[verdict];
}
