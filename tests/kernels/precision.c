#include "base/seeded.h"
#include "kernels/kernel-tests.h"
#include "precision/expression/operation.h"
#include "precision/expression/reading.h"
#include "precision/expression/run.h"
#include "precision/sum/sum-method.h"
#include "support/each-device.h"
#include "support/guarded.h"

#define ARGUMENTS 203
#define REFERENCE_BITS 400

typedef enum { SMALL_INTEGERS, SIGNED_UNIT, ANY_EXPONENT } Fill;

static float *new_values(gsize count, Fill fill)
{
    float *values = g_new(float, count);
    for (gsize i = 0; i < count; i++) {
        guint64 bits = seeded_bits(count, i);
        values[i] = fill == SMALL_INTEGERS ? (float)(bits % 7) - 2
                    : fill == SIGNED_UNIT
                        ? (float)(2 * seeded_unit(count, i) - 1)
                        : ldexpf((float)(seeded_unit(count, i) - 0.5), (int)(bits % 260) - 150);
    }
    return values;
}

static float true_sum(const float *values, gsize count, double *sizes)
{
    MPFR_DECL_INIT(sum, REFERENCE_BITS);
    mpfr_set_zero(sum, 1);
    *sizes = 0;
    for (gsize i = 0; i < count; i++) {
        mpfr_add_d(sum, sum, values[i], MPFR_RNDN);
        *sizes += fabsf(values[i]);
    }
    return mpfr_get_flt(sum, MPFR_RNDN);
}

static float sum_on_device(const Device *device, const SumMethod *method, const float *values,
                           guint count, guint blocks)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Queue) queue = queue_new(device, NULL, &error);
    g_assert_no_error(error);
    gsize bytes = count * sizeof(float), work_bytes = gpu_sum_work_bytes(count, blocks);
    GpuSum sum = {queue, NULL,   guarded_new(queue, values, bytes),
                  count, blocks, guarded_new(queue, NULL, work_bytes)};
    double total;
    gpu_sum_run(method, &sum, &total, &error);
    g_assert_no_error(error);
    g_free(guarded_read(queue, sum.work, work_bytes));
    g_autofree float *after = guarded_read(queue, sum.values, bytes);
    g_assert_cmpmem(after, bytes, values, bytes);
    return (float)total;
}

static void check_sum(const Device *device, SumMethodId id, guint count, guint blocks, Fill fill)
{
    const SumMethod *method = &sum_methods[id];
    g_autofree float *values = new_values(count, fill);
    double sizes;
    float truth = true_sum(values, count, &sizes),
          total = sum_on_device(device, method, values, count, blocks);
    if (fill == SMALL_INTEGERS || id == SUM_EXACT)
        g_assert_cmpfloat(total, ==, truth);
    /* Each bound is a few units of rounding, times the longest chain of additions. */
    double bound = id < SUM_KAHAN ? count * 0x1p-24 : id == SUM_KAHAN ? 0x1p-22 : count * 0x1p-46;
    g_assert_cmpfloat(fabs((double)total - truth), <=, bound * sizes + fabsf(truth) * 0x1p-23);
    if (method->same_order) {
        g_autoptr(CpuSum) sum = cpu_sum_new(blocks);
        for (guint first = 0; first < count; first += SUM_BATCH)
            method->add(sum, values + first, MIN(SUM_BATCH, count - first));
        g_assert_cmpfloat(total, ==, (float)method->finish(sum));
    }
}

static void test_sum(const Device *device, gconstpointer data)
{
    static const guint shapes[][2] = {{1, 1}, {3, 2}, {255, 1}, {4097, 3}, {70001, 5}};
    SumMethodId id = GPOINTER_TO_UINT(data);
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++)
        for (Fill fill = 0; fill <= (id == SUM_ATOMIC ? SIGNED_UNIT : ANY_EXPONENT); fill++)
            check_sum(device, id, shapes[i][0], shapes[i][1], fill);
    if (device->kind == DEVICE_GPU || id == SUM_PAIRWISE || id == SUM_TREE)
        check_sum(device, id,
                  device->kind == DEVICE_GPU && id <= SUM_PAIRWISE ? 17000003 : SUM_BATCH + 4099,
                  263, SIGNED_UNIT);
}

static void test_exact_sum(const Device *device, gconstpointer unused)
{
    static const struct {
        float values[4], total;
    } cases[] = {
        {{0x1p127F, 0x1p-149F, -0x1p127F}, 0x1p-149F},
        {{0x1p24F, 1, 0x1p-100F}, 0x1p24F + 2}, /* just past a tie */
        {{0x1p24F, 1}, 0x1p24F},
        {{G_MAXFLOAT, G_MAXFLOAT, -G_MAXFLOAT}, G_MAXFLOAT},
        {{G_MAXFLOAT, G_MAXFLOAT}, INFINITY},
        {{1, -INFINITY}, -INFINITY},
        {{INFINITY, -INFINITY}, NAN},
        {{1, NAN}, NAN},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        float total = sum_on_device(device, &sum_methods[SUM_EXACT], cases[i].values, 4, 1);
        g_assert_true(slot_same(slot_of(total), slot_of(cases[i].total)));
    }
}

/* IEEE 754 fixes every result of these, so the device has to give the CPU's bits. */
static const char *const fixed_expressions[] = {
    "x*x + 0.1 - x/3",
    "1 - -(x*0.7)",
    "sqrt(fabs(x)) * fma(x, x, -1e-3) + floor(x*100) - fmod(x, 0.3)",
    "x > 0.5 && x != 1 || !x ? fmin(x, 2) : -copysign(round(x), rint(x) + ceil(x))",
    "(int)(x*1e-6f > 1 ? 1 : 7) / 2 + 5u % 3 + 3l * max(2, 4) + (float)x * 0.1f - (double)trunc(x)",
};

static void check_evaluation(Queue *queue, const char *text, EvalRow row, gboolean interpreted,
                             EvalBuild gpu, EvalBuild cpu)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Expression) expression = expression_parse(text, NULL, TRUE, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(Formula) formula = formula_new(expression, row);
    double arguments[ARGUMENTS];
    for (int i = 0; i < ARGUMENTS; i++) {
        double x = ldexp(seeded_unit(row, i) - 0.4, i % 5 ? i % 12 - 4 : i - 160);
        arguments[i] = row < ROW_F32    ? round_narrow(formula_type(formula), x)
                       : row == ROW_F64 ? x
                                        : (float)x;
    }
    Slot expected[ARGUMENTS], results[ARGUMENTS];
    memset(results, POISON, sizeof results);
    FormulaRun reference = {formula, arguments, ARGUMENTS, .results = expected};
    FormulaRun run = {formula, arguments, ARGUMENTS, .results = results};
    run_on_cpu(&reference, cpu);
    if (interpreted)
        run_interpreted(queue, &run, gpu, &error);
    else
        run_on_gpu(queue, &run, 1, gpu, &error);
    g_assert_no_error(error);
    g_assert_null(run.missing);
    for (int i = 0; i < ARGUMENTS; i++)
        if (results[i].undefined || !slot_same(results[i], expected[i]))
            g_test_fail_printf("%s in %s at %a: %a, not %a", text, row_name(row), arguments[i],
                               results[i].high, expected[i].high);
}

static void test_evaluate(const Device *device, gconstpointer unused)
{
    g_autoptr(Queue) queue = queue_new(device, NULL, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(fixed_expressions); i++) {
        for (EvalRow row = 0; row < ROW_COUNT; row++) {
            check_evaluation(queue, fixed_expressions[i], row, TRUE, BUILD_GPU_NO_FMA, BUILD_CPU);
            check_evaluation(queue, fixed_expressions[i], row, TRUE, BUILD_GPU, BUILD_CPU_FMA);
            /* Each of these is a run of the compiler, so they take turns unless there is time. */
            if (g_test_slow() || (i + row) % 4 == 2)
                check_evaluation(queue, fixed_expressions[i], row, FALSE, BUILD_GPU_NO_FMA,
                                 BUILD_CPU);
        }
    }
}

/* One source under each build in turn, so that no cache can pass one build off as another. */
static void test_builds(const Device *device, gconstpointer unused)
{
    static const double expected[][2] = {{0x1p-46, 0x1p-140}, {0, 0x1p-140}, {0x1p-46, 0}};
    g_autoptr(Queue) queue = queue_new(device, NULL, NULL);
    g_autoptr(Expression) expression =
        expression_parse("x*x - (x > 1 ? 0x1.000004p0 : 0)", NULL, TRUE, NULL, NULL);
    g_autoptr(Formula) formula = formula_new(expression, ROW_F32);
    for (EvalBuild build = BUILD_GPU; build < BUILD_COUNT; build++) {
        Slot results[2];
        FormulaRun run = {formula, (double[]){0x1.000002p0, 0x1p-70}, 2, .results = results};
        g_assert_true(run_on_gpu(queue, &run, 1, build, NULL));
        g_assert_cmpfloat(results[0].high, ==, expected[build - BUILD_GPU][0]);
        g_assert_cmpfloat(results[1].high, ==, expected[build - BUILD_GPU][1]);
    }
}

void add_precision_kernel_tests(void)
{
    for (SumMethodId id = 0; id < SUM_METHOD_COUNT; id++) {
        g_autofree char *path = g_strconcat("/precision/sum/", sum_methods[id].name, NULL);
        test_on_each_device(path, test_sum, GUINT_TO_POINTER(id));
    }
    test_on_each_device("/precision/sum/extremes", test_exact_sum, NULL);
    test_on_each_device("/precision/evaluate", test_evaluate, NULL);
    test_on_each_device("/precision/builds", test_builds, NULL);
}
