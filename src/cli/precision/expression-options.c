/* Reads the choice of type and builds, and shows where an expression is at fault. */
#include "cli/precision/expression-options.h"

#include "base/errors.h"
#include "precision/precision-inputs.h"

/* Characters shown on each side of a fault. */
#define CONTEXT 36

gboolean focus_options_read(const FocusOptions *options, EvalRow *row, EvalBuild *cpu,
                            EvalBuild *gpu, GError **error)
{
    *row = ROW_AUTO;
    *cpu = BUILD_CPU;
    *gpu = BUILD_GPU;
    return (!options->type || row_parse(options->type, row, error)) &&
           (!options->cpu || build_parse(options->cpu, BUILD_CPU, cpu, error)) &&
           (!options->gpu || build_parse(options->gpu, BUILD_GPU, gpu, error));
}

void focus_options_clear(FocusOptions *options)
{
    g_free(options->type);
    g_free(options->cpu);
    g_free(options->gpu);
}

static char *point_at(const char *text, ExpressionPlace place)
{
    glong column = g_utf8_strlen(text, (gssize)place.offset);
    glong length = g_utf8_strlen(text + place.offset, (gssize)place.length);
    glong first = MAX(column - CONTEXT, 0);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *lines = g_string_new(first ? "  …" : "  ");
    const char *at = g_utf8_offset_to_pointer(valid, first);
    for (glong i = first; *at && i < column + CONTEXT; i++, at = g_utf8_next_char(at))
        g_string_append_unichar(lines,
                                g_unichar_iscntrl(g_utf8_get_char(at)) ? ' ' : g_utf8_get_char(at));
    g_string_append_printf(lines, "%s\n  %*s", *at ? "…" : "", (int)(column - first) + (first > 0),
                           "");
    for (glong i = 0; i < CLAMP(length, 1, CONTEXT); i++)
        g_string_append_c(lines, '^');
    return g_string_free(lines, FALSE);
}

char *variables_of_operands(const Invocation *invocation)
{
    return g_strjoinv("; ", invocation->operands + 1);
}

Expression *parse_or_point(const char *text, const char *variables, gboolean has_argument,
                           GError **error)
{
    g_autoptr(GError) fault = NULL;
    ExpressionPlace place;
    Expression *expression = expression_parse(text, variables, has_argument, &place, &fault);
    if (!expression) {
        g_autofree char *marked = point_at(place.in_variables ? variables : text, place);
        fail(error, LOCKSTEP_ERROR_INPUT, "%s\n%s", fault->message, marked);
    }
    return expression;
}
