/* An expression with a type chosen for every step. */
#pragma once

#include "precision/expression/expression.h"

/* In every row but the last, all numbers and operations have the row's type. */
typedef enum { ROW_F16, ROW_BF16, ROW_TF32, ROW_F32, ROW_PAIR, ROW_F64, ROW_C, ROW_COUNT } Row;

/* A side, and how it is compiled. */
typedef enum {
    BUILD_CPU,
    BUILD_CPU_FMA,
    BUILD_CPU_X87,
    BUILD_GPU,
    BUILD_GPU_NO_FMA,
    BUILD_GPU_FAST,
    BUILD_COUNT,
} Build;

/* Step i is the expression's node i. */
typedef struct {
    guint count;
    Step *steps;
    Slot *inputs;
} Program;

Program *program_new(const Expression *expression, Row row);
void program_free(Program *program);

static inline ValueType program_type(const Program *program)
{
    return program->steps[program->count - 1].result;
}

/* A copy of the steps in which each product that feeds a sum is fused with it, if the build
 * fuses, and floats are flushed, if it flushes. */
Step *program_model(const Program *program, Build build);

/* The multiplication that is this operand of a sum, looking through signs; else −1. */
int program_find_product(const Program *program, int sum, int operand, gboolean *negated);

/* Names for options and JSON, which never change, and translated ones for people. */
const char *row_name(Row row);
const char *row_title(Row row);
const char *build_name(Build build);
const char *build_title(Build build);

gboolean row_parse(const char *name, Row *row, GError **error);

/* Looks among the three builds from `first` on. */
gboolean build_parse(const char *name, Build first, Build *build, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)
