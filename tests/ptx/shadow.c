/* Shadows, against the same arithmetic done here in long doubles. */
#include "device/ptx/shadow/shadow.h"
#include "ptx/harness.h"
#include "ptx/ptx-tests.h"

#include <math.h>

#define LANES 32
#define RANDOM_KERNELS 200
#define RANDOM_STEPS 12

/* Each thread has its number's address in %rd2, and its number in %x0. %x1 is stored there. */
#define KERNEL(type, bytes, declarations, body)                                                    \
    PTX_PREAMBLE declarations                                                                      \
        ".entry test(.param .u64 numbers) {\n"                                                     \
        ".reg .b64 %rd<6>; .reg .b32 %r<6>; .reg .pred %p; .reg ." type " %x<16>;\n"               \
        ".loc 1 1 1\n"                                                                             \
        "ld.param.u64 %rd1, [numbers]; mov.u32 %r1, %tid.x;\n"                                     \
        "mad.wide.u32 %rd2, %r1, " bytes ", %rd1; ld.global." type " %x0, [%rd2];\n" body          \
        "st.global." type " [%rd2], %x1; ret; }\n"                                                 \
        ".file 1 \"test.cu\"\n"
#define IN_FLOATS(body) KERNEL("f32", "4", "", body)
#define LINE(number) ".loc 1 " #number " 1\n"

static PtxShadow *run(const char *ptx, gpointer numbers, gsize bytes, guint launches)
{
    PtxShadow *shadow = ptx_shadow_new(1 << 20);
    g_auto(Harness) harness;
    harness_init(&harness, ptx, numbers, bytes, 1, LANES);
    harness.request.observers = (PtxObserver *[]){ptx_shadow_get_observer(shadow), NULL};
    while (launches-- > 0)
        g_assert_cmpint(harness_run(&harness), ==, PTX_FINISHED);
    return shadow;
}

static long double exact_float(PtxShadow *shadow, const float *numbers, guint i, PtxBlame *blame)
{
    return (long double)numbers[i] +
           ptx_shadow_find_error(shadow, HARNESS_ARRAY_ADDRESS + i * sizeof *numbers,
                                 sizeof *numbers, numbers[i], blame);
}

static const PtxLineFacts *facts_of(const PtxShadow *shadow, guint number)
{
    const GPtrArray *lines = ptx_shadow_list_lines(shadow);
    for (guint i = 0; i < lines->len; i++)
        if (((const PtxShadowLine *)lines->pdata[i])->number == number)
            return &((const PtxShadowLine *)lines->pdata[i])->facts;
    g_assert_not_reached();
}

static void fill(float *numbers, float first, float step)
{
    for (guint i = 0; i < LANES; i++)
        numbers[i] = first + step * (float)i;
}

#define assert_near(value, wanted, part)                                                           \
    g_assert_cmpfloat((double)fabsl((value) - (wanted)), <=, (double)((part)*fabsl(wanted)))

static long double apply(guint operation, long double a, long double b, long double c)
{
    const long double results[] = {
        a + b, a - b,    a * b,        a * b + c, a / b,   fminl(a, b), fmaxl(a, b), fabsl(a), -a,
        1 / a, sqrtl(a), 1 / sqrtl(a), sinl(a),   cosl(a), log2l(a),    exp2l(a),    tanhl(a)};
    return results[operation];
}

/* Numbers are kept where no operation amplifies much, so that long doubles can be the judge. */
static gboolean is_tame(const long double *numbers)
{
    for (guint lane = 0; lane < LANES; lane++)
        if (!(fabsl(numbers[lane]) > 0.01L && fabsl(numbers[lane]) < 20))
            return FALSE;
    return TRUE;
}

static void test_random_arithmetic(void)
{
    static const struct {
        const char *spelling;
        guint sources;
    } operations[] = {{"add.rn", 2},     {"sub.rz", 2},     {"mul.rn", 2},     {"fma.rn", 3},
                      {"div.rn", 2},     {"min", 2},        {"max", 2},        {"abs", 1},
                      {"neg", 1},        {"rcp.approx", 1}, {"sqrt.rn", 1},    {"rsqrt.approx", 1},
                      {"sin.approx", 1}, {"cos.approx", 1}, {"lg2.approx", 1}, {"ex2.approx", 1},
                      {"tanh.approx", 1}};
    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    guint inexact = 0;
    for (guint kernel = 0; kernel < RANDOM_KERNELS; kernel++) {
        float numbers[LANES];
        long double exact[RANDOM_STEPS + 1][LANES];
        for (guint lane = 0; lane < LANES; lane++)
            exact[0][lane] = numbers[lane] = (float)g_rand_double_range(random, 1, 1.3);
        g_autoptr(GString) body = g_string_new(NULL);
        for (int step = 1; step <= RANDOM_STEPS;) {
            guint operation = (guint)g_rand_int_range(random, 0, G_N_ELEMENTS(operations));
            int from[] = {step - 1, g_rand_int_range(random, 0, step),
                          g_rand_int_range(random, 0, step)};
            for (guint lane = 0; lane < LANES; lane++)
                exact[step][lane] = apply(operation, exact[from[0]][lane], exact[from[1]][lane],
                                          exact[from[2]][lane]);
            if (!is_tame(exact[step]))
                continue;
            g_string_append_printf(body, ".loc 1 %d 1\n%s.f32 %%x%d", step + 1,
                                   operations[operation].spelling, step);
            for (guint i = 0; i < operations[operation].sources; i++)
                g_string_append_printf(body, ", %%x%d", from[i]);
            g_string_append(body, ";\n");
            step++;
        }
        g_autoptr(GString) ptx = g_string_new(IN_FLOATS("BODY mov.f32 %x1, %x12;"));
        g_string_replace(ptx, "BODY", body->str, 1);
        g_autoptr(PtxShadow) shadow = run(ptx->str, numbers, sizeof numbers, 1);
        for (guint lane = 0; lane < LANES; lane++) {
            assert_near(exact_float(shadow, numbers, lane, NULL), exact[RANDOM_STEPS][lane],
                        1e-11L);
            inexact += fabsl(numbers[lane] / exact[RANDOM_STEPS][lane] - 1) > 1e-9L;
        }
    }
    g_assert_cmpuint(inexact, >, RANDOM_KERNELS * LANES / 2);
}

static void test_doubles_get_more_digits(void)
{
    double numbers[LANES];
    for (guint i = 0; i < LANES; i++)
        numbers[i] = 2 + i;
    /* The root goes through a shuffle in halves, as CUDA sends a double. */
    g_autoptr(PtxShadow) shadow =
        run(KERNEL("f64", "8", "",
                   "sqrt.rn.f64 %x2, %x0; mov.b64 {%r2, %r3}, %x2;"
                   "shfl.sync.bfly.b32 %r4, %r2, 1, 31, -1; shfl.sync.bfly.b32 %r5, %r3, 1, 31, -1;"
                   "mov.b64 %x3, {%r4, %r5}; mul.rn.f64 %x1, %x3, %x3;"),
            numbers, sizeof numbers, 1);
    g_assert_cmpfloat(numbers[1], !=, 2);
    for (guint i = 0; i < LANES; i++) {
        double error = ptx_shadow_find_error(shadow, HARNESS_ARRAY_ADDRESS + i * sizeof *numbers,
                                             sizeof *numbers, numbers[i], NULL);
        g_assert_cmpfloat(fabs(numbers[i] - (2 + (i ^ 1)) + error), <, 1e-28);
    }
}

static void test_blame_stays_with_the_cause(void)
{
    float numbers[LANES];
    fill(numbers, 0.1F, 0.003F);
    g_autoptr(PtxShadow) shadow =
        run(IN_FLOATS(LINE(2) "add.rn.f32 %x2, %x0, 0f45800000;" LINE(
                3) "sub.rn.f32 %x3, %x2, 0f45800000;" LINE(4) "mul.rn.f32 %x1, %x3, %x0;"),
            numbers, sizeof numbers, 1);
    PtxBlame blame = {0};
    for (guint i = 0; i < LANES; i++)
        exact_float(shadow, numbers, i, &blame);
    guint cause = facts_of(shadow, 2)->account, amplifier = facts_of(shadow, 3)->account;
    g_assert_cmpfloat(blame.caused[cause], >, 0.99 * blame.errors);
    g_assert_cmpfloat(blame.caused[amplifier], ==, 0);
    g_assert_cmpfloat(blame.amplified[amplifier], >, 0.99 * blame.errors);
    assert_near(exp2(blame.log_gain[amplifier] / blame.amplified[amplifier]), 4096 / 0.145, 0.2);
    g_assert_cmpuint(facts_of(shadow, 3)->cancellations, >=, LANES - 1);
    g_assert_cmpstr(facts_of(shadow, 2)->expression, ==, "a + 4096");
}

static void test_errors_grow_over_launches(void)
{
    float numbers[LANES];
    fill(numbers, 0x1p24F, 2);
    g_autoptr(PtxShadow) shadow =
        run(IN_FLOATS("add.rn.f32 %x1, %x0, 0f3f000000;"), numbers, sizeof numbers, 10);
    g_assert_cmpfloat(numbers[0], ==, 0x1p24);
    g_assert_cmpfloat((double)exact_float(shadow, numbers, 0, NULL), ==, 0x1p24 + 5);
    g_assert_cmpuint(facts_of(shadow, 1)->absorbed, ==, (guint64)10 * LANES);

    ptx_shadow_copy(shadow, HARNESS_ARRAY_ADDRESS + 4, HARNESS_ARRAY_ADDRESS, 4);
    g_assert_cmpfloat(ptx_shadow_find_error(shadow, HARNESS_ARRAY_ADDRESS + 4, 4, 0x1p24, NULL), ==,
                      5);
    g_assert_cmpfloat(ptx_shadow_find_error(shadow, HARNESS_ARRAY_ADDRESS, 4, 3, NULL), ==, 0);
    ptx_shadow_forget(shadow, HARNESS_ARRAY_ADDRESS, 4);
    g_assert_cmpfloat((double)exact_float(shadow, numbers, 0, NULL), ==, 0x1p24);
}

static void test_shared_memory_and_calls(void)
{
    float numbers[LANES];
    fill(numbers, 1, 1);
    g_autoptr(PtxShadow) shadow = run(
        KERNEL("f32", "4",
               ".shared .align 4 .b8 tile[128];\n"
               ".func (.param .b32 out) third(.param .b32 in) { .reg .f32 %f<3>; ld.param.f32 %f1, "
               "[in];"
               "div.rn.f32 %f2, %f1, 0f40400000; st.param.f32 [out], %f2; ret; }\n",
               "div.rn.f32 %x2, %x0, 0f40e00000; mov.u32 %r2, tile; mad.lo.u32 %r3, %r1, 4, %r2;"
               "st.shared.f32 [%r3], %x2; bar.sync 0; xor.b32 %r4, %r3, 20; ld.shared.f32 %x3, "
               "[%r4];" LINE(2) "{ .param .b32 a; .param .b32 b; st.param.f32 [a], %x3; call.uni "
                                "(b), third, (a);"
                                "ld.param.f32 %x1, [b]; }"),
        numbers, sizeof numbers, 1);
    for (guint i = 0; i < LANES; i++)
        assert_near(exact_float(shadow, numbers, i, NULL), (1 + (i ^ 5)) / 21.0L, 1e-15L);
}

/* 2 to the power x/3, as a library does it: a whole part by a magic number, and then into the bits.
 */
static void test_library_tricks(void)
{
    float numbers[LANES];
    fill(numbers, 1, 1);
    g_autoptr(PtxShadow) shadow = run(
        IN_FLOATS(
            "div.rn.f32 %x2, %x0, 0f40400000; mov.f32 %x3, 0f4b400000; add.rn.f32 %x4, %x2, %x3;"
            "sub.rn.f32 %x5, %x4, %x3; sub.rn.f32 %x6, %x2, %x5; ex2.approx.f32 %x7, %x6;"
            "mov.b32 %r2, %x4; shl.b32 %r3, %r2, 23; mov.b32 %r4, %x7; add.s32 %r5, %r3, %r4;"
            "mov.b32 %x1, %r5;"),
        numbers, sizeof numbers, 1);
    for (guint i = 0; i < LANES; i++)
        assert_near(exact_float(shadow, numbers, i, NULL), exp2l((1 + i) / 3.0L), 1e-14L);
}

static void test_flips_are_counted(void)
{
    float numbers[LANES];
    fill(numbers, -0x1p-30F, 0x1p-31F); /* two are below zero */
    g_autoptr(PtxShadow) shadow =
        run(IN_FLOATS("add.rn.f32 %x2, %x0, 0f3f800000;" LINE(
                2) "setp.lt.f32 %p, %x2, 0f3f800000;" LINE(3) "cvt.rmi.f32.f32 %x1, %x2;"),
            numbers, sizeof numbers, 1);
    g_assert_cmpuint(facts_of(shadow, 2)->flips, ==, 2);
    g_assert_cmpuint(facts_of(shadow, 3)->flips, ==, 2);
}

static void test_order_of_atomics(void)
{
    static const char kernel[] =
        IN_FLOATS("bar.sync 0; red.global.add.f32 [%rd1+128], %x0; mov.f32 %x1, %x0;");
    float numbers[LANES + 1] = {0};
    fill(numbers, 1, 0);
    g_autoptr(PtxShadow) whole = run(kernel, numbers, sizeof numbers, 1);
    g_assert_cmpfloat(facts_of(whole, 1)->order_spread, ==, 0);

    /* The ones are all lost after the large term, and all count before it. */
    numbers[0] = 0x1p25F;
    numbers[LANES] = 0;
    g_autoptr(PtxShadow) shadow = run(kernel, numbers, sizeof numbers, 1);
    g_assert_cmpfloat(numbers[LANES], ==, 0x1p25);
    g_assert_cmpfloat((double)exact_float(shadow, numbers, LANES, NULL), ==, 0x1p25 + 31);
    g_assert_cmpfloat(facts_of(shadow, 1)->order_spread, ==, 32);
}

static void test_gaps_are_told(void)
{
    float numbers[LANES] = {0};
    g_autoptr(PtxShadow) shadow =
        run(IN_FLOATS("mov.b32 %r2, %x0; add.f16x2 %r3, %r2, %r2; mov.b32 %x1, %r3;"), numbers,
            sizeof numbers, 1);
    g_assert_cmpint(ptx_shadow_get_gaps(shadow), ==, PTX_GAP_PAIRS);
}

void add_shadow_tests(void)
{
    g_test_add_func("/shadow/random-arithmetic", test_random_arithmetic);
    g_test_add_func("/shadow/doubles-get-more-digits", test_doubles_get_more_digits);
    g_test_add_func("/shadow/blame-stays-with-the-cause", test_blame_stays_with_the_cause);
    g_test_add_func("/shadow/errors-grow-over-launches", test_errors_grow_over_launches);
    g_test_add_func("/shadow/shared-memory-and-calls", test_shared_memory_and_calls);
    g_test_add_func("/shadow/library-tricks", test_library_tricks);
    g_test_add_func("/shadow/flips-are-counted", test_flips_are_counted);
    g_test_add_func("/shadow/order-of-atomics", test_order_of_atomics);
    g_test_add_func("/shadow/gaps-are-told", test_gaps_are_told);
}
