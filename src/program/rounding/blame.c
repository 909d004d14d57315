/* Turns the shadows' accounts into each line's share of the error, and into words. */
#include "program/rounding/study.h"

#include "check/evidence/code.h"
#include "device/ptx/shadow/shadow.h"

#include <glib/gi18n.h>

#define MOST_RESULTS 12
#define LEAST_SHARE 0.0005
#define LEAST_AMPLIFIED 0.2 /* a few sums of any long list cancel by chance */
#define LEAST_PART                                                                                 \
    0.01 /* of a line's operations, for cancelled or absorbed terms to be told of                  \
          */
#define NO_DIGIT_LEFT 0.1

/* These are inlined, and cancel, absorb and compare for reasons of their own. */
#define LIBRARY_CALL                                                                               \
    "\\b(a?(sin|cos|tan)h?|atan2|sincos(pi)?|(sin|cos)pi|exp(2|10|m1)?|log(2|10|1p)?|pow|r?cbrt|"  \
    "r?hypot|erfc?(inv|x)?|normcdf(inv)?|[lt]gamma|fmod|remainder|l?l?round|[jy][01n])f? ?\\("

/* Each result counts by its error relative to its size, so that units do not matter. */
static PtxBlame add_up_blame(const StudyTrial *trial)
{
    PtxBlame total = {0};
    for (guint i = 0; i < trial->results->len; i++) {
        const PtxBlame *blame = &((const TrialResult *)trial->results->pdata[i])->blame;
        double size = MAX(blame->values, blame->errors);
        if (!trial_is_last_of_series(trial, i) || !(blame->errors > 0) || !isfinite(size))
            continue;
        total.errors += blame->errors / size;
        for (guint account = 0; account < PTX_ACCOUNTS; account++) {
            total.caused[account] += blame->caused[account] / size;
            total.amplified[account] += blame->amplified[account] / size;
            total.log_gain[account] += blame->log_gain[account] / size;
        }
    }
    return total;
}

static void remark(GString *remarks, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void remark(GString *remarks, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(remarks, remarks->len > 0 ? " " : "");
    g_string_append_vprintf(remarks, format, arguments);
    va_end(arguments);
}

static void remark_on_terms(GString *remarks, const RoundingLine *line, const PtxLineFacts *facts)
{
    int digits = facts->is_double ? DBL_DIG : FLT_DECIMAL_DIG;
    g_autofree char *cancellations = text_count(line->cancellations),
                    *absorbed = text_count(line->absorbed);
    if (line->cancellations > 0 &&
        (line->amplified > 0 ||
         (double)line->cancellations >= LEAST_PART * (double)line->operations))
        remark(remarks,
               ngettext("Terms cancel in %s sum: %s and %s.",
                        "Terms cancel in %s sums, such as %s and %s.", line->cancellations),
               cancellations, NUMBER_DIGITS(digits, facts->cancelled[0]),
               NUMBER_DIGITS(digits, facts->cancelled[1]));
    if (line->absorbed > 0 && (double)line->absorbed >= LEAST_PART * (double)line->operations)
        remark(remarks,
               ngettext("%s term is too small to change its sum: %s, added to %s.",
                        "%s terms are too small to change their sums, such as %s, added to %s.",
                        line->absorbed),
               absorbed, NUMBER_DIGITS(3, facts->absorbed_terms[1]),
               NUMBER_DIGITS(digits, facts->absorbed_terms[0]));
}

static char *word_remarks(const RoundingLine *line, const PtxLineFacts *facts)
{
    GString *remarks = g_string_new(NULL);
    g_autofree char *share = rounding_format_share(line->amplified),
                    *flips = text_count(line->flips);
    if (line->amplified > 0)
        remark(remarks, _("%s of the error was amplified here, about %s times."), share,
               SIZE_TEXT(line->gain));
    remark_on_terms(remarks, line, facts);
    if (line->flips > 0)
        remark(remarks,
               ngettext("Rounding flipped %s comparison, or conversion to a whole number.",
                        "Rounding flipped %s comparisons, or conversions to whole numbers.",
                        line->flips),
               flips);
    if (line->order_spread > 0)
        remark(
            remarks,
            _("The order of these atomics matters: in %d other orders, a sum of %s varied by %s."),
            PTX_OTHER_ORDERS, NUMBER_DIGITS(FLT_DECIMAL_DIG, facts->order_sum),
            SIZE_TEXT(line->order_spread));
    return g_string_free(remarks, FALSE);
}

static void add_line(Study *study, const TrialLine *own, const PtxBlame *blame, double all_caused)
{
    const PtxLineFacts *facts = &own->facts;
    g_autofree char *text = code_read_statement(&study->run->evidence,
                                                (SourceLine){.file = own->file, .line = own->line});
    gboolean is_plain = !code_matches(text, "%s", LIBRARY_CALL);
    RoundingLine line = {.line = own->line,
                         .operations = facts->operations,
                         .cancellations = is_plain ? facts->cancellations : 0,
                         .absorbed = is_plain ? facts->absorbed : 0,
                         .flips = is_plain ? facts->flips : 0,
                         .order_spread = facts->order_spread,
                         .is_double = facts->is_double != 0};
    guint account = facts->account;
    if (account < PTX_ACCOUNTS - 1 && all_caused > 0) {
        line.share = blame->caused[account] / all_caused;
        if (blame->amplified[account] >= LEAST_AMPLIFIED * blame->errors) {
            line.amplified = blame->amplified[account] / blame->errors;
            line.gain = exp2(blame->log_gain[account] / blame->amplified[account]);
        }
    }
    if (!(line.share >= LEAST_SHARE) && line.amplified == 0 && line.flips == 0 &&
        !(line.order_spread > 0))
        return;
    if (line.order_spread > 0)
        study->order_share = fmax(study->order_share, line.order_spread / fabs(facts->order_sum));
    line.file = g_strdup(own->file);
    line.remarks = word_remarks(&line, facts);
    if (is_plain && *facts->expression) {
        line.expression = g_strdup(facts->expression);
        line.variables = g_strdup(facts->variables);
    }
    g_ptr_array_add(study->rounding->lines, g_memdup2(&line, sizeof line));
}

static int compare_shares(gconstpointer first, gconstpointer second)
{
    const RoundingLine *one = *(RoundingLine *const *)first,
                       *other = *(RoundingLine *const *)second;
    return (one->share < other->share) - (one->share > other->share);
}

static void list_lines(Study *study, const StudyTrial *trial)
{
    PtxBlame blame = add_up_blame(trial);
    double all_caused = 0;
    for (guint account = 0; account < PTX_ACCOUNTS; account++)
        all_caused += blame.caused[account];
    for (guint i = 0; i < trial->lines->len; i++)
        if (g_array_index(trial->lines, TrialLine, i).file)
            add_line(study, &g_array_index(trial->lines, TrialLine, i), &blame, all_caused);
    g_ptr_array_sort(study->rounding->lines, compare_shares);
    if (!(blame.caused[PTX_ACCOUNTS - 1] > 0))
        return;
    g_autofree char *share = rounding_format_share(blame.caused[PTX_ACCOUNTS - 1] / all_caused);
    g_ptr_array_add(study->rounding->notes,
                    g_strdup_printf(_("Only the first %d lines that round are told apart. The rest "
                                      "caused %s of the error."),
                                    PTX_ACCOUNTS - 1, share));
}

/* One buffer may be fetched at several lines. */
static char *name_result(const Study *study, const StudyTrial *trial, const TrialResult *own)
{
    for (guint i = 0; i < trial->results->len && own->line; i++) {
        const TrialResult *other = trial->results->pdata[i];
        if (other->line != own->line && g_strcmp0(other->name, own->name) == 0) {
            g_autofree char *line = study_name_line(study, own->file, own->line);
            return g_strdup_printf("%s (%s)", own->name, line);
        }
    }
    return g_strdup(own->name);
}

static char *word_result(const StudyTrial *trial, const TrialResult *own,
                         const RoundingResult *result, const char *name)
{
    const char *largest = SIZE_TEXT(result->largest_error);
    if (own->blame.not_finite > 0)
        return g_strdup_printf(_("In %s there are NaNs or infinities, whose errors are not known."),
                               name);
    if (result->relative_error == 0 && (trial->gaps || trial->uses_blas || trial->flips > 0))
        return g_strdup_printf(_("In %s, no error was seen in what was followed."), name);
    if (result->relative_error == 0)
        return g_strdup_printf(
            _("In %s, every number is exact: no rounding on the GPU changed it."), name);
    if (own->float_bytes == 0)
        return g_strdup_printf(_("In %s, rounding changed some whole numbers, by up to %s."), name,
                               largest);
    if (result->relative_error >= NO_DIGIT_LEFT)
        return g_strdup_printf(
            _("In %s, no digit is right, and the error is as large as the numbers."), name);
    guint digits = (guint)floor(-log10(result->relative_error));
    return g_strdup_printf(
        ngettext("In %s, rounding leaves about %u digit intact, and its largest error is %s.",
                 "In %s, rounding leaves about %u digits intact, and its largest error is %s.",
                 digits),
        name, digits, largest);
}

static void list_results(Study *study, const StudyTrial *trial)
{
    GPtrArray *results = study->rounding->results;
    for (guint i = 0; i < trial->results->len && results->len < MOST_RESULTS; i++) {
        const TrialResult *own = trial->results->pdata[i];
        if (!trial_is_last_of_series(trial, i) || !own->errors ||
            (own->float_bytes == 0 && !(own->blame.errors > 0)))
            continue;
        RoundingResult result = {.name = g_strdup(own->name),
                                 .file = g_strdup(own->file),
                                 .line = own->line,
                                 .entries = own->entries};
        if (own->blame.errors > 0)
            result.relative_error = own->blame.errors / fmax(own->blame.values, own->blame.errors);
        result.largest_error = own->blame.largest_error;
        g_autofree char *name = name_result(study, trial, own);
        result.words = word_result(trial, own, &result, name);
        g_ptr_array_add(results, g_memdup2(&result, sizeof result));
    }
}

static void note_gaps(Study *study, const StudyTrial *trial)
{
    static const struct {
        PtxShadowGaps gap;
        const char *words;
    } notes[] = {
        {PTX_GAP_PAIRS,
         N_("Errors are not followed through pairs of 16-bit floats, or 8-bit floats.")},
        {PTX_GAP_TENSOR_CORES, N_("Errors are not followed through tensor cores.")},
        {PTX_GAP_TEXTURES, N_("Errors are not followed through textures.")},
        {PTX_GAP_COPIES, N_("Errors are not followed through asynchronous copies, or where several "
                            "floats are moved as one word.")},
        {PTX_GAP_ROOM, N_("There were more inexact numbers than there is room to follow, so errors "
                          "may be larger than is shown.")},
    };
    GPtrArray *listed = study->rounding->notes;
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++)
        if (trial->gaps & notes[i].gap)
            g_ptr_array_add(listed, g_strdup(_(notes[i].words)));
    if (trial->uses_blas)
        g_ptr_array_add(listed, g_strdup(_("Errors are not followed through cuBLAS.")));
    gboolean has_flips = FALSE;
    for (guint i = 0; i < study->rounding->lines->len; i++)
        has_flips |= ((const RoundingLine *)study->rounding->lines->pdata[i])->flips > 0;
    if (has_flips)
        g_ptr_array_add(listed, g_strdup(_("Exact values follow the branches that the GPU took, "
                                           "even where rounding flipped one.")));
}

void study_list_errors(Study *study)
{
    const StudyTrial *trial = study->shadowed;
    if (!trial)
        return;
    study->rounding->has_shadows = TRUE;
    list_lines(study, trial);
    list_results(study, trial);
    g_array_append_vals(study->rounding->growth, trial->growth->data, trial->growth->len);
    note_gaps(study, trial);
}
