/* Writes out a line's arithmetic for one thread, from the latest steps. Compiled code has lost the
 * names of variables, so they are called a, b, c and so on. */
#include "device/ptx/shadow/shadow-private.h"

#include <math.h>

#define LONGEST_DECIMAL 28

static const char names[] = "abcdfghjkmnpqrstuvw"; /* e is a constant */

/* "$0" stands for the first source, and "(0" for the same in brackets if it is a sum or a product.
 */
static const char *const patterns[] = {
    [SHADOW_ADD] = "$0 + (1",
    [SHADOW_SUBTRACT] = "$0 - (1",
    [SHADOW_MULTIPLY_ADD] = "(0*(1 + (2",
    [SHADOW_MULTIPLY] = "(0*(1",
    [SHADOW_DIVIDE] = "(0/(1",
    [SHADOW_RECIPROCAL] = "1/(0",
    [SHADOW_ROOT] = "sqrt($0)",
    [SHADOW_RECIPROCAL_ROOT] = "rsqrt($0)",
    [SHADOW_SINE] = "__sinf($0)",
    [SHADOW_COSINE] = "__cosf($0)",
    [SHADOW_LOGARITHM] = "__log2f($0)",
    [SHADOW_POWER_OF_TWO] = "exp2($0)",
    [SHADOW_TANH] = "tanh($0)",
    [SHADOW_NEGATE] = "-(0",
    [SHADOW_ABSOLUTE] = "fabs($0)",
    [SHADOW_COPY_SIGN] = "copysign($1, $0)",
    [SHADOW_MINIMUM] = "fmin($0, $1)",
    [SHADOW_MAXIMUM] = "fmax($0, $1)",
    [SHADOW_WHOLE_PART] = NULL,
};

typedef struct {
    const PtxShadow *shadow;
    guint lane;
    gboolean is_double;
    GString *expression, *variables;
    double values[sizeof names - 1];
    guint count;
} Writing;

static const ShadowStep *step_before(const Writing *writing, guint age)
{
    return &writing->shadow->steps[(writing->shadow->step_count - 1 - age) % PTX_REMEMBERED_STEPS];
}

/* The age of the step on the same line that made this source, or 0. */
static guint find_maker(const Writing *writing, guint age, guint source)
{
    const ShadowStep *user = step_before(writing, age);
    const PtxOperand *operand = &user->instruction->operands[1 + source];
    for (age++; age < MIN(writing->shadow->step_count, PTX_REMEMBERED_STEPS); age++) {
        const ShadowStep *maker = step_before(writing, age);
        if (operand->constant || maker->frame != user->frame ||
            maker->instruction >= user->instruction)
            return 0;
        if (maker->instruction->operands[0].offset != operand->offset)
            continue;
        gboolean fits = maker->line == user->line && patterns[maker->plan->action] &&
                        ptx_has_lane(maker->lanes, writing->lane) &&
                        maker->result[writing->lane] == user->sources[source][writing->lane];
        return fits ? age : 0;
    }
    return 0;
}

/* With the fewest digits that give it back. */
static void write_number(const Writing *writing, GString *text, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE], format[8];
    for (guint count = 6; count <= DBL_DECIMAL_DIG; count++) {
        g_snprintf(format, sizeof format, "%%.%ug", count);
        double read = g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, format, value), NULL);
        if (writing->is_double ? read == value : (float)read == (float)value)
            break;
    }
    g_string_append(text, digits);
}

/* To the last bit, or Precision would count its reading as one more rounding. */
static void write_exactly(GString *text, double value)
{
    char digits[2 * G_ASCII_DTOSTR_BUF_SIZE];
    if (strlen(g_ascii_formatd(digits, sizeof digits, "%.40g", value)) <= LONGEST_DECIMAL &&
        !strchr(digits, 'e')) {
        g_string_append(text, digits);
        return;
    }
    int exponent;
    guint64 fraction = (guint64)ldexp(frexp(fabs(value), &exponent), DBL_MANT_DIG);
    g_string_append_printf(text, "%s0x1.%013" G_GINT64_MODIFIER "x", value < 0 ? "-" : "",
                           fraction - (G_GUINT64_CONSTANT(1) << (DBL_MANT_DIG - 1)));
    while (text->str[text->len - 1] == '0' && text->str[text->len - 2] != '.')
        g_string_truncate(text, text->len - 1);
    g_string_append_printf(text, "p%d", exponent - 1);
}

static void write_variable(Writing *writing, double value)
{
    guint i = 0;
    while (i < writing->count && writing->values[i] != value)
        i++;
    if (i == G_N_ELEMENTS(writing->values)) {
        write_number(writing, writing->expression, value);
        return;
    }
    g_string_append_c(writing->expression, names[i]);
    if (i < writing->count)
        return;
    writing->values[writing->count++] = value;
    g_string_append_printf(writing->variables, "%s%c = ", i ? ", " : "", names[i]);
    write_exactly(writing->variables, value);
}

static void write_step(Writing *writing, guint age);

static void write_source(Writing *writing, guint age, guint source, gboolean binds_tightly)
{
    const ShadowStep *step = step_before(writing, age);
    double value = step->sources[source][writing->lane];
    guint maker = find_maker(writing, age, source);
    gboolean is_constant = !maker && (step->plan->constants >> source & 1);
    gboolean has_brackets =
        binds_tightly &&
        (maker ? !g_ascii_isalpha(*patterns[step_before(writing, maker)->plan->action])
               : is_constant && value < 0);
    g_string_append(writing->expression, has_brackets ? "(" : "");
    if (maker)
        write_step(writing, maker);
    else if (is_constant)
        write_number(writing, writing->expression, value);
    else
        write_variable(writing, value);
    g_string_append(writing->expression, has_brackets ? ")" : "");
}

static void write_step(Writing *writing, guint age)
{
    for (const char *at = patterns[step_before(writing, age)->plan->action]; *at; at++) {
        if (strchr("$(", *at) && g_ascii_isdigit(at[1])) {
            write_source(writing, age, (guint)(at[1] - '0'), *at == '(');
            at++;
        } else {
            g_string_append_c(writing->expression, *at);
        }
    }
}

void shadow_sample_expression(PtxShadow *shadow, guint lane)
{
    g_autoptr(GString) expression = g_string_new(NULL), variables = g_string_new(NULL);
    Writing writing = {
        .shadow = shadow, .lane = lane, .expression = expression, .variables = variables};
    const ShadowStep *last = step_before(&writing, 0);
    PtxType type = last->instruction->form.type;
    if (!patterns[last->plan->action] || (type != PTX_F32 && type != PTX_F64))
        return;
    writing.is_double = type == PTX_F64;
    write_step(&writing, 0);
    PtxLineFacts *facts = &last->line->about.facts;
    if (expression->len >= sizeof facts->expression || variables->len >= sizeof facts->variables)
        return;
    g_strlcpy(facts->expression, expression->str, sizeof facts->expression);
    g_strlcpy(facts->variables, variables->str, sizeof facts->variables);
    facts->is_double = writing.is_double;
}
