/* What the values themselves say about the formats that they were computed in. */
#include "precision/compare/evidence.h"

#include <math.h>

/* A float never needs more digits than this. */
#define FLOAT_DIGITS 9
/* The odds against chance at which a side is said to be in a format, in bits. */
#define CONVINCING_BITS 5
#define ROUND_NUMBER_BITS 1
/* Narrow inputs leave their mark on nearly every entry. Fewer entries than this show nothing. */
#define ENOUGH_ENTRIES 8
#define NEARLY_ALL 0.85

static double epsilon_of(FloatFormat format)
{
    return float_ulp(format, 1);
}

/* Whether every value of a side is a number of the format, as far as it was printed. `*bits` says
 * how unlikely that is for values that are not, where they differ from the other side's. */
static gboolean side_fits(const Pairing *pairing, int side, FloatFormat format, double *bits)
{
    const Table *table = pairing->tables[side];
    FloatFormat widest = MAX(table->format, pairing->tables[!side]->format);
    *bits = 0;
    for (gsize i = 0; i < table_count(table); i++) {
        double value = table_at(table, i), doubt = pairing_doubt(pairing, side, i, value);
        if (!isfinite(value))
            continue;

        if (fabs(float_round(format, value) - value) > doubt * 1.001 + fabs(value) * 0x1p-52)
            return FALSE;
        double other = table_at(pairing->tables[!side], i), rounded = float_round(format, value);
        if (*bits >= CONVINCING_BITS || value == other)
            continue;
        double odds = log2(float_ulp(format, value) / (2 * doubt + float_ulp(widest, value)));
        /* A round number such as 2.25 fits any format, so one alone shows little. */
        gboolean is_telling = (format == FLOAT_F32 || rounded == float_round(format, other)) &&
                              float_bits(format, value) % 8 != 0;
        *bits += CLAMP(odds, 0, is_telling ? CONVINCING_BITS : ROUND_NUMBER_BITS);
    }
    return TRUE;
}

FloatFormat format_guess(const Pairing *pairing)
{
    for (int side = 0; side < 2; side++) {
        gboolean shows_more = FALSE;
        for (guint kind = 0; kind < pairing->kind_count; kind++) {
            const Printing *printing = &pairing->printings[side][kind];
            shows_more |= printing->most_digits > FLOAT_DIGITS ||
                          (!printing->decimals && !printing->significant);
        }
        if (shows_more && !side_fits(pairing, side, FLOAT_F32, &(double){0}))
            return FLOAT_F64;
    }
    return FLOAT_F32;
}

typedef struct {
    double most;        /* of the differences that printing does not cover, as parts of the scale */
    double typical;     /* their root mean square */
    gsize able, marked; /* entries that could show the format's mark, and those that do */
} Spread;

static Spread measure_spread(const CompareReport *report, double epsilon)
{
    const Pairing *pairing = &report->pairing;
    Spread spread = {0};
    for (gsize i = 0; i < table_count(report->differences); i++) {
        double first = table_at(pairing->tables[0], i), second = table_at(pairing->tables[1], i);
        double part = table_at(report->differences, i);
        if (part == 0 && (first == 0 || !isfinite(first)))
            continue;
        double doubt = pairing_doubt(pairing, 0, i, first) + pairing_doubt(pairing, 1, i, second);
        doubt /= compare_scale(report, i, first, second);
        spread.most = fmax(spread.most, isinf(part) ? part : part - doubt);
        spread.typical += part * part;
        spread.marked += part > epsilon / 256 || doubt > epsilon / 16;
        spread.able++;
    }
    spread.typical = sqrt(spread.typical / (double)MAX(spread.able, 1));
    return spread;
}

/* How far a computation in this format may be out, as a part of the scale. */
static double allowance_of(FloatFormat format)
{
    return epsilon_of(format) * (format == FLOAT_F32 ? 256 : 8);
}

void format_find_narrower(CompareReport *report)
{
    static const FloatFormat candidates[] = {FLOAT_BF16, FLOAT_F16, FLOAT_TF32, FLOAT_F32};
    Spread spreads[G_N_ELEMENTS(candidates)];
    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++)
        spreads[i] = measure_spread(report, epsilon_of(candidates[i]));
    for (int by_size = 0; by_size < 2; by_size++) {
        for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
            FloatFormat format = candidates[i];
            Spread spread = spreads[i];
            double epsilon = epsilon_of(format), bits;
            if (epsilon <= epsilon_of(report->format) || spread.most > allowance_of(format))
                continue;
            report->narrower = format;
            for (int side = 0; side < 2 && !by_size && !report->has_narrower; side++) {
                report->narrower_side = side;
                report->has_narrower = side_fits(&report->pairing, side, format, &bits) &&
                                       bits >= CONVINCING_BITS &&
                                       !side_fits(&report->pairing, !side, format, &bits);
            }
            /* A result in float can still come from narrower inputs, as a tensor core's does. */
            if (by_size) {
                report->narrower_side = -1;
                report->has_narrower =
                    spread.able >= ENOUGH_ENTRIES &&
                    (double)spread.marked >= NEARLY_ALL * (double)spread.able &&
                    spread.typical >= epsilon / (format == FLOAT_BF16 ? 10 : 32) &&
                    spread.typical <= epsilon * (format == FLOAT_F32    ? 64
                                                 : format == FLOAT_BF16 ? 0.6
                                                                        : 1);
            }
            if (report->has_narrower)
                return;
        }
    }
}
