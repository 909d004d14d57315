/* Runs a formula on the CPU: plainly, with FMA, or in the x87's 80 bits. */
#include "precision/expression/operation.h"
#include "precision/expression/run.h"
#include "precision/interpreter.h"

#include <float.h>
#include <glib/gi18n.h>

#define HAS_X87 (LDBL_MANT_DIG == 64)

/* FALSE for what is not done in the x87's registers. */
static gboolean apply_x87(const FormulaStep *step, long double a, long double b,
                          long double *result)
{
    // clang-format off
#define CASE_X87(op, sign) case OP_##op: *result = a sign b; break;
    switch (step->op) {
    CASE_X87(ADD, +) CASE_X87(SUBTRACT, -) CASE_X87(MULTIPLY, *) CASE_X87(DIVIDE, /)
    COMPARISONS(CASE_X87)
    case OP_NEGATE: *result = -a; break;
    case OP_CAST: *result = type_is_whole(step->type) ? truncl(a) : a; return TRUE;
    default: return FALSE;
    }
    // clang-format on
    return !type_is_whole(step->type);
}

static Slot slot_of_extended(long double value)
{
    Slot slot = slot_of((double)value);
    if (!isfinite(value) || slot.high == value)
        return slot;
    if (abs(ilogbl(value)) > DBL_MAX_EXP - 2 * LDBL_MANT_DIG)
        value = frexpl(value, &slot.scale);
    slot.high = (double)value;
    slot.low = (double)(value - slot.high);
    return slot;
}

/* As C has it where FLT_EVAL_METHOD is 2: results keep 80 bits until they are cast, assigned or
 * passed to a function. `slots` holds them as they would be stored. */
static void run_x87(const Formula *formula, Slot *slots, Slot argument, Slot *trace)
{
    g_autofree long double *held = g_new0(long double, formula->count);
    for (guint i = 0; i < formula->count; i++) {
        const FormulaStep *step = &formula->steps[i];
        const short *from = step->operands;
        if (step->op != OP_INPUT)
            slots[i] = step->op == OP_ARGUMENT ? argument : step_run(formula->steps, (int)i, slots);
        gboolean in_register = step->op > OP_ARGUMENT && !slots[i].undefined &&
                               apply_x87(step, held[from[0]], held[from[1]], &held[i]);
        gboolean whole = type_is_whole(step->result);
        if (in_register && !whole)
            slots[i] = slot_of(step->result == TYPE_F32 ? (float)held[i] : (double)held[i]);
        else if (in_register &&
                 !type_is_whole(formula->steps[from[0]].result) + op_is_test(step->op))
            slots[i] = slot_of_whole((long long)held[i]);
        if (!in_register || whole || step->op == OP_CAST || step->flags & STEP_STORED ||
            i + 1 == formula->count)
            held[i] = whole ? (long double)slots[i].whole : slots[i].high;
        if (trace)
            trace[i] = whole || slots[i].undefined ? slots[i] : slot_of_extended(held[i]);
    }
}

void run_on_cpu(FormulaRun *run, EvalBuild build)
{
    const Formula *formula = run->formula;
    ValueType type = formula_type(formula);
    run->missing = NULL;
    run->modelled = build == BUILD_CPU_FMA;
    if (build == BUILD_CPU_X87 && (!HAS_X87 || type < TYPE_F32 || type == TYPE_PAIR)) {
        run->missing = HAS_X87 ? _("not an x87 type") : _("needs an x86 CPU");
        return;
    }
    g_autofree FormulaStep *steps = formula_model(formula, build);
    g_autofree Slot *slots = g_memdup2(formula->inputs, formula->count * sizeof(Slot));
    for (guint i = 0; i < MAX(run->count, 1); i++) {
        Slot argument = slot_of(run->count ? run->arguments[i] : 0);
        if (build == BUILD_CPU_X87)
            run_x87(formula, slots, argument, run->traced ? run->results : NULL);
        else
            steps_run(steps, (int)formula->count, slots, argument);
        if (!run->traced)
            run->results[i] = slots[formula->count - 1];
        else if (build != BUILD_CPU_X87)
            memcpy(run->results, slots, formula->count * sizeof(Slot));
    }
}
