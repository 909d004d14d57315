/* What the user has put into the Precision tab's four views, as a lab keeps it. Texts are as
 * typed. The lab owns every member. */
#pragma once

#include "base/float-format.h"
#include "base/inputs.h"
#include "precision/expression/focus.h"
#include "precision/sum/sum-source.h"

typedef enum { VIEW_EXPRESSION, VIEW_SUM, VIEW_SWEEP, VIEW_COMPARE, VIEW_COUNT } PrecisionViewId;

/* No row was chosen, so the evaluation chooses one. */
#define ROW_AUTO ROW_COUNT
/* The user's numbers are summed, not a pattern. */
#define PATTERN_GIVEN PATTERN_COUNT

typedef enum {
    COMPARED_F16 = FLOAT_F16,
    COMPARED_BF16 = FLOAT_BF16,
    COMPARED_F32 = FLOAT_F32,
    COMPARED_F64 = FLOAT_F64,
    COMPARED_DETECT, /* found from the numbers */
} ComparedType;

/* Numbers that were typed, or else a file of them. */
typedef struct {
    char *text;
    AttachedFile file;
} NumberInput;

typedef struct {
    char *expression, *variables;
    OPTIONAL(EvalRow) row;
    OPTIONAL(EvalBuild) cpu, gpu;
} ExpressionInputs;

typedef struct {
    OPTIONAL(SumPattern) source;
    char *count;
    NumberInput numbers;
} SumInputs;

typedef struct {
    char *expression, *variables;
    char *from, *to;
    OPTIONAL(EvalRow) row;
    OPTIONAL(EvalBuild) cpu, gpu;
} SweepInputs;

typedef struct {
    NumberInput first, second;
    OPTIONAL(ComparedType) type;
    char *tolerance;
} CompareInputs;

typedef struct {
    OPTIONAL(PrecisionViewId) view; /* the one in sight */
    ExpressionInputs expression;
    SumInputs sum;
    SweepInputs sweep;
    CompareInputs compare;
} PrecisionInputs;
