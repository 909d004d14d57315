/* Every matrix kernel and each of its tiles, on awkward shapes. */
#include "kernels/kernel-tests.h"

#include "base/seeded.h"
#include "kernels/matmul-subject.h"
#include "matrix/fill.h"
#include "support/each-device.h"

#include <math.h>

/* m, n and k: below, at and just past every tile size, and never a multiple of each other. */
static const gsize shapes[][3] = {
    {1, 1, 1},    {1, 1, 70},   {3, 3, 3},     {2, 37, 1},    {37, 2, 5},     {16, 16, 16},
    {17, 15, 33}, {31, 65, 47}, {129, 33, 18}, {64, 128, 32}, {130, 260, 24}, {9, 7, 259},
};

/* Too slow for the emulator: several tiles each way, and enough of them that a block gets a second.
 */
static const gsize large_shapes[][3] = {{257, 264, 328}, {300, 519, 263}, {2310, 2056, 256}};

static void check_entry(const MatmulKernel *kernel, const Product *product, gsize row, gsize column,
                        double value)
{
    long double scale, exact = exact_entry(product, row, column, &scale);
    gboolean tf32 = kernel->order.tf32 || kernel->library == LIBRARY_CUBLAS_TF32;
    double allowed = (double)product->k * float_ulp(sum_format(product->type), 1) +
                     (tf32 ? 2 * float_ulp(FLOAT_TF32, 1) : 0);

    g_assert_cmpfloat(fabsl(value - exact), <=, allowed * scale);

    /* The same replay on every device is what makes card and emulator agree bit for bit. */
    if (matmul_kernel_is_single(kernel))
        g_assert_cmpfloat(value, ==, sum_order_replay(kernel->order, product, row, column, NULL));
}

static void check_shape(Subject subject, FloatFormat type, const gsize shape[3])
{
    g_autoptr(Table) a = fill_new(FILL_RANDOM, shape[0], shape[2], FLOAT_F64, 11, NULL);
    g_autoptr(Table) b = fill_new(FILL_RANDOM, shape[2], shape[1], FLOAT_F64, 12, NULL);
    for (gsize i = 0; i < table_count(a); i++)
        table_put(a, i, table_at(a, i) / 3); /* so that doubles have something to round */
    g_auto(Product) product = {0};
    g_assert_true(product_init(&product, a, b, type, NULL));
    g_autoptr(Table) c = multiply_guarded(subject, &product, NULL);
    for (gsize i = 0; i < table_count(c); i++) {
        g_assert_false(isnan(table_at(c, i)));
        if (i % (table_count(c) > 100000 ? (table_count(c) / 2000 | 1) : 1) == 0)
            check_entry(subject.kernel, &product, i / product.n, i % product.n, table_at(c, i));
    }
    if (subject.device->kind == DEVICE_GPU && subject.kernel->tensor) {
        g_autoptr(Table) again = multiply_guarded(subject, &product, NULL);
        g_assert_cmpmem(again->values, table_bytes(again), c->values, table_bytes(c));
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
            check_shape((Subject){kernel, device}, type, shapes[i]);
        for (gsize i = 0;
             kernel->is_fast && device->kind == DEVICE_GPU && i < G_N_ELEMENTS(large_shapes); i++)
            check_shape((Subject){kernel, device}, type, large_shapes[i]);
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
        g_autoptr(Table) c = multiply_guarded(subject_named("naive", device), &product, NULL);
        for (gsize bits = 0; bits < a->rows; bits++)
            g_assert_true(float_same(table_at(c, bits), table_at(a, bits)));
    }
}

static gboolean fits(const MatmulTile *tile, const Device *device)
{
    return tile->shared_bytes <= device->max_block_shared &&
           (!matmul_tile_is_for_hopper(tile) || matmul_has_hopper_path(device));
}

/* Whole and in parts, with rows aligned and not, alone and in pairs. */
static void check_tile(const MatmulTile *tile, const Device *device)
{
    const struct {
        gsize shape[3];
        int parts;
        gboolean needs_card, copies_a;
    } cases[] = {
        {{3, 3, 3}, 1},
        {{tile->rows + 2, tile->columns + 4, 72}, 1},
        {{17, 15, 259}, 3},
        {{6, 8, 700}, 11},
        {{5, 8, 264}, 1, .copies_a = TRUE},
        {{301, 519, 263}, 1, TRUE},
        {{515, 1028, 1000}, 5, TRUE},
        {{2310, 2056, 1100}, 1, TRUE},
    };
    Subject subject = subject_with_tile(tile, device);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (cases[i].needs_card && device->kind != DEVICE_GPU)
            continue;
        subject.plan.parts = tile->kind == TILE_TUNED ? 1 : cases[i].parts;
        subject.plan.copies_a = cases[i].copies_a;
        for (int paired = 0; paired <= matmul_tile_is_for_hopper(tile); paired++) {
            subject.plan.is_paired = paired;
            FloatFormat narrow = (i + paired) % 2 ? FLOAT_F16 : FLOAT_BF16;
            check_shape(subject, tile->bf16_code ? narrow : FLOAT_F32, cases[i].shape);
        }
    }
}

static void check_all_of_tile(const MatmulTile *tile, const Device *device)
{
    check_tile(tile, device);
    if (subject_with_tile(tile, device).kernel->tensor == TENSOR_SPLIT &&
        tile->kind != TILE_SPLIT_THIN)
        check_accuracy_of_split(tile, device);
}

static void test_tile(const Device *device, gconstpointer data)
{
    const MatmulTile *tile = data;
    FloatFormat type = tile->bf16_code ? FLOAT_BF16 : FLOAT_F32;
    if (fits(tile, device) &&
        matmul_kernel_check(subject_with_tile(tile, device).kernel, type, device, NULL))
        check_all_of_tile(tile, device);
    else
        g_test_skip("this device cannot run it");
}

/* For a test that stands in for the card, and so can run what has no CPU build. */
void check_ampere_kernels_on(const Device *device)
{
    for (const MatmulTile *tile = matmul_tiles; tile->code; tile++)
        if (fits(tile, device))
            check_all_of_tile(tile, device);
}

/* Whatever the card and the shape, there is a plan that can be launched and leaves few idle. */
static void test_plans(void)
{
    static const struct {
        int multiprocessors, shared_kib;
        guint kinds;
    } cards[] = {
        {10, 48, 1 << TILE_TUNED},
        {28, 99, 1 << TILE_TENSOR_AMPERE},
        {28, 99, 1 << TILE_SPLIT_DIRECT | 1 << TILE_SPLIT_AMPERE},
        {132, 227, 1 << TILE_TUNED},
        {114, 227, 1 << TILE_TENSOR_HOPPER},
        {132, 227, 1 << TILE_SPLIT_THIN | 1 << TILE_SPLIT_DIRECT | 1 << TILE_SPLIT_HOPPER},
    };
    for (guint64 i = 0; i < 600; i++) {
        Device device = *device_emulator();
        device.multiprocessors = cards[i % G_N_ELEMENTS(cards)].multiprocessors;
        device.max_block_shared = (gsize)cards[i % G_N_ELEMENTS(cards)].shared_kib << 10;
        int m = (int)exp2(16 * seeded_unit(1, i)), n = (int)exp2(16 * seeded_unit(2, i));
        int k = (int)exp2(17 * seeded_unit(3, i));
        MatmulPlan plan = matmul_plan(cards[i % G_N_ELEMENTS(cards)].kinds, &device, m, n, k);
        g_assert_nonnull(plan.tile);
        Launch launch = matmul_plan_launch(&plan, &device, m, n, k);
        g_assert_true(launch_check(&launch, &device, NULL));
        int terms = matmul_plan_part_terms(&plan, k);
        g_assert_true((int)(launch.grid.z - 1) * terms < k && (int)launch.grid.z * terms >= k);
        gboolean is_tuned = plan.tile->kind == TILE_TUNED;
        g_assert_true(!is_tuned || launch.grid.z == 1);
        if (is_tuned ? MIN(m, n) >= 512 : k >= 32768)
            g_assert_cmpuint(3 * dim3_volume(launch.grid), >=, device.multiprocessors);
    }
}

void add_matmul_kernel_tests(void)
{
    for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++) {
        g_autofree char *path = g_strconcat("/matmul/", kernel->name, NULL);
        test_on_each_device(path, test_kernel, kernel);
    }
    for (const MatmulTile *tile = matmul_tiles; tile->code; tile++) {
        g_autofree char *path = g_strconcat("/matmul/tiles/", tile->code->name, NULL);
        test_on_each_device(path, test_tile, tile);
    }
    g_test_add_func("/matmul/plans", test_plans);
    test_on_each_device("/matmul/16-bit-inputs", test_widening, NULL);
}
