/* A program that prints two answers and checks neither. Only the words around the numbers say that
 * they should agree, so this is a warning, and leaves the verdict alone. */
#include "program/findings/findings.h"

#include "base/number.h"
#include "program/rounding/printed.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of the larger. Below this a difference is often rounding, and is what people expect to see. */
#define LEAST_GAP 0.01
#define SHOWN_DIGITS 9
#define MOST_BYTES_SEARCHED ((gsize)1 << 20)

static gboolean are_far_apart(const PrintedPair *pair)
{
    double gap = fabs(pair->cpu.value - pair->gpu.value) - pair->cpu.doubt - pair->gpu.doubt;
    return gap > LEAST_GAP * fmax(fabs(pair->cpu.value), fabs(pair->gpu.value));
}

static gboolean find_far_pair(const GArray *pairs, PrintedPair *found)
{
    for (guint i = 0; i < pairs->len; i++) {
        *found = g_array_index(pairs, PrintedPair, i);
        if (found->is_named_alike && are_far_apart(found))
            return TRUE;
    }
    return FALSE;
}

gboolean find_differing_sides(const ProgramRun *run)
{
    const GString *text = run->result->output;
    Span output = {.start = text->str, .length = MIN(text->len, MOST_BYTES_SEARCHED)};
    /* A number that is cut short would differ. */
    while (output.length < text->len && output.length > 0 && text->str[output.length] != '\n')
        output.length--;
    if (run->result->launch_count == 0 || run->inputs->expected)
        return FALSE;
    g_autoptr(GArray) pairs = printed_find_pairs(output);
    run->result->prints_pairs = pairs->len > 0;
    PrintedPair pair;
    if (!find_far_pair(pairs, &pair))
        return FALSE;
    Finding finding = {
        .kind = FINDING_SIDES_DIFFER,
        .severity = SEVERITY_WARNING,
        .title = g_strdup_printf(_("the program prints two answers that differ, %s and %s"),
                                 NUMBER_DIGITS(SHOWN_DIGITS, pair.gpu.value),
                                 NUMBER_DIGITS(SHOWN_DIGITS, pair.cpu.value)),
        .detail = g_strjoin(
            " ", _("By their labels alone, Lockstep takes it that they should be equal."),
            run->inputs->studies_rounding
                ? NULL
                : _("If so, a study of the rounding (--rounding) can show whether this is a bug."),
            NULL),
        .fix = g_strdup(advise_on_answer(&run->evidence, pair.cpu.value, pair.gpu.value)),
    };
    finding_file(&run->evidence, finding, (SourceLine){0});
    return TRUE;
}
