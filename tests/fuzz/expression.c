/* An expression, and after a form feed its variables. */
#include "base/errors.h"
#include "precision/expression/operation.h"
#include "precision/expression/rewrite.h"
#include "targets.h"

static void check_nodes(const Expression *expression)
{
    g_assert_cmpuint(expression->count, >, 0);
    for (guint i = 0; i < expression->count; i++) {
        const ExpressionNode *node = &expression->nodes[i];
        g_autofree char *label = node_label(node);
        fuzz_check_message(label);
        for (int k = 0; k < operation_of(node->step.op)->arity; k++)
            g_assert_cmpuint(node->step.operands[k], <, i);
    }
}

/* What Make Them Match writes has to parse, unless its brackets and casts pass a limit. */
static void check_round_trip(const Expression *expression, EvalRow row, Rewrite changes)
{
    g_autoptr(Formula) formula = formula_new(expression, row);
    g_autofree char *text = NULL, *variables = NULL;
    rewrite(expression, formula, changes, &text, &variables);
    g_autoptr(GError) error = NULL;
    g_autoptr(Expression) again = expression_parse(text, variables, FALSE, NULL, &error);
    if (!again && !strstr(error->message, "past the limit"))
        g_error("“%s” with “%s”: %s", text, variables, error->message);
}

static Expression *parse(const char *text, const char *variables, gboolean has_argument,
                         char **outcome)
{
    ExpressionPlace place = {.offset = G_MAXINT};
    g_autoptr(GError) error = NULL;
    Expression *expression = expression_parse(text, variables, has_argument, &place, &error);
    if (!expression) {
        g_assert_cmpuint(place.offset + place.length, <=,
                         strlen(place.in_variables ? variables : text));
        *outcome = fuzz_refusal(error);
        return NULL;
    }
    g_assert_no_error(error);
    g_assert_cmpint(expression_argument(expression) != NULL, ==, has_argument);
    check_nodes(expression);
    *outcome = g_strdup_printf("%u nodes", expression->count);
    return expression;
}

char *fuzz_expression(GBytes *input)
{
    g_autofree char *text = fuzz_text(input), *as_sweep = NULL;
    const char *variables = fuzz_split(text, '\f');
    expression_free(parse(text, variables, TRUE, &as_sweep));

    char *outcome;
    g_autoptr(Expression) expression = parse(text, variables, FALSE, &outcome);
    if (expression) {
        guint choice = g_bytes_hash(input);
        formula_free(formula_new(expression, choice % ROW_COUNT));
        check_round_trip(expression, ROW_C, 0);
        check_round_trip(expression, (const EvalRow[]){ROW_F32, ROW_F64, ROW_C}[choice % 3],
                         1 << choice % 5);
    }
    return outcome;
}
