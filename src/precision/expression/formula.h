/* An expression with a type chosen for every step. */
#pragma once

#include "precision/expression/focus.h"

/* Step i is the expression's node i. */
typedef struct {
    guint count;
    FormulaStep *steps;
    Slot *inputs;
} Formula;

Formula *formula_new(const Expression *expression, EvalRow row);
void formula_free(Formula *formula);

static inline ValueType formula_type(const Formula *formula)
{
    return formula->steps[formula->count - 1].result;
}

/* A copy of the steps in which each product that feeds a sum is fused with it, if the build
 * fuses, and floats are flushed, if it flushes. */
FormulaStep *formula_model(const Formula *formula, EvalBuild build);

/* The multiplication that is this operand of a sum, looking through signs; else −1. */
int formula_find_product(const Formula *formula, int sum, int operand, gboolean *negated);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formula, formula_free)
