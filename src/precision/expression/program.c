#include "precision/expression/program.h"

#include "base/errors.h"
#include "precision/expression/operation.h"

#include <glib/gi18n.h>

static const struct {
    const char *name;
    ValueType type;
} rows[ROW_COUNT] = {
    {"f16", TYPE_F16}, {"bf16", TYPE_BF16},          {"tf32", TYPE_TF32},
    {"f32", TYPE_F32}, {"double-single", TYPE_PAIR}, {"f64", TYPE_F64},
    {"c", TYPE_F64},
};

static const struct {
    const char *name, *title;
} builds[BUILD_COUNT] = {
    {"plain", N_("Plain")},
    {"fma", "FMA"},
    {"x87", "x87"},
    {"default", N_("Default")},
    {"no-fma", "--fmad=false"},
    {"fast-math", "--use_fast_math"},
};

static Step retype(Step step, ValueType type)
{
    if (step.op == OP_CAST && type_is_whole(step.type))
        step.op = OP_TRUNC;
    if (type != TYPE_F32)
        step.flags &= ~STEP_INTRINSIC;
    step.type = step.result = type;
    return step;
}

Program *program_new(const Expression *expression, Row row)
{
    Program *program = g_new(Program, 1);
    guint count = expression->count;
    *program = (Program){count, g_new(Step, count), g_new0(Slot, count)};
    for (guint i = 0; i < count; i++) {
        const Node *node = &expression->nodes[i];
        Step *step = &program->steps[i];
        *step = row == ROW_C ? node->step : retype(node->step, rows[row].type);
        step->flags |= node->name ? STEP_STORED : 0;
        if (step->op == OP_INPUT)
            program->inputs[i] = node_input(node, step->type);
    }
    return program;
}

void program_free(Program *program)
{
    if (!program)
        return;
    g_free(program->steps);
    g_free(program->inputs);
    g_free(program);
}

int program_find_product(const Program *program, int sum, int operand, gboolean *negated)
{
    const Step *steps = program->steps;
    int type = steps[sum].type, at = steps[sum].operands[operand];
    *negated = FALSE;
    if (!op_is_sum(steps[sum].op) || steps[sum].flags & STEP_UNFUSED || type == TYPE_TF32 ||
        type > TYPE_F64)
        return -1;
    for (; steps[at].type == type && (steps[at].op == OP_NEGATE || steps[at].op == OP_CAST);
         at = steps[at].operands[0])
        *negated ^= steps[at].op == OP_NEGATE;
    gboolean fuses =
        steps[at].type == type && steps[at].op == OP_MULTIPLY && !(steps[at].flags & STEP_UNFUSED);
    return fuses ? at : -1;
}

/* Of two products the left one is fused, as compilers do. */
static void fuse(const Program *program, int sum, Step *step)
{
    gboolean subtracts = step->op == OP_SUBTRACT, negated;
    for (int operand = 0; operand < 2; operand++) {
        int product = program_find_product(program, sum, operand, &negated);
        if (product < 0)
            continue;
        step->op = OP_FMA;
        step->flags |= (negated != (subtracts && operand == 1) ? STEP_NEGATE_PRODUCT : 0) |
                       (subtracts && operand == 0 ? STEP_NEGATE_ADDEND : 0);
        step->operands[2] = step->operands[1 - operand];
        memcpy(step->operands, program->steps[product].operands, 2 * sizeof(short));
        return;
    }
}

Step *program_model(const Program *program, Build build)
{
    Step *steps = g_memdup2(program->steps, program->count * sizeof(Step));
    for (guint i = 0; i < program->count; i++) {
        if (build == BUILD_CPU_FMA || build == BUILD_GPU || build == BUILD_GPU_FAST)
            fuse(program, (int)i, &steps[i]);
        gboolean in_float = steps[i].type == TYPE_F32 || steps[i].type == TYPE_TF32;
        if (build == BUILD_GPU_FAST && in_float && steps[i].op != OP_CAST)
            steps[i].flags |= STEP_FLUSH;
    }
    return steps;
}

const char *row_name(Row row)
{
    return rows[row].name;
}

const char *row_title(Row row)
{
    return row == ROW_C ? _("as C") : type_name(rows[row].type);
}

const char *build_name(Build build)
{
    return builds[build].name;
}

const char *build_title(Build build)
{
    return _(builds[build].title);
}

gboolean row_parse(const char *name, Row *row, GError **error)
{
    for (*row = 0; *row < ROW_COUNT; (*row)++)
        if (span_equals(span_of(name), row_name(*row)) ||
            span_equals(span_of(name), row_title(*row)))
            return TRUE;
    g_autofree char *quoted = span_quote(span_of(name));
    return fail(error, LOCKSTEP_ERROR_INPUT,
                _("%s is not a type. Use f16, bf16, tf32, f32, double-single, f64 or c."), quoted);
}

gboolean build_parse(const char *name, Build first, Build *build, GError **error)
{
    for (*build = first; *build < first + 3; (*build)++)
        if (span_equals(span_of(name), build_name(*build)))
            return TRUE;
    g_autofree char *quoted = span_quote(span_of(name));
    return fail(error, LOCKSTEP_ERROR_INPUT, _("%s is not a build. Use %s, %s or %s."), quoted,
                build_name(first), build_name(first + 1), build_name(first + 2));
}
