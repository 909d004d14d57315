#include "kernels/kernel-tests.h"

#include "matrix/fill.h"
#include "matrix/matmul-kernel.h"
#include "support/each-device.h"
#include "support/guarded.h"

#include <math.h>

/* m, n and k: below, at and just past every tile size, and never a multiple of each other. */
static const gsize shapes[][3] = {
    {1, 1, 1},    {1, 1, 70},   {3, 3, 3},     {2, 37, 1},    {37, 2, 5},     {16, 16, 16},
    {17, 15, 33}, {31, 65, 47}, {129, 33, 18}, {64, 128, 32}, {130, 260, 24}, {9, 7, 259},
};

/* Too slow for the emulator: several tiles each way, and enough of them that a block gets a second.
 */
static const gsize large_shapes[][3] = {{257, 264, 328}, {300, 519, 263}, {2310, 2056, 256}};

static gpointer upload(Queue *queue, const Table *operand, FloatFormat type)
{
    gsize bytes = table_count(operand) * float_traits(type)->size;
    g_autofree gpointer packed = g_malloc(bytes);
    product_pack(operand, type, packed);
    return guarded_new(queue, packed, bytes);
}

static Table *multiply_guarded(const MatmulKernel *kernel, const Device *device,
                               const Product *product)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Queue) queue = queue_new(device, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(MatmulLauncher) launcher = matmul_launcher_new(kernel, product->type, queue, &error);
    g_assert_no_error(error);

    Table *c = table_new(product->m, product->n, sum_format(product->type), NULL);
    MatmulOperands operands = {product->type,
                               upload(queue, product->a, product->type),
                               upload(queue, product->b, product->type),
                               guarded_new(queue, NULL, table_bytes(c)),
                               (int)product->m,
                               (int)product->n,
                               (int)product->k};
    g_assert_true(queue_begin(queue, &error) && matmul_launch(launcher, operands, &error) &&
                  queue_end(queue, NULL, &error));
    g_free(c->values);
    c->values = guarded_read(queue, operands.c, table_bytes(c));
    return c;
}

static void check_entry(const MatmulKernel *kernel, const Product *product, gsize row, gsize column,
                        double value)
{
    long double exact = 0, scale = 0;
    for (gsize i = 0; i < product->k; i++) {
        long double term =
            (long double)table_get(product->a, row, i) * table_get(product->b, i, column);
        exact += term;
        scale += fabsl(term);
    }
    gboolean tf32 = kernel->order.tf32 || kernel->library == LIBRARY_CUBLAS_TF32;
    double allowed = (double)product->k * float_ulp(sum_format(product->type), 1) +
                     (tf32 ? 2 * float_ulp(FLOAT_TF32, 1) : 0);

    g_assert_cmpfloat(fabsl(value - exact), <=, allowed * scale);

    /* The same replay on every device is what makes card and emulator agree bit for bit. */
    if (matmul_kernel_is_single(kernel))
        g_assert_cmpfloat(value, ==, sum_order_replay(kernel->order, product, row, column, NULL));
}

static void check_shape(const MatmulKernel *kernel, const Device *device, FloatFormat type,
                        const gsize shape[3])
{
    g_autoptr(Table) a = fill_new(FILL_RANDOM, shape[0], shape[2], FLOAT_F64, 11, NULL);
    g_autoptr(Table) b = fill_new(FILL_RANDOM, shape[2], shape[1], FLOAT_F64, 12, NULL);
    for (gsize i = 0; i < table_count(a); i++)
        table_put(a, i, table_at(a, i) / 3); /* so that doubles have something to round */
    g_auto(Product) product = {0};
    g_assert_true(product_init(&product, a, b, type, NULL));
    g_autoptr(Table) c = multiply_guarded(kernel, device, &product);
    for (gsize i = 0; i < table_count(c); i++) {
        g_assert_false(isnan(table_at(c, i)));
        if (i % (table_count(c) > 100000 ? 211 : 1) == 0)
            check_entry(kernel, &product, i / product.n, i % product.n, table_at(c, i));
    }
}

static void test_kernel(const Device *device, gconstpointer data)
{
    const MatmulKernel *kernel = data;
    gboolean ran = FALSE;
    for (FloatFormat type = FLOAT_F16; type <= FLOAT_F64; type++) {
        if (type == FLOAT_TF32 || !matmul_kernel_check(kernel, type, device, NULL))
            continue;
        ran = TRUE;
        for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++)
            check_shape(kernel, device, type, shapes[i]);
        for (gsize i = 0;
             kernel->is_fast && device->kind == DEVICE_GPU && i < G_N_ELEMENTS(large_shapes); i++)
            check_shape(kernel, device, type, large_shapes[i]);
    }
    if (!ran)
        g_test_skip("this device cannot run it");
}

/* Every finite 16-bit number, times one, comes out as itself. */
static void test_widening(const Device *device, gconstpointer unused)
{
    for (FloatFormat type = FLOAT_F16; type <= FLOAT_BF16; type++) {
        g_autoptr(Table) a = table_new(1 << 16, 1, FLOAT_F32, NULL);
        g_autoptr(Table) one = fill_new(FILL_IDENTITY, 1, 1, FLOAT_F32, 0, NULL);
        for (gsize bits = 0; bits < a->rows; bits++)
            table_put(a, bits, float_from_bits(type, bits));
        g_auto(Product) product = {0};
        g_assert_true(product_init(&product, a, one, type, NULL));
        g_autoptr(Table) c = multiply_guarded(matmul_kernel_find("naive", NULL), device, &product);
        for (gsize bits = 0; bits < a->rows; bits++)
            g_assert_true(float_same(table_at(c, bits), table_at(a, bits)));
    }
}

/* For a test that stands in for the card, and so can run what has no CPU build. */
void check_ampere_kernels_on(const Device *device)
{
    static const gsize few_shapes[][3] = {{3, 3, 3}, {17, 15, 33}, {9, 7, 259}, {130, 260, 300}};
    for (gsize i = 0; i < G_N_ELEMENTS(few_shapes); i++) {
        check_shape(matmul_kernel_find("tensor-ampere", NULL), device, FLOAT_F16, few_shapes[i]);
        check_shape(matmul_kernel_find("tensor-ampere", NULL), device, FLOAT_BF16, few_shapes[i]);
        check_shape(matmul_kernel_find("split-ampere", NULL), device, FLOAT_F32, few_shapes[i]);
        check_shape(matmul_kernel_find("tuned", NULL), device, FLOAT_F32, few_shapes[i]);
    }
}

void add_matmul_kernel_tests(void)
{
    for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++) {
        g_autofree char *path = g_strconcat("/matmul/", kernel->name, NULL);
        test_on_each_device(path, test_kernel, kernel);
    }
    test_on_each_device("/matmul/16-bit-inputs", test_widening, NULL);
}
