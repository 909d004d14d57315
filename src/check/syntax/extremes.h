/* Statements that keep a largest or a smallest value in one place. Threads that race there need an
 * atomic, though the test and the store may look as if a barrier could part them. */
#pragma once

#include "check/syntax/statements.h"

typedef struct {
    gssize first, last;
} LexemeRange;

/* "if (m > *best) *best = m;" or "*best = max(*best, m);". */
typedef struct {
    const Statement *whole;
    LexemeRange target, value;
    gboolean is_largest;
} Extreme;

/* Whether there is one that has both lines. A step of a reduction by halving is none. */
gboolean extreme_find(const Syntax *syntax, guint line, guint other_line, Extreme *found);
