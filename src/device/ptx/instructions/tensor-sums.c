/* A tensor core takes a group of exact products and the sum so far, and finds the largest exponent
 * among them. It cuts each term off 25 bits below that, adds them exactly, and truncates the sum
 * to a float or rounds it to a half. A product's exponent is the sum of its factors', as it is not
 * normalised. Whole numbers and doubles are added one by one, as by fma. */
#include "device/ptx/instructions/tensor-sums.h"

#include "device/ptx/instructions/real.h"

#include <float.h>
#include <math.h>

#define KEPT_BITS 25
#define LEAST_EXPONENT (-133) /* that terms are aligned to */
#define NO_EXPONENT (-1000)   /* of a zero */
#define COLUMNS PTX_TILE_LINES
#define TILE ((gsize)PTX_TILE_LINES * COLUMNS)

/* A row of a tile is one vector. */
#define FOR_TILE(row, column)                                                                      \
    for (gsize row = 0; row < PTX_TILE_LINES; row++)                                               \
    _Pragma("GCC unroll 1") for (gsize column = 0; column < COLUMNS; column++)

typedef struct {
    gsize m, n, k;
    const double *a, *b;
    gint32 a_exponents[PTX_MOST_FRAGMENT_ELEMENTS], b_exponents[PTX_MOST_FRAGMENT_ELEMENTS];
    gboolean sums_halves;
} Product;

/* An 8×8 tile of sums stays in the CPU's registers. */
PTX_VECTORIZED static void add_in_turn(const Product *product, double *c)
{
    gsize n = product->n, k = product->k;
    const double *a = product->a, *b = product->b;
    for (gsize top = 0; top < product->m; top += PTX_TILE_LINES) {
        for (gsize left = 0; left < n; left += COLUMNS) {
            double sums[PTX_TILE_LINES][COLUMNS];
            for (gsize row = 0; row < PTX_TILE_LINES; row++)
                memcpy(sums[row], &c[(top + row) * n + left], sizeof *sums);
            for (gsize term = 0; term < k; term++)
                FOR_TILE (row, i)
                    sums[row][i] =
                        fma(a[(top + row) * k + term], b[term * n + left + i], sums[row][i]);
            for (gsize row = 0; row < PTX_TILE_LINES; row++)
                memcpy(&c[(top + row) * n + left], sums[row], sizeof *sums);
        }
    }
}

static gint32 least_exponent_of(gboolean is_half)
{
    return is_half ? -14 : FLT_MIN_EXP - 1;
}

/* A subnormal number has the least exponent of its format. */
PTX_INLINE gint32 exponent_of(double value, gint32 least)
{
    gint32 exponent = (gint32)(ptx_f64_bits(value) >> 52 & 0x7ff) - 1023;
    return exponent == -1023 ? NO_EXPONENT : MIN(MAX(exponent, least), FLT_MAX_EXP);
}

PTX_INLINE double two_to(gint32 power)
{
    return ptx_f64((guint64)(power + 1023) << 52);
}

/* Toward zero, but to infinity above the largest float. A zero is never negative. */
PTX_INLINE double truncate_to_float(double sum)
{
    float nearest = (float)sum;
    guint32 is_beyond = (fabsf(nearest) > fabs(sum)) & (fabs(sum) < 0x1p128);
    return ptx_f32(ptx_f32_bits(nearest) - is_beyond) + 0.0F;
}

/* Adds the products of these terms to a tile of sums. */
PTX_INLINE void add_group(const Product *product, gsize top, gsize left, const guint8 *terms,
                          gsize count, double *restrict sums)
{
    gsize n = product->n, k = product->k;
    gint32 least = least_exponent_of(product->sums_halves), exponents[TILE];
    double scales[TILE], totals[TILE];
    for (gsize i = 0; i < TILE; i++)
        exponents[i] = MAX(exponent_of(sums[i], least), LEAST_EXPONENT);
    for (const guint8 *term = terms; term < terms + count; term++) {
        const gint32 *a = &product->a_exponents[top * k + *term];
        const gint32 *b = &product->b_exponents[*term * n + left];
        FOR_TILE (row, i)
            exponents[row * COLUMNS + i] = MAX(exponents[row * COLUMNS + i], a[row * k] + b[i]);
    }
    for (gsize i = 0; i < TILE; i++) {
        scales[i] = two_to(KEPT_BITS - exponents[i]);
        totals[i] = trunc(sums[i] * scales[i]);
    }
    for (const guint8 *term = terms; term < terms + count; term++) {
        const double *a = &product->a[top * k + *term], *b = &product->b[*term * n + left];
        FOR_TILE (row, i)
            totals[row * COLUMNS + i] += trunc(a[row * k] * b[i] * scales[row * COLUMNS + i]);
    }
    for (gsize i = 0; i < TILE; i++)
        totals[i] *= two_to(exponents[i] - KEPT_BITS);
    if (product->sums_halves) {
        for (gsize i = 0; i < TILE; i++)
            sums[i] = ptx_round_to_half(totals[i]) + 0.0;
    } else {
        for (gsize i = 0; i < TILE; i++)
            sums[i] = truncate_to_float(totals[i]);
    }
}

/* ptxas makes halves of 8-bit floats, and takes the lower two of each register's four first. */
static void order_terms(guint8 *terms, gsize count, gboolean are_bytes)
{
    for (gsize term = 0; term < count; term++)
        terms[are_bytes ? term / 2 % 2 * (count / 2) + term / 4 * 2 + term % 2 : term] =
            (guint8)term;
}

PTX_VECTORIZED static void add_in_groups(Product *product, PtxType factor, gsize group, double *c)
{
    gsize n = product->n, k = product->k;
    gboolean are_bytes = ptx_types[factor].bits == 8;
    gint32 least = least_exponent_of(are_bytes || factor == PTX_F16);
    for (gsize i = 0; i < product->m * k; i++)
        product->a_exponents[i] = exponent_of(product->a[i], least);
    for (gsize i = 0; i < k * n; i++)
        product->b_exponents[i] = exponent_of(product->b[i], least);
    guint8 terms[G_MAXUINT8];
    order_terms(terms, k, are_bytes);
    for (gsize top = 0; top < product->m; top += PTX_TILE_LINES) {
        for (gsize left = 0; left < n; left += COLUMNS) {
            double *own = &c[top * n + left], sums[TILE];
            FOR_TILE (row, i)
                sums[row * COLUMNS + i] = are_bytes ? 0 : own[row * n + i];
            for (gsize first = 0; first < k; first += group)
                add_group(product, top, left, terms + first, MIN(group, k - first), sums);
            /* With 8-bit floats, C is added last, by an ordinary add. */
            FOR_TILE (row, i)
                own[row * n + i] = sums[row * COLUMNS + i] + (are_bytes ? own[row * n + i] : 0);
        }
    }
}

void ptx_tensor_accumulate(const PtxInstruction *instruction, const PtxFragment *fragments,
                           const double *a, const double *b, double *c)
{
    const PtxForm *form = &instruction->form;
    PtxType factor = fragments[1].type;
    Product product;
    product.m = form->m;
    product.n = form->n;
    product.k = form->k;
    product.a = a;
    product.b = b;
    product.sums_halves = fragments[0].type == PTX_F16 && fragments[3].type == PTX_F16;
    if (!ptx_type_is(factor, PTX_FLOATS) || factor == PTX_F64) {
        add_in_turn(&product, c);
        return;
    }
    gboolean is_halved =
        ptx_types[factor].bits == 8 ||
        (factor == PTX_TF32 && g_str_has_prefix(instruction->opcode->spelling, "wmma"));
    add_in_groups(&product, factor, is_halved ? form->k / 2U : form->k, c);
}
