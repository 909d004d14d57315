/* Writes a formula out again as C, with changes that may bring the two sides together. */
#pragma once

#include "precision/expression/formula.h"

typedef enum {
    REWRITE_FUSE = 1,           /* a*b + c becomes fmaf(a, b, c) */
    REWRITE_FORBID_FUSING = 2,  /* and here __fmul_rn(a, b) + c */
    REWRITE_WIDE_FUNCTIONS = 4, /* sinf(x) becomes (float)sin(x) */
    REWRITE_NO_INTRINSICS = 8,
    REWRITE_WIDE = 16, /* floats come in and go out, and all between is double */
} Rewrite;

/* For a formula in C's own types. Run as C, the unchanged text gives the formula's result. */
void rewrite(const Expression *expression, const Formula *formula, Rewrite changes, char **text,
             char **variables);
