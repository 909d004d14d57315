/* What a study of rounding reads in a program's output, and changes in its source. */
#include "../program-tests.h"
#include "program/rounding/printed.h"
#include "program/rounding/variants.h"

/* Takes `found`, and gives "cpu/gpu" for each. */
static char *spell(GArray *found)
{
    g_autoptr(GArray) pairs = found;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < pairs->len; i++) {
        const PrintedPair *pair = &g_array_index(pairs, PrintedPair, i);
        g_string_append_printf(text, "%s%g%s%g", i ? " " : "", pair->cpu.value,
                               pair->has_sides ? "/" : "?", pair->gpu.value);
    }
    return g_string_free(text, FALSE);
}

static void test_printed_pairs(void)
{
    static const char *const cases[][2] = {
        {"sum[3] cpu 1.5 gpu -2.5e-3", "1.5/-0.0025"},
        {"GPU sum = 2.5\nCPU sum = 1.5\n", "1.5/2.5"},
        {"at 7: got 2, expected 1", "1/2"},
        {"cpuResult[4]=1.5, gpuResult[4]=2.5", "1.5/2.5"},
        {"host: 1 2 3\ndevice: 4 5 6", "1/4 2/5 3/6"},
        {"mismatch at 3: 1.5 != 2.5", "1.5?2.5"},
        {"step 3: cpu 1 gpu 2\nstep 4: cpu 3 gpu 4", "1/2 3/4"},
        {"CPU time 1.5, GPU time 1.4", ""},
        {"CPU: 1.5 ms\nGPU: 1.4 ms", ""},
        {"cpu 10.5 GFLOPS gpu 11.5 GFLOPS", ""},
        {"CPU threads 8, GPU threads 9", ""},
        {"CPU error 1e-3, GPU error 2e-3", ""},
        {"CPU vs GPU: 1.5 2.5", ""},
        {"cpu 1.5\n\n\n\ngpu 2.5", ""},
        {"cpu1 gpu2 1e999 -", ""},
        {"Result: 14 (expected 15)", "15/14"},
        {"ERROR: sum = 1.5, should be 2.5", "2.5/1.5"},
        {"Found 14 even numbers (should be 15)", "15/14"},
        {"GPU sum = 14 (should be 15)", "15/14"},
        {"Sum of blocks = 5 (should be 6)", "6/5"},
        {"Block sum: 5 (expected 6)", "6/5"},
        {"Sum of block sizes = 5 (should be 6)", ""},
        {"Blocks = 5 (should be 6)", ""},
        {"Sum: 5\nExpected: 6", "6/5"},
        {"CPU average = 6.5\r\nThe average is 5.5", "6.5/5.5"},
        {"Sum: 7\nCPU sum: 6\nGPU sum: 5", "6/5"},
        {"Input sum: 5\nCPU sum: 6", ""},
        {"Max: 5\nCPU sum: 6", ""},
        {"Average: 5 ms\nCPU average: 6 ms", ""},
        {"GPU part: 235.9\nCPU part: 26.9\nSum: 262.8", ""},
        {"GPU partial sum: 2.5\nCPU partial sum: 1.5", "1.5/2.5"},
        {"Test 3 failed (expected 15)", ""},
        {"12 ms (expected 10)", ""},
        {"Max error: 1e-7 (should be 0)", ""},
        {"CPU sum = 14 (expected 15)", ""},
        {"      CPU  GPU\nmean  1.5  2.5\nvar   3.5  4.5\nDone\n5.5 6.5", "1.5/2.5 3.5/4.5"},
        {"| i | GPU result | CPU result | diff |\r\n|---|\r\n| 0 | 2.5 | 1.5 | 1 |", "1.5/2.5"},
        {"CPU GPU\nMemory 15.5 79.5\ntime 1.5 2.5\nsum 3.5 4.5", "3.5/4.5"},
        {"CPU GPU\nadd 1.5 ms 2.5 ms", ""},
        {"CPU GPU\n1.5 2.5 3.5", ""},
        {"name CPU exact GPU\nsum 1.5 2.5 3.5", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = spell(printed_find_pairs(span_of(cases[i][0])));
        g_assert_cmpstr(found, ==, cases[i][1]);
    }
}

static void test_expected_numbers(void)
{
    static const struct {
        const char *output, *expected, *pairs;
        gboolean has_other_differences;
    } cases[] = {
        {"x[1] =  1.25\n", "x[1] = 1.5\r\n\n", "1.5/1.25", FALSE},
        {"sum 1.25\nbad", "sum 1.5\ngood", "1.5/1.25", TRUE},
        {"took 1.25", "took 1.5", "", TRUE},
        {"1 2", "1", "", TRUE},
        {"1", "1\n2", "1/1", TRUE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        gboolean has_others = FALSE;
        g_autofree char *found = spell(printed_pair_with_expected(
            span_of(cases[i].output), span_of(cases[i].expected), &has_others));
        g_assert_cmpstr(found, ==, cases[i].pairs);
        g_assert_true(has_others == cases[i].has_other_differences);
    }
}

static void assert_changed(char *changed, const char *wanted)
{
    g_autofree char *text = changed;
    const char *start = text ? strstr(text, "#line 1\n") : NULL;
    g_assert_cmpstr(start ? start + strlen("#line 1\n") : text, ==, wanted);
}

static void test_doubles_and_floats(void)
{
    assert_changed(
        variant_in_doubles("float4 a = make_float4(.5f, 1e-3F, 2.f, 0x1p-3f), b = 0xff;", FALSE),
        "double4 a = make_double4(.5, 1e-3, 2., 0x1p-3), b = 0xff;");
    assert_changed(
        variant_in_doubles("erff(__expf(erf(modf(x)))) + __fmul_rn(a, b); // float", FALSE),
        "erf(exp(erf(modf(x)))) + __dmul_rn(a, b); // float");
    assert_changed(
        variant_in_doubles("scanf(\"%f %d\", &x); printf(\"%5.2f%% %%f\", x); puts(\"%f\");", TRUE),
        "scanf(\"%lf %d\", &x); printf(\"%.17g%% %%f\", x); puts(\"%f\");");
    assert_changed(
        variant_in_doubles("#include <float.h>\nnormal_distribution<float> d; int f;", TRUE), NULL);
    assert_changed(
        variant_in_floats("double x = 1e-3 + 2.5 + 3; long double y; scanf(\"%lf\");", FALSE),
        "float x = 1e-3f + 2.5f + 3; long double y; scanf(\"%f\");");
    assert_changed(variant_with_wide_sizes("p = malloc(n * 4 * 4); cudaMalloc(&d, 4); k = n * 4;"),
                   "p = malloc(n * 4 * 8); cudaMalloc(&d, 8); k = n * 4;");
    assert_changed(
        variant_with_wide_sizes("a = malloc(n * 4), b = malloc(4 * m); bytes = n * 4, k = n * 4;"),
        "a = malloc(n * 8), b = malloc(8 * m); bytes = n * 8, k = n * 4;");
    assert_changed(variant_with_wide_sizes("malloc(4 * sizeof(float)); size = 4; f(4);"), NULL);
    g_assert_true(variant_needs_own_floats("fread(v, 4, n, file);"));
    g_assert_false(variant_needs_own_floats("// no fread here"));
}

static void test_fast_maths(void)
{
    assert_changed(variant_without_intrinsics("__sinf(x) + __fdividef(a, b)"),
                   "sinf(x) + lockstep_divide(a, b)");
    assert_changed(variant_without_intrinsics("sinf(x)"), NULL);
    assert_changed(variant_without_fast_options("-O2 --use_fast_math -ftz=true"), "-O2  ");
    assert_changed(variant_without_fast_options("-O2 -ftz=false"), NULL);
}

static void test_sums_of_the_host(void)
{
    g_autoptr(GArray) sums = g_array_new(FALSE, FALSE, sizeof(VariantSum));
    assert_changed(variant_with_double_sums("__global__ void k() { float s = 0; s += 1; }\n"
                                            "int main() { float a = f(1, 2),s = 0;\n"
                                            "float ms; g(&ms); ms += 1; float cpu,gpu,*p;\n"
                                            "s += a; cpu += a; g(&gpu); float *q,t; t += 1; }",
                                            sums),
                   "__global__ void k() { float s = 0; s += 1; }\n"
                   "int main() { float a = f(1, 2); double s = 0;\n"
                   "float ms; g(&ms); ms += 1; double cpu; float gpu,*p;\n"
                   "s += a; cpu += a; g(&gpu); float *q; double t; t += 1; }");
    g_assert_cmpuint(sums->len, ==, 3);
    const VariantSum *sum = &g_array_index(sums, VariantSum, 0);
    g_assert_true(g_str_equal(sum->name, "s") && sum->declared_at == 2 && sum->added_at == 4);
}

static void test_fractions(void)
{
    g_assert_false(variant_may_have_fractions(
        "#include <float.h>\nint v = 0x1e; // a float, in CUDA 12.0\nputs(\"1.5 doubles\");"));
    const char *const texts[] = {"float x;", "double2 x;", "n * 0.5", "n * .5", "1e3", "log2(n)"};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_assert_true(variant_may_have_fractions(texts[i]));
}

void add_rounding_tests(void)
{
    g_test_add_func("/rounding/fractions", test_fractions);
    g_test_add_func("/rounding/printed-pairs", test_printed_pairs);
    g_test_add_func("/rounding/expected-numbers", test_expected_numbers);
    g_test_add_func("/rounding/doubles-and-floats", test_doubles_and_floats);
    g_test_add_func("/rounding/fast-maths", test_fast_maths);
    g_test_add_func("/rounding/sums-of-the-host", test_sums_of_the_host);
}
