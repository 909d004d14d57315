/* Reading programs: what is kept, how parameters bind, and what the launch line works out to. */
#include "base/errors.h"
#include "base/seeded.h"
#include "device/sandbox/build.h"
#include "diagnosis-tests.h"
#include "matrix/diagnosis/binding.h"
#include "support/slow.h"

#include <math.h>

#define KERNEL                                                                                     \
    "__global__ void mm(float *A, float *B, float *C, int M, int N, int K) { C[0] = 0; }\n"

static KernelProgram *read_text(const char *text, GError **error)
{
    return kernel_program_read(&(KernelSource){"test.cu", text, .pointers_wanted = 3,
                                               .input = SCALAR_F32, .output = SCALAR_F32},
                               error);
}

static void test_binding_by_name(void)
{
    static const char *const cases[][2] = {
        {"int M, int N, int K, float alpha, float *A, float *B, float beta, float *C",
         "M=M, N=N, K=K, alpha=1, A=A, B=B, beta=0, C=C"},
        {"float *x, float *y, float *z, int width", "x=A, y=B, z=C, width=N"},
        {"float *C, const float *A, const float *B, int wA, int wB", "C=C, A=A, B=B, wA=K, wB=N"},
        {"const float *d_B, const float *d_A, float *d_out, size_t a_rows, size_t n_cols_a, size_t "
         "B_width",
         "d_B=B, d_A=A, d_out=C, a_rows=M, n_cols_a=K, B_width=N"},
        {"float *M, float *N, float *P, int M_height, int M_width, int N_width",
         "M=A, N=B, P=C, M_height=M, M_width=K, N_width=N"},
        {"int m, int n, int k, float *a, int lda, float *bT, int ldb, float *c, int ldc",
         "m=M, n=N, k=K, a=A, lda=K, bT=Bt, ldb=K, c=C, ldc=N"},
        {"float A[], float B[], const float *bias, float out[], int n, int tile_size, bool relu",
         "A=A, B=B, bias=zeros, out=C, n=N, tile_size=tile, relu=0"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("__global__ void mm(%s) {}", cases[i][0]);
        g_autoptr(KernelProgram) program = read_text(text, NULL);
        KernelBinding guessed, given;
        g_assert_true(binding_init(&guessed, program, NULL, NULL));
        g_autofree char *shown = binding_text(&guessed);
        g_assert_cmpstr(shown, ==, cases[i][1]);
        g_assert_true(binding_init(&given, program, shown, NULL));
        g_autofree char *again = binding_text(&given);
        g_assert_cmpstr(again, ==, shown);
    }
}

/* For a 40×70 C. A grid of no blocks stands for one that cannot be worked out. */
static void test_launch_lines(void)
{
    static const struct {
        const char *host;
        Dim3 grid, block;
    } cases[] = {
        {"int main() { int m = 512, n = 256, k = 64; dim3 b(8, 4), g(n / b.x, m / b.y); mm<<<g, "
         "b>>>(0, 0, 0, m, n, k); }",
         {8, 10},
         {8, 4}},
        {"#define UP(a, b) (a + b - 1) / b\nvoid f(int m, int n, int k) { mm<<<dim3(UP(n, 16), "
         "UP(m, 16)), {16, 16}>>>(0, 0, 0, m, n, k); }",
         {5, 3},
         {16, 16}},
        {"void f(int m, int n, int k, int t) { dim3 g, b; b.x = b.y = t; g.x = ceil((float)n / t); "
         "g.y = ceil(m / t); mm<<<g, b>>>(0, 0, 0, m, n, k); }\n"
         "int main() { f(1, 2, 3, 1 << 5); }",
         {3, 1},
         {32, 32}},
        {"int main() { int m = 4, n = 5, k = 6, all = m * n; mm<<<(all + 255) / 256, 256>>>(0, 0, "
         "0, m, n, k); }",
         {11, 1},
         {256, 1}},
        {"int main() { mm<<<dim3(64, 64), dim3(16, 16)>>>(0, 0, 0, 1024, 1024, 1024); }",
         {0},
         {16, 16}},
        {"int main() { int n = 64; mm<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(0, 0, 0, n, n, n); }",
         {0},
         {16, 16}},
        {"int main(int c, char **v) { int t = 8; if (c > 1) t = atoi(v[1]); mm<<<1, t>>>(0, 0, 0, "
         "m, n, k); }"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(KERNEL, cases[i].host, NULL);
        g_autoptr(KernelProgram) program = read_text(text, NULL);
        HostLaunch host =
            kernel_program_launch(program, (double[]){0, 1, 2, 40, 70, 9}, NULL, NULL);
        g_test_message("%s", cases[i].host);
        g_assert_cmpuint(host.knows_grid ? host.launch.grid.x : 0, ==, cases[i].grid.x);
        g_assert_cmpuint(host.knows_grid ? host.launch.grid.y : 0, ==, cases[i].grid.y);
        g_assert_cmpuint(host.knows_block ? host.launch.block.x : 0, ==, cases[i].block.x);
        g_assert_cmpuint(host.knows_block ? host.launch.block.y : 0, ==, cases[i].block.y);
    }
}

static GPtrArray *correct_programs(void)
{
    g_autofree char *folder =
        g_test_build_filename(G_TEST_DIST, "tests", "diagnosis", "correct", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_assert_nonnull(listing);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        char *text = NULL;
        g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
        g_ptr_array_add(texts, text);
    }
    return texts;
}

static void unchanged_values(double *values)
{
    for (guint i = 0; i < KERNEL_MAX_PARAMETERS; i++)
        values[i] = NAN;
}

/* NVRTC needs no card, so the card's side of setting host code aside is tested everywhere. */
static void test_nvrtc_takes_every_style(void)
{
    const Device card = {DEVICE_GPU, .capability = 75};
    double values[KERNEL_MAX_PARAMETERS];
    unchanged_values(values);
    g_autoptr(GPtrArray) texts = correct_programs();
    g_ptr_array_add(texts,
                    g_strdup("#include <vector>\nint main() {}\n\n__global__ void mm() { oops; }"));
    for (guint i = 0; i < texts->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(KernelProgram) program = read_text(texts->pdata[i], NULL);
        g_autoptr(KernelBuild) build =
            kernel_build_new(program, BUILD_FOR_CARD, &card, values, NULL, &error);
        if (g_error_matches(error, LOCKSTEP_ERROR, LOCKSTEP_ERROR_UNAVAILABLE)) {
            g_test_skip(error->message);
            return;
        }
        if (i + 1 < texts->len) {
            g_assert_no_error(error);
            g_assert_cmpuint(g_bytes_get_size(build->image), >, 0);
            continue;
        }
        g_autoptr(GArray) messages = compile_messages(error, "test.cu");
        g_assert_cmpuint(g_array_index(messages, CompileMessage, 0).line, ==, 4);
    }
}

static guint count_lines(const char *text)
{
    guint lines = 0;
    for (; (text = strchr(text, '\n')); text++)
        lines++;
    return lines;
}

/* Whatever is cut out of a program or typed into it, reading ends and every line keeps its place.
 */
static void test_damaged_programs(void)
{
    static const char *const scraps[] = {"(",      ")",          "{",       "}",   "<",
                                         ">",      ";",          ",",       "\"",  "/*",
                                         "#",      "=",          "[",       "<<<", " __shared__ ",
                                         "\n#if ", "\n#define ", "template"};
    g_autoptr(GPtrArray) texts = correct_programs();
    double values[KERNEL_MAX_PARAMETERS];
    for (guint64 seed = 0; seed < slow_case_count(1500, 200000); seed++) {
        g_autoptr(GString) text = g_string_new(texts->pdata[seed % texts->len]);
        for (guint64 edit = 0; edit <= seed % 5; edit++) {
            gsize place = seeded_bits(seed, 3 * edit) % (text->len + 1),
                  cut = seeded_bits(seed, 3 * edit + 1) % 12;
            g_string_erase(text, (gssize)place, (gssize)MIN(cut, text->len - place));
            g_string_insert(text, (gssize)place,
                            scraps[seeded_bits(seed, 3 * edit + 2) % G_N_ELEMENTS(scraps)]);
        }
        g_autofree char *valid = g_utf8_make_valid(g_string_append_c(text, '\n')->str, -1);
        g_autoptr(GError) error = NULL;
        g_autoptr(KernelProgram) program = read_text(valid, &error);
        KernelBinding binding;
        if (!program || !binding_init(&binding, program, NULL, &error)) {
            g_assert_cmpuint(error->domain, ==, LOCKSTEP_ERROR);
            continue;
        }
        binding_values(&binding, (MatmulShape){2, 3, 4}, 0, values);
        kernel_program_launch(program, values, NULL, NULL);
        g_autofree char *device_text =
            kernel_program_device_text(program, TEXT_FOR_EMULATOR, values);
        g_assert_cmpuint(count_lines(device_text), ==, count_lines(valid));
    }
}

static void test_limits(void)
{
    g_autofree char *brackets = g_strnfill(100000, '('),
                    *blanks = g_strnfill(KERNEL_SOURCE_LIMIT + 1, ' ');
    g_autoptr(GString) macros = g_string_new("#define m0 x x\n");
    for (int i = 1; i < 60; i++)
        g_string_append_printf(macros, "#define m%d m%d m%d\n", i, i - 1, i - 1);
    const char *const texts[] = {brackets, blanks, g_string_append(macros, "m59\n")->str};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(read_text(texts[i], &error));
        g_assert_error(error, LOCKSTEP_ERROR, LOCKSTEP_ERROR_TOO_LARGE);
    }
}

void add_program_tests(void)
{
    g_test_add_func("/programs/binding-by-name", test_binding_by_name);
    g_test_add_func("/programs/launch-lines", test_launch_lines);
    g_test_add_func("/programs/nvrtc-takes-every-style", test_nvrtc_takes_every_style);
    g_test_add_func("/programs/damaged", test_damaged_programs);
    g_test_add_func("/programs/limits", test_limits);
}
