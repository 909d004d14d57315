/* split is as accurate as floats added first to last, and leaves the tensor cores only if it must.
 */
#include "kernels/matmul-subject.h"

#include "matrix/sample-data.h"

#include <float.h>
#include <math.h>

/* The largest error of any entry, over the sum of its terms' magnitudes. With no result, it is
 * that of adding first to last. A term that underflows counts as the least normal number. */
static long double worst_error(const Product *product, const Table *c)
{
    long double worst = 0;
    for (gsize i = 0; i < product->m * product->n; i++) {
        gsize row = i / product->n, column = i % product->n;
        long double scale, exact = exact_entry(product, row, column, &scale);
        double value = c ? table_at(c, i)
                         : sum_order_replay((SumOrder){.fused = TRUE}, product, row, column, NULL);
        if (isfinite((float)exact)) {
            g_assert_true(isfinite(value));
            worst =
                MAX(worst, fabsl(value - exact) / MAX(scale, (long double)product->k * FLT_MIN));
        } else {
            g_assert_true(float_same(value, (float)exact));
        }
    }
    return worst;
}

/* Where both errors are small, another order of adding may be worse by this much, by chance. */
#define ONE_ROUNDING 0x1p-24
/* In softmax one late term may outweigh the rest, and the roundings of cosines repeat. */
#define UNLUCKY_ERROR 0x1p-20

/* It is exact wherever floats are. */
static gboolean is_handed_over(Subject subject, const Product *product, long double excused)
{
    MatmulAccount account;
    g_autoptr(Table) c = multiply_guarded(subject, product, &account);
    long double of_floats = worst_error(product, NULL);
    long double by_chance = MIN(of_floats + ONE_ROUNDING, UNLUCKY_ERROR);
    long double allowed = MAX(of_floats, MAX(by_chance, excused));
    g_assert_cmpfloat(worst_error(product, c), <=, of_floats == 0 ? 0 : allowed);
    return account.handed_over;
}

static void check_sample_data(Subject subject)
{
    const MatmulTile *tile = subject.plan.tile;
    gboolean is_direct = tile->kind == TILE_SPLIT_DIRECT;
    gboolean on_card = subject.device->kind == DEVICE_GPU;
    for (SampleData data = 0; data < SAMPLE_COUNT; data++) {
        g_auto(Product) product = {0};
        g_assert_true(sample_data_make(&product, data, on_card ? 33 : 9, on_card ? 68 : 12,
                                       on_card ? 2048 : 256, FLOAT_F32, NULL));
        g_test_message("%s, %s", tile->code->name, sample_data_name(data));
        gboolean handed_over =
            is_handed_over(subject, &product,
                           data == SAMPLE_SOFTMAX || data == SAMPLE_COSINES ? UNLUCKY_ERROR : 0);
        /* In softmax, the odd entry does have a tiny number that meets a huge one. TF32 has
         * no scales, and the bell's tails come near underflow. */
        if (data != SAMPLE_SOFTMAX)
            g_assert_cmpint(handed_over, ==,
                            data == SAMPLE_SPARSE || data == SAMPLE_TRIANGULAR ||
                                (is_direct && on_card && data == SAMPLE_BELL));
    }
}

static void check_extreme_numbers(Subject subject)
{
    /* One number of A, and the one of B that it meets, among others of the given sizes. */
    static const struct {
        double a, b, rest_of_a, rest_of_b;
        gboolean beats_f16, beats_tf32;
    } cases[] = {
        {1e-20, 1, 1, 1, FALSE, FALSE},         {1e-20, 1e25, 1, 1, TRUE, TRUE},
        {1e25, 1e-20, 1, 1, TRUE, TRUE},        {1.1e-41, 1e30, 0, 0, TRUE, TRUE},
        {1.1e-41, 1e38, 1e-20, 0, TRUE, TRUE},  {3.4e38, 0.3, 1, 1, TRUE, TRUE},
        {0, 0, 0x1p-67, 0x1p-67, FALSE, FALSE}, {0, 0, 0x1p-90, 0x1p100, FALSE, FALSE},
        {INFINITY, 1, 1, 1, TRUE, TRUE},        {1, NAN, 1, 1, TRUE, FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Product) product = {0};
        g_assert_true(sample_data_make(&product, SAMPLE_NORMAL, 9, 9, 256, FLOAT_F32, NULL));
        for (gsize at = 0; at < table_count(product.a); at++) {
            table_put(product.a, at, table_at(product.a, at) * cases[i].rest_of_a);
            table_put(product.b, at, table_at(product.b, at) * cases[i].rest_of_b);
        }
        table_set(product.a, 3, 70, cases[i].a);
        table_set(product.b, 70, 5, cases[i].b);
        g_test_message("%s, case %zu", subject.plan.tile->code->name, i);
        g_assert_cmpint(is_handed_over(subject, &product, 0), ==,
                        subject.plan.tile->kind == TILE_SPLIT_DIRECT ? cases[i].beats_tf32
                                                                     : cases[i].beats_f16);
    }
}

/* What becomes of the number in a line's `term`. The lines' diagonals are spread over the terms. */
typedef double (*Pattern)(double number, int line, int term, int diagonal);

static double dense(double number, int line, int term, int diagonal)
{
    return number;
}

static double identity(double number, int line, int term, int diagonal)
{
    return term == diagonal;
}

static double noisy_diagonal(double number, int line, int term, int diagonal)
{
    return term == diagonal ? number : 1e-12 * number;
}

static double one_sparse_line(double number, int line, int term, int diagonal)
{
    return line != 5 || term == diagonal ? number : 0;
}

static double from_diagonal(double number, int line, int term, int diagonal)
{
    return term >= diagonal ? number : 0;
}

static double up_to_diagonal(double number, int line, int term, int diagonal)
{
    return term <= diagonal ? number : 0;
}

/* These two meet only on the diagonals. */
static double even_terms(double number, int line, int term, int diagonal)
{
    return term % 2 == 0 || term == diagonal ? number : 0;
}

static double odd_terms(double number, int line, int term, int diagonal)
{
    return term % 2 == 1 || term == diagonal ? number : 0;
}

static double a_few_zeros(double number, int line, int term, int diagonal)
{
    return (line + term) % 3 == 0 ? 0 : number;
}

static void check_patterns(Subject subject)
{
    static const struct {
        Pattern of_a, of_b;
        gboolean has_short_sums;
    } cases[] = {
        {identity, dense, TRUE},
        {dense, identity, TRUE},
        {noisy_diagonal, dense, TRUE},
        {dense, noisy_diagonal, TRUE},
        {one_sparse_line, dense, TRUE},
        {dense, one_sparse_line, TRUE},
        {from_diagonal, up_to_diagonal, TRUE},
        {even_terms, odd_terms, TRUE},
        {a_few_zeros, dense, FALSE},
        {dense, a_few_zeros, FALSE},
    };
    /* The last diagonal falls in a span of two terms. */
    enum { LINES = 9, TERMS = 130 };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Product) product = {0};
        g_assert_true(
            sample_data_make(&product, SAMPLE_NORMAL, LINES, LINES, TERMS, FLOAT_F32, NULL));
        for (int at = 0; at < LINES * TERMS; at++) {
            int line = at / TERMS, term = at % TERMS, diagonal = line * (TERMS - 1) / (LINES - 1);
            table_set(product.a, line, term,
                      cases[i].of_a(table_get(product.a, line, term), line, term, diagonal));
            table_set(product.b, term, line,
                      cases[i].of_b(table_get(product.b, term, line), line, term, diagonal));
        }
        g_test_message("%s, pattern %zu", subject.plan.tile->code->name, i);
        g_assert_cmpint(is_handed_over(subject, &product, 0), ==, cases[i].has_short_sums);
    }
}

void check_accuracy_of_split(const MatmulTile *tile, const Device *device)
{
    Subject subject = subject_with_tile(tile, device);
    check_sample_data(subject);
    check_extreme_numbers(subject);
    check_patterns(subject);
}
