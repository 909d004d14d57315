/* How a result should strike its reader. A lab decides that; the window only picks the colour. */
#pragma once

#include "base/verdict.h"

typedef enum { TONE_NEUTRAL, TONE_GOOD, TONE_ROUNDING, TONE_CAUTION, TONE_BAD } Tone;

static inline Tone tone_of_verdict(Verdict verdict)
{
    static const Tone by_verdict[] = {
        [VERDICT_IDENTICAL] = TONE_GOOD,    [VERDICT_CLEAN] = TONE_GOOD,
        [VERDICT_ROUNDING] = TONE_ROUNDING, [VERDICT_LOWER_PRECISION] = TONE_CAUTION,
        [VERDICT_UNDECIDED] = TONE_CAUTION, [VERDICT_WRONG] = TONE_BAD,
    };
    return by_verdict[verdict];
}
