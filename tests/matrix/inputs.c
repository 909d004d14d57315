/* What the Matrices tab's inputs mean: which kernel they choose, and the job that they come to. */
#include "matrix/matrix-inputs.h"

static MatmulJob *job_of(const MatrixInputs *inputs, MatmulRunKind kind)
{
    KernelSetting unreadable;
    g_autoptr(GError) error = NULL;
    MatmulJob *job = matrix_inputs_make_job(inputs, kind, &unreadable, &error);
    g_assert_no_error(error);
    return job;
}

static void test_nothing_chosen(void)
{
    g_autoptr(MatmulJob) job = job_of(&(MatrixInputs){0}, MATMUL_RUN_AS_SET);
    g_assert_true(job->builtin == matmul_kernel_default());
    g_assert_null(job->traced);
    g_assert_cmpint(job->type, ==, FLOAT_F32);
    g_assert_cmpint(job->cpu_kernel, ==, CPU_AUTO);
}

static void test_source_runs_only_if_chosen(void)
{
    MatrixInputs inputs = {.own.source = "mine"};
    g_autoptr(MatmulJob) own = job_of(&inputs, MATMUL_RUN_AS_SET);
    g_assert_false(matrix_inputs_are_plain(&inputs));
    g_assert_null(own->builtin);
    g_assert_cmpstr(own->traced->text, ==, "mine");
    g_assert_false(own->traced->check);

    OPTIONAL_SET(inputs.kernel, matmul_kernel_find("naive", NULL));
    g_autoptr(MatmulJob) checked = job_of(&inputs, MATMUL_RUN_CHECKED);
    g_assert_true(matrix_inputs_are_plain(&inputs));
    g_assert_cmpstr(checked->traced->name, ==, "naive.cu");
    g_assert_true(checked->traced->check);
}

static void test_settings(void)
{
    MatrixInputs inputs = {.own.settings = {[SETTING_SECONDS] = "5", [SETTING_GRID] = "  "}};
    g_assert_true(matrix_inputs_are_plain(&inputs));

    inputs.own.settings[SETTING_BLOCK] = "8x4";
    g_autoptr(MatmulJob) job = job_of(&inputs, MATMUL_RUN_AS_SET);
    g_assert_cmpuint(job->traced->block.y, ==, 4);
    g_assert_cmpfloat(job->traced->seconds, ==, 5);

    inputs.own.settings[SETTING_SHARED] = "plenty";
    KernelSetting unreadable;
    g_autoptr(GError) error = NULL;
    g_assert_null(matrix_inputs_make_job(&inputs, MATMUL_RUN_AS_SET, &unreadable, &error));
    g_assert_cmpint(unreadable, ==, SETTING_SHARED);
    g_assert_true(g_str_has_prefix(error->message, "Shared takes"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/inputs/nothing-chosen", test_nothing_chosen);
    g_test_add_func("/inputs/source-runs-only-if-chosen", test_source_runs_only_if_chosen);
    g_test_add_func("/inputs/settings", test_settings);
    return g_test_run();
}
