/* Each way to add floats, on the CPU, a batch at a time. */
#include "precision/double-single.h"
#include "precision/expression/enclose.h"
#include "precision/sum/sum-steps.h"

/* Every float is a multiple of 2 to minus this. */
#define LEAST_FLOAT_EXPONENT 149
/* Holds the largest float's 277 bits, and the carries of any count. */
#define EXACT_BITS 384

struct CpuSum {
    Pair running;
    double wide;
    guint blocks;
    gsize taken;
    float *lanes;    /* the tree's: one for each thread of the launch */
    float *scratch;  /* the pairwise sum's */
    GArray *batches; /* the pairwise sum of each */
    ExactTotal exact;
};

CpuSum *cpu_sum_new(guint blocks)
{
    CpuSum sum = {.blocks = blocks,
                  .lanes = g_new0(float, (gsize)blocks *SUM_THREADS),
                  .scratch = g_new(float, SUM_BATCH / 2),
                  .batches = g_array_new(FALSE, FALSE, sizeof(float))};
    return g_memdup2(&sum, sizeof sum);
}

void cpu_sum_free(CpuSum *sum)
{
    if (!sum)
        return;
    g_free(sum->lanes);
    g_free(sum->scratch);
    g_array_unref(sum->batches);
    g_free(sum);
}

void add_serial(CpuSum *sum, const float *values, gsize count)
{
    float total = sum->running.high;
    for (gsize i = 0; i < count; i++)
        total += values[i];
    sum->wide = sum->running.high = total;
}

void add_kahan(CpuSum *sum, const float *values, gsize count)
{
    float total = sum->running.high, owed = sum->running.low;
    for (gsize i = 0; i < count; i++) {
        float term = values[i] + owed, next = total + term;
        owed = term - (next - total);
        total = next;
    }
    sum->running = pair_of(total, owed);
    sum->wide = total;
}

void add_double_single(CpuSum *sum, const float *values, gsize count)
{
    Pair total = sum->running;
    for (gsize i = 0; i < count; i++)
        total = pair_add_float(total, values[i]);
    sum->running = total;
    sum->wide = pair_to_double(total);
}

void add_double(CpuSum *sum, const float *values, gsize count)
{
    double total = sum->wide;
    for (gsize i = 0; i < count; i++)
        total += values[i];
    sum->wide = total;
}

double finish_running(CpuSum *sum)
{
    return sum->wide;
}

static float sum_in_pairs(const float *values, gsize count, float *scratch)
{
    for (; count > 1; count = (count + 1) / 2, values = scratch) {
        for (gsize i = 0; i < count / 2; i++)
            scratch[i] = values[2 * i] + values[2 * i + 1];
        if (count % 2)
            scratch[count / 2] = values[count - 1];
    }
    return values[0];
}

void add_pairwise(CpuSum *sum, const float *values, gsize count)
{
    float batch = sum_in_pairs(values, count, sum->scratch);
    g_array_append_val(sum->batches, batch);
}

double finish_pairwise(CpuSum *sum)
{
    return sum_in_pairs(&g_array_index(sum->batches, float, 0), sum->batches->len, sum->scratch);
}

void add_tree(CpuSum *sum, const float *values, gsize count)
{
    gsize threads = (gsize)sum->blocks * SUM_THREADS, lane = sum->taken / 4 % threads, i = 0;
    for (; i + 4 <= count; i += 4) {
        sum->lanes[lane] =
            sum->lanes[lane] + values[i] + values[i + 1] + values[i + 2] + values[i + 3];
        lane = lane + 1 == threads ? 0 : lane + 1;
    }
    for (; i < count; i++)
        sum->lanes[0] += values[i];
    sum->taken += count;
}

static float reduce_block(float *totals)
{
    for (int half = SUM_THREADS / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            totals[i] += totals[i + half];
    return totals[0];
}

double finish_tree(CpuSum *sum)
{
    float totals[SUM_THREADS] = {0};
    for (gsize block = 0; block < sum->blocks; block++)
        totals[block % SUM_THREADS] += reduce_block(sum->lanes + block * SUM_THREADS);
    return reduce_block(totals);
}

void add_exact(CpuSum *sum, const float *values, gsize count)
{
    /* Four sets of bins, so that an addition need not wait for the one before. */
    long long bins[4][EXACT_BINS] = {0};
    for (gsize i = 0; i < count; i++) {
        guint32 bits;
        int bin;
        memcpy(&bits, &values[i], sizeof bits);
        long long multiple = exact_split(bits, &bin);
        bins[i % 4][bin] += multiple;
        if (!isfinite(values[i]))
            sum->exact.saw |= exact_special(bits);
    }
    for (int bin = 0; bin < EXACT_BINS; bin++) {
        long long total = bins[0][bin] + bins[1][bin] + bins[2][bin] + bins[3][bin];
        sum->exact.limbs[bin] += total & 0xFFFFFFFF;
        sum->exact.limbs[bin + 32 / EXACT_LIMB_BITS] += total >> 32;
    }
}

static void read_total(mpfr_t number, const ExactTotal *total)
{
    mpfr_set_zero(number, 1);
    for (int limb = EXACT_LIMBS - 1; limb >= 0; limb--) {
        mpfr_mul_2ui(number, number, EXACT_LIMB_BITS, MPFR_RNDN);
        mpfr_add_si(number, number, total->limbs[limb], MPFR_RNDN);
    }
    mpfr_div_2ui(number, number, LEAST_FLOAT_EXPONENT, MPFR_RNDN);
}

double exact_total_round(const ExactTotal *total)
{
    if (total->saw)
        return total->saw == SAW_PLUS_INFINITY    ? INFINITY
               : total->saw == SAW_MINUS_INFINITY ? -INFINITY
                                                  : NAN;
    MPFR_DECL_INIT(number, EXACT_BITS);
    read_total(number, total);
    return mpfr_get_flt(number, MPFR_RNDN);
}

double finish_exact(CpuSum *sum)
{
    return exact_total_round(&sum->exact);
}

void cpu_sum_get_exact(const CpuSum *sum, ExactValue *value)
{
    MPFR_DECL_INIT(number, EXACT_BITS);
    read_total(number, &sum->exact);
    mpfr_get_q(value->rational, number);
    enclose_rational(value);
    if (sum->exact.saw)
        value->state = EXACT_UNDEFINED;
}
