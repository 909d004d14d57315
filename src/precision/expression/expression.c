/* What can be asked of a parsed expression: its argument, and its nodes' labels and values. */
#include "precision/expression/expression.h"

#include "precision/interpreter.h"

/* Characters: a label has to fit in a sentence and in a table. */
#define LABEL_LENGTH 44
/* Far more than any type holds. */
#define INPUT_BITS 200

void expression_free(Expression *expression)
{
    if (!expression)
        return;
    for (guint i = 0; i < expression->count; i++) {
        g_free(expression->nodes[i].text);
        g_free(expression->nodes[i].name);
        mpq_clear(expression->nodes[i].rational);
    }
    g_free(expression->nodes);
    g_free(expression);
}

const char *expression_argument(const Expression *expression)
{
    for (guint i = 0; i < expression->count; i++)
        if (expression->nodes[i].step.op == OP_ARGUMENT)
            return expression->nodes[i].text;
    return NULL;
}

char *node_label(const ExpressionNode *node)
{
    g_autofree char *text = g_strdup(node->name ? node->name : node->text);
    g_strdelimit(text, "\t\n\r\f\v", ' ');
    glong length = g_utf8_strlen(text, -1);
    if (length <= LABEL_LENGTH)
        return g_steal_pointer(&text);
    g_autofree char *start = g_utf8_substring(text, 0, LABEL_LENGTH / 2 - 1);
    return g_strconcat(start, "…", g_utf8_offset_to_pointer(text, length - LABEL_LENGTH / 2), NULL);
}

/* Rounds towards zero and sets the last bit if anything was lost. Rounding the result again, to
 * fewer bits, gives what one rounding would have. */
static void round_to_odd(mpfr_t target, const ExpressionNode *node)
{
    int inexact;
    if (node->kind == INPUT_RATIONAL) {
        inexact = mpfr_set_q(target, node->rational, MPFR_RNDZ);
    } else if (node->kind == INPUT_PI) {
        inexact = mpfr_const_pi(target, MPFR_RNDZ);
    } else {
        mpfr_set_ui(target, 1, MPFR_RNDZ);
        inexact = mpfr_exp(target, target, MPFR_RNDZ);
    }
    if (inexact && mpfr_min_prec(target) < mpfr_get_prec(target))
        (inexact < 0 ? mpfr_nextabove : mpfr_nextbelow)(target);
}

Slot node_input(const ExpressionNode *node, ValueType type)
{
    if (node->kind == INPUT_SPECIAL)
        return slot_of(node->special);
    if (type_is_whole(type))
        return slot_of_whole(mpz_get_si(mpq_numref(node->rational)));

    gboolean narrow = type < TYPE_F32;
    mpfr_t value;
    mpfr_init2(value, narrow ? 53 : INPUT_BITS);
    round_to_odd(value, node);
    Slot slot = slot_of(mpfr_get_d(value, MPFR_RNDN));
    if (type != TYPE_F64)
        slot.high = narrow ? round_narrow(type, slot.high) : mpfr_get_flt(value, MPFR_RNDN);
    if (type == TYPE_PAIR && isfinite(slot.high)) {
        mpfr_sub_d(value, value, slot.high, MPFR_RNDN);
        slot.low = mpfr_get_flt(value, MPFR_RNDN);
    }
    mpfr_clear(value);
    return slot;
}
