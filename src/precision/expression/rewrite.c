/* Writes a formula out as C, step by step, with the changes that a remedy asks for. */
#include "precision/expression/rewrite.h"

#include "precision/expression/operation.h"

typedef struct {
    const Expression *expression;
    const Formula *formula;
    FormulaStep *steps; /* with the changes made */
    Rewrite changes;
    GString *text;
} Writer;

static void write_operand(Writer *writer, int index, int precedence, ValueType wanted);

static void write_input(Writer *writer, int index)
{
    const ExpressionNode *node = &writer->expression->nodes[index];
    ValueType type = writer->steps[index].type;
    if (type == node->step.type && type != TYPE_F64) {
        g_string_append(writer->text, node->text);
    } else if (g_regex_match_simple("^-?[0-9.]+(e[-+]?[0-9]+)?$", node->text, G_REGEX_CASELESS,
                                    0)) {
        g_string_append_printf(writer->text, "%s%s%s", node->text,
                               strpbrk(node->text, ".eE") ? "" : ".0", type == TYPE_F32 ? "f" : "");
    } else {
        g_string_append_printf(writer->text, "(%s)%s", type_name(type), node->text);
    }
}

static void write_call(Writer *writer, const FormulaStep *step, const char *function)
{
    g_string_append_printf(writer->text, "%s(", function);
    for (int k = 0; k < operation_of(step->op)->arity; k++) {
        gboolean negated = (k == 0 && step->flags & STEP_NEGATE_PRODUCT) ||
                           (k == 2 && step->flags & STEP_NEGATE_ADDEND);
        g_string_append_printf(writer->text, "%s%s", k ? ", " : "", negated ? "-" : "");
        write_operand(writer, step->operands[k], negated ? PRECEDENCE_ATOM : 0, step->type);
    }
    g_string_append_c(writer->text, ')');
}

static int precedence_of(const FormulaStep *step)
{
    g_autofree char *function = operation_function_name(step);
    if (step->result == TYPE_F32 && step->type == TYPE_F64)
        return PRECEDENCE_UNARY;
    return function ? PRECEDENCE_ATOM
                    : operation_of(step->op == OP_FMOD ? OP_DIVIDE : step->op)->precedence;
}

static void write_step(Writer *writer, int index)
{
    const FormulaStep *step = &writer->steps[index];
    const Operation *operation = operation_of(step->op);
    g_autofree char *function = operation_function_name(step);
    int precedence = precedence_of(step);
    if (step->op == OP_INPUT) {
        write_input(writer, index);
    } else if (function) {
        g_string_append(writer->text, precedence == PRECEDENCE_UNARY ? "(float)" : "");
        write_call(writer, step, function);
    } else if (operation->arity == 1) {
        if (step->op == OP_CAST)
            g_string_append_printf(writer->text, "(%s)", type_name(step->type));
        g_string_append(writer->text, operation->spelling);
        write_operand(writer, step->operands[0], PRECEDENCE_ATOM,
                      step->op == OP_CAST ? TYPE_INT : step->type);
    } else {
        write_operand(writer, step->operands[0], precedence + (step->op == OP_SELECT), step->type);
        for (int k = 1; k < operation->arity; k++) {
            g_string_append_printf(writer->text, " %s ",
                                   k == 2                ? ":"
                                   : step->op == OP_FMOD ? "%"
                                                         : operation->spelling);
            write_operand(writer, step->operands[k], precedence + 1, step->type);
        }
    }
}

/* A name that was defined twice now stands for two variables. */
static void write_name(Writer *writer, int index)
{
    const ExpressionNode *nodes = writer->expression->nodes;
    g_string_append(writer->text, nodes[index].name);
    for (int i = 0; i < index; i++) {
        if (g_strcmp0(nodes[i].name, nodes[index].name) == 0) {
            g_string_append_printf(writer->text, "_%d", index);
            return;
        }
    }
}

static void write_operand(Writer *writer, int index, int precedence, ValueType wanted)
{
    const FormulaStep *step = &writer->steps[index];
    const ExpressionNode *node = &writer->expression->nodes[index];
    /* C would do this in the operand's own type. */
    if (step->result != wanted && !type_is_whole(wanted) &&
        (op_is_test(step->op) || (writer->changes & REWRITE_WIDE && step->result == TYPE_F32))) {
        g_string_append_printf(writer->text, "(%s)", type_name(wanted));
        precedence = PRECEDENCE_UNARY;
    }
    if (node->name) {
        write_name(writer, index);
        return;
    }
    gboolean bracketed =
        precedence_of(step) < precedence ||
        (precedence == PRECEDENCE_ATOM && step->op == OP_INPUT && node->text[0] == '-');
    g_string_append(writer->text, bracketed ? "(" : "");
    write_step(writer, index);
    g_string_append(writer->text, bracketed ? ")" : "");
}

static void make_changes(Writer *writer)
{
    const Formula *formula = writer->formula;
    for (guint i = 0; i < formula->count; i++) {
        FormulaStep *step = &writer->steps[i];
        for (int k = 0; k < 2 && writer->changes & REWRITE_FORBID_FUSING; k++) {
            int product = formula_find_product(formula, (int)i, k, &(gboolean){0});
            if (product >= 0)
                writer->steps[product].flags |= STEP_UNFUSED;
        }
        if (writer->changes & (REWRITE_NO_INTRINSICS | REWRITE_WIDE_FUNCTIONS | REWRITE_WIDE))
            step->flags &= ~STEP_INTRINSIC;
        if (step->type == TYPE_F32 && step->op != OP_INPUT && writer->changes & REWRITE_WIDE)
            step->type = step->result = TYPE_F64;
        if (op_is_library(step->op) && writer->changes & REWRITE_WIDE_FUNCTIONS)
            step->type = TYPE_F64;
        if (op_is_test(step->op))
            step->result = TYPE_INT;
    }
}

void rewrite(const Expression *expression, const Formula *formula, Rewrite changes, char **text,
             char **variables)
{
    g_autofree FormulaStep *steps =
        formula_model(formula, changes & REWRITE_FUSE ? BUILD_CPU_FMA : BUILD_CPU);
    Writer writer = {.expression = expression,
                     .formula = formula,
                     .steps = steps,
                     .changes = changes,
                     .text = g_string_new(NULL)};
    make_changes(&writer);
    for (guint i = 0; i < formula->count; i++) {
        if (!expression->nodes[i].name)
            continue;
        g_string_append_printf(writer.text, "%s%s ", writer.text->len ? "; " : "",
                               type_name(steps[i].result));
        write_name(&writer, (int)i);
        g_string_append(writer.text, " = ");
        write_step(&writer, (int)i);
    }
    *variables = g_string_free(writer.text, FALSE);

    int last = (int)formula->count - 1;
    gboolean narrowed = formula_type(formula) == TYPE_F32 && steps[last].result != TYPE_F32;
    writer.text = g_string_new(narrowed ? "(float)" : "");
    write_operand(&writer, last, narrowed ? PRECEDENCE_UNARY : 0, steps[last].result);
    *text = g_string_free(writer.text, FALSE);
}
