/* What a wrong answer of a reduction says of its cause by its value alone. */
#include "program/findings/findings.h"

#include "check/evidence/code.h"

#include <glib/gi18n.h>
#include <math.h>

#define NEAR_A_HALF 0.05

const char *advise_on_answer(const Evidence *evidence, double cpu, double gpu)
{
    /* In a search, a 0 beats every negative number, or for a minimum every positive one. */
    if (gpu == 0 && cpu < 0 && code_anywhere_matches(evidence, "(?<![a-z])f?max|Max"))
        return _("The GPU’s answer is 0. If it should be the largest of negative numbers, look for "
                 "a 0 that is a starting value, or that spare threads hold. Use -INFINITY there, "
                 "or INT_MIN for whole numbers.");
    if (gpu == 0 && cpu > 0 && code_anywhere_matches(evidence, "(?<![a-z])f?min|Min"))
        return _("The GPU’s answer is 0. If it should be the smallest of positive numbers, look "
                 "for a 0 that is a starting value, or that spare threads hold. Use INFINITY "
                 "there, or INT_MAX for whole numbers.");
    if (fabs(gpu / cpu - 0.5) < NEAR_A_HALF &&
        code_anywhere_matches(evidence, "/= ?2\\b|>>= ?1\\b"))
        return _("The GPU’s answer is about half of the CPU’s. A sum by halving may lack a step: "
                 "the first distance should be half of the values, and the last should be 1.");
    return NULL;
}
