/* What only the window takes from a run: events as they happen, buffers, and a line's PTX. */
#include "program-tests.h"

#include "program/program.h"

static const char source[] = "__device__ short twice(int x) { return 2 * x; }\n"
                             "__global__ void fill(short *out, const float *in) {\n"
                             "  out[threadIdx.x] = twice(-__shfl_xor_sync(3, threadIdx.x, 1));\n"
                             "}\n"
                             "int main() {\n"
                             "  short *out; float *in, given[2] = {0.5f, 4};\n"
                             "  cudaMalloc(&out, 4); cudaMalloc((void **)&in, 8);\n"
                             "  cudaMemcpy(in, given, 8, cudaMemcpyHostToDevice);\n"
                             "  for (int i = 0; i < 2; i++) fill<<<1, 2>>>(out, in);\n"
                             "  return cudaDeviceSynchronize();\n"
                             "}\n";

static void log_event(gpointer log, const ProgramEvent *event)
{
    g_string_append_printf(log, "%s:%u %s: %s\n", event->file, event->line, event->name,
                           event->summary);
}

static void assert_buffer(const ProgramBuffer *buffer, const char *name, double first,
                          double second)
{
    g_assert_cmpstr(buffer->name, ==, name);
    g_assert_cmpuint(program_buffer_count(buffer), ==, 2);
    g_assert_cmpfloat(program_buffer_at(buffer, 0), ==, first);
    g_assert_cmpfloat(program_buffer_at(buffer, 1), ==, second);
}

static void test_unsaved_program(void)
{
    if (nvcc_must_be_fetched()) {
        g_test_skip("needs nvcc");
        return;
    }
    g_autoptr(TemporaryFolder) folder = folder_with(NULL);
    g_auto(ProgramInputs) inputs = {
        .source = {.folder = g_strdup(folder)}, .seconds = 3000, .keeps_buffers = TRUE};
    source_add_file(&inputs.source, "é \"1\".cu", source);
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(ProgramResult) result = program_run(
        &inputs, device_emulator(), &(ProgramWatch){.event = log_event, .data = log}, NULL, &error);
    g_assert_no_error(error);
    g_assert_true(result->has_verdict && result->verdict == VERDICT_CLEAN);
    g_assert_cmpstr(log->str, ==,
                    "é \"1\".cu:8 cudaMemcpy: 8 bytes from the host to in\n"
                    "é \"1\".cu:9 fill: 1 block of 2 threads\n"
                    "é \"1\".cu:9 fill: 1 block of 2 threads\n");

    g_assert_cmpuint(result->buffers->len, ==, 4);
    assert_buffer(result->buffers->pdata[0], "out", -2, 0);
    assert_buffer(result->buffers->pdata[3], "in", 0.5, 4);
    g_assert_true(((ProgramBuffer *)result->buffers->pdata[3])->is_unchanged);

    /* The shuffle is inlined from one of CUDA's headers. */
    g_autofree char *ptx = program_result_find_ptx(result, "é \"1\".cu", 3);
    g_assert_true(g_str_has_prefix(ptx, "// _Z4fill"));
    g_assert_true(strstr(ptx, "shfl.sync") && strstr(ptx, "st.global") && !strstr(ptx, "ret;"));
    g_assert_null(program_result_find_ptx(result, "é \"1\".cu", 8));
}

void add_result_tests(void)
{
    g_test_add_func("/result/unsaved-program", test_unsaved_program);
}
