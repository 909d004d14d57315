/* What the values themselves say about the formats that they were computed in.
 *
 * A narrower format shows in two ways. A side that was stored in it has only values that the format
 * holds. A side that merely passed through it, as a tensor core's inputs do, has ordinary floats,
 * but nearly all of them are out by about that format's rounding. */
#include "check/compare/compare-private.h"

#include <math.h>

/* A float never needs more digits than this. */
#define FLOAT_DIGITS 9

/* That values fit a format is evidence only as far as chance would not do it. The odds against
 * chance are counted in bits, and 5 are 32 to 1. */
#define CONVINCING_BITS 5
/* A round number such as 2.25, whose last three bits are zero, fits any format, and shows little.
 */
#define ROUND_NUMBER_MASK 7
#define ROUND_NUMBER_BITS 1
/* A value exactly on the edge of what printing allows must not fail by a double's own rounding. */
#define DOUBT_MARGIN 1.001
#define DOUBLE_EPSILON 0x1p-52

/* Narrow inputs leave their mark on nearly every entry. Fewer entries than this show nothing. */
#define ENOUGH_ENTRIES 8
#define NEARLY_ALL 0.85
/* In the format's epsilons: an entry bears the mark if it is out by more than the first, and may
 * bear it unseen if printing hides more than the second. */
#define LEAST_MARK (1.0 / 256)
#define HIDDEN_MARK (1.0 / 16)

/* The differences that a format causes, in its epsilons of the scale. Formats of few bits are as a
 * rule summed in float, so only their inputs' rounding counts; float's own errors pile up. bf16 has
 * 8 times f16's epsilon, so its range starts near where f16's ends. */
typedef struct {
    FloatFormat format;
    double most;                        /* of any one entry */
    double least_typical, most_typical; /* of their root mean square */
} Candidate;

/* Narrowest first, since its values fit the wider ones too. */
static const Candidate candidates[] = {
    {.format = FLOAT_BF16, .most = 8, .least_typical = 1.0 / 10, .most_typical = 0.6},
    {.format = FLOAT_F16, .most = 8, .least_typical = 1.0 / 32, .most_typical = 1},
    {.format = FLOAT_TF32, .most = 8, .least_typical = 1.0 / 32, .most_typical = 1},
    {.format = FLOAT_F32, .most = COMPARE_WIDE_ULPS, .least_typical = 1.0 / 32, .most_typical = 64},
};

static double epsilon_of(FloatFormat format)
{
    return float_ulp(format, 1);
}

/* Whether every value of a side is a number of the format, as far as it was printed. */
static gboolean side_fits(const Pairing *pairing, int side, FloatFormat format)
{
    for (gsize i = 0; i < table_count(pairing->tables[side]); i++) {
        double value = pairing_value(pairing, side, i);
        double allowed =
            pairing_doubt(pairing, side, i, value) * DOUBT_MARGIN + fabs(value) * DOUBLE_EPSILON;
        if (isfinite(value) && fabs(float_round(format, value) - value) > allowed)
            return FALSE;
    }
    return TRUE;
}

/* The odds, in bits, against this entry's fitting the format by chance. */
static double odds_of_entry(const Pairing *pairing, int side, gsize index, FloatFormat format)
{
    double value = pairing_value(pairing, side, index),
           other = pairing_value(pairing, !side, index);
    if (!isfinite(value) || value == other)
        return 0;
    /* Between two numbers of the format lie this many that could have been told apart. */
    FloatFormat widest = MAX(pairing->tables[0]->format, pairing->tables[1]->format);
    double resolution = 2 * pairing_doubt(pairing, side, index, value) + float_ulp(widest, value);
    double odds = log2(float_ulp(format, value) / resolution);

    /* A narrow result, being rounded once, is the other side's value rounded. */
    gboolean is_other_rounded = float_round(format, value) == float_round(format, other);
    gboolean is_round = (float_bits(format, value) & ROUND_NUMBER_MASK) == 0;
    gboolean is_telling = (format == FLOAT_F32 || is_other_rounded) && !is_round;
    return CLAMP(odds, 0, is_telling ? CONVINCING_BITS : ROUND_NUMBER_BITS);
}

static gboolean fit_is_convincing(const Pairing *pairing, int side, FloatFormat format)
{
    double bits = 0;
    for (gsize i = 0; i < table_count(pairing->tables[side]) && bits < CONVINCING_BITS; i++)
        bits += odds_of_entry(pairing, side, i, format);
    return bits >= CONVINCING_BITS;
}

static gboolean shows_more_than_a_float(const Pairing *pairing, int side)
{
    for (guint kind = 0; kind < pairing->kind_count; kind++) {
        const Printing *printing = &pairing->printings[side][kind];
        gboolean is_exact = !printing->decimals && !printing->significant;
        if (is_exact || printing->most_digits > FLOAT_DIGITS)
            return TRUE;
    }
    return FALSE;
}

FloatFormat compare_guess_format(const Pairing *pairing)
{
    for (int side = 0; side < 2; side++)
        if (shows_more_than_a_float(pairing, side) && !side_fits(pairing, side, FLOAT_F32))
            return FLOAT_F64;
    return FLOAT_F32;
}

/* The differences, as parts of the scale. */
typedef struct {
    double most;        /* less what printing covers */
    double typical;     /* their root mean square */
    gsize able, marked; /* entries that could show a format's mark, and those that do */
} Spread;

static Spread measure_spread(const Comparison *comparison, double epsilon)
{
    const Pairing *pairing = &comparison->pairing;
    Spread spread = {0};
    double squares = 0;
    for (gsize i = 0; i < table_count(comparison->differences); i++) {
        double first = pairing_value(pairing, 0, i), second = pairing_value(pairing, 1, i);
        double part = table_at(comparison->differences, i);
        /* Zeros, infinities and NaNs are the same in every format. */
        if (part == 0 && (first == 0 || !isfinite(first)))
            continue;
        double doubt = pairing_doubt(pairing, 0, i, first) + pairing_doubt(pairing, 1, i, second);
        doubt /= compare_scale(comparison, i, first, second);
        spread.most = fmax(spread.most, isinf(part) ? part : part - doubt);
        squares += part * part;
        spread.marked += part > epsilon * LEAST_MARK || doubt > epsilon * HIDDEN_MARK;
        spread.able++;
    }
    spread.typical = sqrt(squares / (double)MAX(spread.able, 1));
    return spread;
}

/* The one side whose values are stored in the format, or −1. */
static int find_stored_side(const Pairing *pairing, FloatFormat format)
{
    for (int side = 0; side < 2; side++)
        if (side_fits(pairing, side, format) && fit_is_convincing(pairing, side, format) &&
            !side_fits(pairing, !side, format))
            return side;
    return -1;
}

static gboolean has_size_of(const Candidate *candidate, const Spread *spread)
{
    double epsilon = epsilon_of(candidate->format);
    return spread->able >= ENOUGH_ENTRIES &&
           (double)spread->marked >= NEARLY_ALL * (double)spread->able &&
           spread->typical >= epsilon * candidate->least_typical &&
           spread->typical <= epsilon * candidate->most_typical;
}

static void set_narrower(Comparison *comparison, FloatFormat format, int side)
{
    comparison->has_narrower = TRUE;
    comparison->narrower = format;
    comparison->narrower_side = side;
}

void compare_find_narrower(Comparison *comparison)
{
    const Candidate *by_size = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
        const Candidate *candidate = &candidates[i];
        double epsilon = epsilon_of(candidate->format);
        if (epsilon <= epsilon_of(comparison->format))
            continue;
        Spread spread = measure_spread(comparison, epsilon);
        if (spread.most > epsilon * candidate->most)
            continue;
        int side = find_stored_side(&comparison->pairing, candidate->format);
        if (side >= 0) {
            set_narrower(comparison, candidate->format, side);
            return;
        }
        if (!by_size && has_size_of(candidate, &spread))
            by_size = candidate;
    }
    /* Values that fit are the better evidence, so size alone counts only if no format has them. */
    if (by_size)
        set_narrower(comparison, by_size->format, -1);
}
