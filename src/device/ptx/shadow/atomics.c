/* Atomic sums of floats. A card takes their terms in any order, so each launch's terms are kept,
 * and afterwards added up again backwards and shuffled. */
#include "device/ptx/shadow/shadow-private.h"

#include "device/ptx/instructions/real.h"

#include <math.h>

#define MOST_TERMS (1 << 21) /* of one launch */
#define ORDER_SEED 16

static double add_rounded(PtxType type, double sum, double term)
{
    if (type == PTX_F64 || type == PTX_F32)
        return type == PTX_F64 ? sum + term : (double)((float)sum + (float)term);
    return ptx_real_from_bits(type, ptx_real_to_bits(type, sum + term, PTX_TO_NEAREST));
}

/* What a lane finds at its place, after the lanes before it. */
static double find_sum(const PtxAccess *access, PtxLanes earlier, guint lane, const double *sums,
                       PtxType type, guint offset)
{
    for (guint other = lane; other-- > 0;)
        if (ptx_has_lane(earlier, other) && access->at[other] == access->at[lane])
            return sums[other];
    guint64 bits = 0;
    memcpy(&bits, access->at[lane] + offset, ptx_type_bytes(type));
    return ptx_real_from_bits(type, bits);
}

/* Adds an entry's error to the first of `sum`. */
static void take_in(PtxStrip *sum, const PtxStrip *from, guint entry, double value)
{
    double scale = ptx_strip_scale(from, entry, value);
    if (scale == 0)
        return;
    if (fabs(scale * from->error[entry]) > fabs(sum->error[0]))
        sum->gain[0] = from->gain[entry];
    sum->error[0] += scale * from->error[entry];
    for (guint i = 0; i < from->count; i++)
        ptx_strip_part(sum, from->accounts[i])[0] += scale * from->parts[i][entry];
}

static void count_term(PtxLineFacts *facts, double before, double term, double after)
{
    facts->operations++;
    if (after == before && term != 0 && facts->absorbed++ == 0) {
        facts->absorbed_terms[0] = before;
        facts->absorbed_terms[1] = term;
    }
}

void shadow_add_atomically(PtxShadow *shadow, const PtxWarp *warp, const PtxAccess *access,
                           const PtxOperand *term, guint offset, PtxStore *store,
                           const guint64 *indices, PtxLanes lanes)
{
    ShadowLine *line = shadow_line(shadow, warp->frame, warp->next - 1);
    const PtxStrip *of_terms = shadow_of_operand(shadow_frame(shadow, warp->frame), term);
    guint size = ptx_type_bytes(term->type);
    PtxStrip *sum = &shadow->scratch;
    PtxRow terms, sums;
    shadow_read_numbers(warp->frame, term, terms);
    FOR_LANES_IN (lane, lanes) {
        double before = find_sum(access, lanes, lane, sums, term->type, offset);
        double after = sums[lane] = add_rounded(term->type, before, terms[lane]);
        double rounding = shadow_rounding_of_sum(before, terms[lane], after);
        ptx_strip_empty(sum);
        sum->value[0] = after;
        sum->error[0] = rounding;
        sum->gain[0] = 0;
        take_in(sum, ptx_store_find(store, size, indices[lane]), indices[lane] % PTX_WARP_SIZE,
                before);
        take_in(sum, of_terms, lane, terms[lane]);
        if (rounding != 0)
            ptx_strip_part(sum, shadow_open_account(shadow, line))[0] += rounding;
        sum->live = sum->count > 0 && isfinite(sum->error[0]);
        ptx_store_write(store, size, &indices[lane], 1, sum);
        count_term(&line->about.facts, before, terms[lane], after);
        if (!isfinite(after))
            continue;
        if (store == &shadow->global) {
            shadow->stored_values += after * after;
            shadow->stored_errors += sum->live ? sum->error[0] * sum->error[0] : 0;
        }
        AtomicTerm kept = {.index = indices[lane],
                           .order = shadow->terms->len,
                           .type = term->type,
                           .before = before,
                           .term = terms[lane],
                           .line = line};
        if (shadow->terms->len < MOST_TERMS)
            g_array_append_val(shadow->terms, kept);
    }
}

static int compare_terms(gconstpointer first, gconstpointer second)
{
    const AtomicTerm *one = first, *other = second;
    if (one->index != other->index)
        return one->index < other->index ? -1 : 1;
    return one->order < other->order ? -1 : 1;
}

/* A sum ends where something else has changed its place, as the next block does in shared memory.
 */
static guint count_terms_of_sum(const AtomicTerm *terms, guint most)
{
    guint count = 1;
    while (count < most && terms[count].index == terms->index &&
           terms[count].before ==
               add_rounded(terms->type, terms[count - 1].before, terms[count - 1].term))
        count++;
    return count;
}

static void reorder(double *terms, guint count, guint turn, guint64 *random)
{
    for (guint i = 0; i < (turn == 0 ? count / 2 : count); i++) {
        *random = *random * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX */
        guint other = turn == 0 ? count - 1 - i : i + (guint)(*random >> 33) % (count - i);
        double held = terms[i];
        terms[i] = terms[other];
        terms[other] = held;
    }
}

static void try_orders(const AtomicTerm *terms, guint count)
{
    g_autofree double *order = g_new(double, count);
    for (guint i = 0; i < count; i++)
        order[i] = terms[i].term;
    double own = add_rounded(terms->type, terms[count - 1].before, terms[count - 1].term);
    double least = own, most = own;
    guint64 random = ORDER_SEED;
    for (guint turn = 0; turn < PTX_OTHER_ORDERS; turn++) {
        reorder(order, count, turn, &random);
        double sum = terms->before;
        for (guint i = 0; i < count; i++)
            sum = add_rounded(terms->type, sum, order[i]);
        least = MIN(least, sum);
        most = MAX(most, sum);
    }
    PtxLineFacts *facts = &terms->line->about.facts;
    facts->reordered += most > least;
    if (most - least > facts->order_spread) {
        facts->order_spread = most - least;
        facts->order_sum = own;
    }
}

void shadow_try_other_orders(PtxShadow *shadow)
{
    g_array_sort(shadow->terms, compare_terms);
    for (guint i = 0, count; i < shadow->terms->len; i += count) {
        const AtomicTerm *first = &g_array_index(shadow->terms, AtomicTerm, i);
        count = count_terms_of_sum(first, shadow->terms->len - i);
        if (count > 1)
            try_orders(first, count);
    }
    g_array_set_size(shadow->terms, 0);
}
