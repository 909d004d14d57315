/* Reading a program's own words about its result, and comparing its output. */
#include "program-tests.h"

#include "program/self-check.h"

static void test_failures(void)
{
    static const char *const lines[] = {
        "Test FAILED",
        "Result = FAIL",
        "Test 0 failed",
        "9 passed, 1 failed",
        "10 errors",
        "errors: 12",
        "Mismatch at index 0",
        "mismatch at i = 0",
        "FAILED: 0 != 1",
        "c[0] is wrong",
        "Results do not match!",
        "Arrays don't match",
        "Incorrect result",
        "Error: out of memory",
        "ERROR at 5: 1 vs 2",
        "CUDA error: invalid argument",
        "error: nan",
        "GPUassert: invalid argument a.cu 12",
        "Non-matching outputs beyond a threshold of 0.05 percent: 17",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *output = g_strdup_printf("start\r\n\xff\n  %s\nend\n", lines[i]);
        OutputLine found = output_find_failure(span_of(output));
        g_autofree char *text = g_strndup(found.text.start, found.text.length);
        g_assert_cmpstr(text, ==, lines[i]);
        g_assert_cmpuint(found.number, ==, 3);
    }
}

static void test_successes(void)
{
    static const char *const lines[] = {
        "Test PASSED",
        "0 errors",
        "10 passed, 0 failed",
        "0 of 100 tests failed",
        "errors: 0",
        "Failures = 0",
        "mismatches 0",
        "No mismatch was found",
        "no values were incorrect",
        "Finished without errors",
        "Max error: 0.000001",
        "Error: 1.2e-07",
        "error = 0.5",
        "Errors: 1e-7 2e-7",
        "Relative errors",
        "Checking for errors...",
        "CUDA error: no error",
        "This launch should fail",
        "failure rate 0.01",
        "Non-matching outputs beyond a threshold of 0.05 percent: 0",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++)
        g_assert_cmpstr(output_find_failure(span_of(lines[i])).text.start, ==, NULL);
}

static void test_compare(void)
{
    static const struct {
        const char *actual, *expected;
        gsize line;
    } cases[] = {
        {"a \nb\n\n", "a\r\nb", 0}, {"", "\n", 0},  {"a\nb\n", "a\nc\n", 2}, {"a\n", "a\nb\n", 2},
        {"a\nb", "a", 2},           {" a", "a", 1}, {"a\n\nb", "a\nb", 2},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpuint(
            output_compare(span_of(cases[i].actual), span_of(cases[i].expected)).number, ==,
            cases[i].line);
}

void add_self_check_tests(void)
{
    g_test_add_func("/self-check/failures", test_failures);
    g_test_add_func("/self-check/successes", test_successes);
    g_test_add_func("/self-check/compare", test_compare);
}
