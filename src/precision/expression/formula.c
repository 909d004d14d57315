/* Gives each step of an expression its type, and models what compilers fuse and flush. */
#include "precision/expression/formula.h"

#include "precision/expression/operation.h"

static FormulaStep retype(FormulaStep step, ValueType type)
{
    if (step.op == OP_CAST && type_is_whole(step.type))
        step.op = OP_TRUNC;
    if (type != TYPE_F32)
        step.flags &= ~STEP_INTRINSIC;
    step.type = step.result = type;
    return step;
}

Formula *formula_new(const Expression *expression, EvalRow row)
{
    Formula *formula = g_new(Formula, 1);
    guint count = expression->count;
    *formula = (Formula){
        .count = count, .steps = g_new(FormulaStep, count), .inputs = g_new0(Slot, count)};
    for (guint i = 0; i < count; i++) {
        const ExpressionNode *node = &expression->nodes[i];
        FormulaStep *step = &formula->steps[i];
        *step = row == ROW_C ? node->step : retype(node->step, row_type(row));
        step->flags |= node->name ? STEP_STORED : 0;
        if (step->op == OP_INPUT)
            formula->inputs[i] = node_input(node, step->type);
    }
    return formula;
}

void formula_free(Formula *formula)
{
    if (!formula)
        return;
    g_free(formula->steps);
    g_free(formula->inputs);
    g_free(formula);
}

int formula_find_product(const Formula *formula, int sum, int operand, gboolean *negated)
{
    const FormulaStep *steps = formula->steps;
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
static void fuse(const Formula *formula, int sum, FormulaStep *step)
{
    gboolean subtracts = step->op == OP_SUBTRACT, negated;
    for (int operand = 0; operand < 2; operand++) {
        int product = formula_find_product(formula, sum, operand, &negated);
        if (product < 0)
            continue;
        step->op = OP_FMA;
        step->flags |= (negated != (subtracts && operand == 1) ? STEP_NEGATE_PRODUCT : 0) |
                       (subtracts && operand == 0 ? STEP_NEGATE_ADDEND : 0);
        step->operands[2] = step->operands[1 - operand];
        memcpy(step->operands, formula->steps[product].operands, 2 * sizeof(short));
        return;
    }
}

FormulaStep *formula_model(const Formula *formula, EvalBuild build)
{
    FormulaStep *steps = g_memdup2(formula->steps, formula->count * sizeof(FormulaStep));
    for (guint i = 0; i < formula->count; i++) {
        if (build == BUILD_CPU_FMA || build == BUILD_GPU || build == BUILD_GPU_FAST)
            fuse(formula, (int)i, &steps[i]);
        gboolean in_float = steps[i].type == TYPE_F32 || steps[i].type == TYPE_TF32;
        if (build == BUILD_GPU_FAST && in_float && steps[i].op != OP_CAST)
            steps[i].flags |= STEP_FLUSH;
    }
    return steps;
}
