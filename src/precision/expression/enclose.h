/* The arithmetic behind exact.h. */
#pragma once

#include "precision/expression/exact.h"

/* One operation on true values. `result` keeps its precision and is none of the operands. */
void enclose_operation(ExactValue *result, const FormulaStep *step, const ExactValue *a,
                       const ExactValue *b, const ExactValue *c);

/* Takes `value->rational` as the value. */
void enclose_rational(ExactValue *value);
