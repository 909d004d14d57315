/* A comparison in words. */
#include "base/number.h"
#include "check/compare/compare-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* Rounding that is amplified can reach this part of the scale; past it, nothing is said of it. */
#define AMPLIFIED_PART 0.02

/* A smaller part of the scale reads better as 1e-05 than as a percentage. */
#define LEAST_PERCENTAGE 1e-4

static char *part_text(double part)
{
    return part >= LEAST_PERCENTAGE
               ? g_strconcat(NUMBER_DIGITS(part < 1 ? 2 : 3, part * 100), "%", NULL)
               : g_strdup(NUMBER_DIGITS(2, part));
}

static char *describe_threshold(const Comparison *comparison)
{
    const Pairing *pairing = &comparison->pairing;
    guint kind = pairing_kind(pairing, comparison->worst);
    g_autofree char *first = printing_describe(&pairing->printings[0][kind]),
                    *second = printing_describe(&pairing->printings[1][kind]);
    double ulps = comparison->tolerance / float_ulp(comparison->format, 1);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text,
                           _("Threshold: %s of the scale (%s %s ULP), where the scale is an "
                             "entry’s size or the data’s usual %s, whichever is larger."),
                           NUMBER_DIGITS(3, comparison->tolerance), ULPS_TEXT(ulps),
                           float_type_name(comparison->format),
                           NUMBER_DIGITS(3, comparison->typical[kind]));
    g_string_append(text, first || second ? " " : "");
    if (first && second && !g_str_equal(first, second))
        /* Translators: each %s is like "6 decimals". */
        g_string_append_printf(text, _("Printing to %s and to %s is allowed for."), first, second);
    else if (first || second)
        g_string_append_printf(text, _("Printing to %s is allowed for."), first ? first : second);
    return g_string_free(text, FALSE);
}

static char *describe_differences(const Comparison *comparison)
{
    g_autofree char *differing = text_count(comparison->differing),
                    *count = text_count(table_count(comparison->differences));
    g_autofree char *least = text_count(comparison->least_ulps),
                    *most = text_count(comparison->most_ulps);
    g_autofree char *place = pairing_place(&comparison->pairing, comparison->worst);
    const char *type = float_type_name(comparison->format);
    if (comparison->least_ulps > comparison->most_ulps)
        /* Translators: two counts, any ULP with their type, then a place: "row 2, column 3". */
        return g_strdup_printf(ngettext("%s of %s differs, at %s",
                                        "%s of %s differ, the first at %s", comparison->differing),
                               differing, count, place);
    if (comparison->least_ulps == comparison->most_ulps)
        return g_strdup_printf(ngettext("%s of %s differs, by %s %s ULP, at %s",
                                        "%s of %s differ, by %s %s ULP, the worst at %s",
                                        comparison->differing),
                               differing, count, most, type, place);
    return g_strdup_printf(_("%s of %s differ, by %s to %s %s ULP, the worst at %s"), differing,
                           count, least, most, type, place);
}

static char *explain(const Comparison *comparison)
{
    double part = table_at(comparison->differences, comparison->worst);
    g_autofree char *size = part_text(part);
    const char *narrower = float_type_name(comparison->narrower),
               *type = float_type_name(comparison->format);
    if (comparison->verdict == VERDICT_LOWER_PRECISION && comparison->narrower_side >= 0)
        return g_strdup_printf(_("Every value of %s fits %s, and the worst difference, %s of the "
                                 "data’s scale, is what that format would cause."),
                               comparison->narrower_side ? _("the second") : _("the first"),
                               narrower, size);
    if (comparison->verdict == VERDICT_LOWER_PRECISION)
        return g_strdup_printf(_("Nearly every entry differs, by up to %s of the data’s scale, as "
                                 "when one side rounds to %s on the way. "
                                 "The values do not show which side, and a small error throughout "
                                 "would look the same."),
                               size,
                               comparison->narrower == FLOAT_F16 ? _("f16 or TF32") : narrower);
    if (comparison->beyond == 0 && part > comparison->tolerance)
        return g_strdup_printf(_("That is %s of the data’s scale, but the digits printed cannot "
                                 "show a smaller difference. Print more of them to be sure."),
                               size);
    if (comparison->beyond == 0)
        return g_strdup_printf(_("That is %s of the data’s scale, within the threshold. A bug as "
                                 "small as that would look the same."),
                               size);
    if (isinf(part))
        return g_strdup(
            _("Rounding does not make a NaN or an infinity on one side, short of overflow."));
    gboolean is_rest_same = comparison->differing == comparison->beyond &&
                            comparison->differing < table_count(comparison->differences);
    g_autofree char *rest = g_strconcat(is_rest_same ? _("The rest match in every digit.") : "",
                                        is_rest_same ? " " : "", NULL);
    return part > AMPLIFIED_PART || comparison->structures->len
               /* Translators: the first %s is another sentence, or nothing. */
               ? g_strdup_printf(_("%sThe worst is %s of the data’s scale."), rest, size)
               : g_strdup_printf(
                     _("%sThe worst is %s of the data’s scale, which %s rounding reaches only if "
                       "something amplifies it: "
                       "look for a flipped comparison, cancellation, a race or different input."),
                     rest, size, type);
}

void compare_describe(Comparison *comparison)
{
    static const char *const openings[] = {
        [VERDICT_ROUNDING] = N_("The size of rounding: %s"),
        [VERDICT_LOWER_PRECISION] = N_("Fits a narrower format: %s"),
        [VERDICT_WRONG] = N_("Far beyond rounding: %s"),
    };
    gsize count = table_count(comparison->differences);
    g_autofree char *all = text_count(count),
                    *differences = comparison->differing ? describe_differences(comparison) : NULL;
    if (comparison->pairing.mismatch) {
        comparison->sentence = g_strdup(comparison->pairing.mismatch);
        comparison->explanation = differences
                                      ? g_strdup_printf(_("Where they overlap, %s."), differences)
                                      : g_strdup(_("Where they overlap they are identical."));
    } else if (differences) {
        comparison->sentence = g_strdup_printf(_(openings[comparison->verdict]), differences);
        comparison->explanation = explain(comparison);
    } else {
        comparison->sentence = g_strdup_printf(
            ngettext("Identical: the one entry", "Identical: all %s entries", count), all);
    }
    comparison->threshold = describe_threshold(comparison);
}

char *comparison_describe_entry(const Comparison *comparison, gsize index)
{
    g_autofree char *place = pairing_place(&comparison->pairing, index);
    double part = table_at(comparison->differences, index);
    if (part == 0)
        return g_strdup_printf(_("At %s they are the same."), place);
    return g_strdup_printf(
        comparison->is_beyond[index]
            ? _("At %s they differ by %s of the scale, which is beyond the threshold.")
            : _("At %s they differ by %s of the scale."),
        place, NUMBER_DIGITS(2, part));
}
