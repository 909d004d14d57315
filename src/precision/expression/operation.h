/* How operations and types are spelled, in expressions and in C. */
#pragma once

#include "base/text.h"
#include "precision/step.h"

#define PRECEDENCE_SELECT 1
#define PRECEDENCE_UNARY 8
#define PRECEDENCE_ATOM 9

typedef struct {
    const char *spelling; /* "+" or "sin" */
    int arity;
    int precedence; /* PRECEDENCE_ATOM for a function */
} Operation;

const Operation *operation_of(Op op);

static inline gboolean op_is_library(Op op)
{
    return op >= OP_FIRST_LIBRARY;
}

static inline gboolean op_is_sum(Op op)
{
    return op == OP_ADD || op == OP_SUBTRACT;
}

/* It yields 0 or 1. */
static inline gboolean op_is_test(Op op)
{
    return op >= OP_AND && op <= OP_NOT_EQUAL;
}

/* Fills in the op, flags and type that a call of `name` stands for. The type of abs, min and max
 * is that of their arguments, and comes back as TYPE_INT. */
gboolean operation_find_function(Span name, FormulaStep *step);

/* The name by which CUDA calls a step of floats or doubles, or NULL if it is an operator. */
char *operation_function_name(const FormulaStep *step);

/* "float", "int" and so on. */
const char *type_name(ValueType type);
