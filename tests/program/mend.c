/* Mending: what is damaged or old is changed, what is valid is not, and lines keep their numbers.
 */
#include "program-tests.h"

#include "device/compiler/mend/mend.h"
#include "device/compiler/source.h"

static char *mend(const char *source, GPtrArray *messages)
{
    char *text = g_strdup(source);
    mend_characters(&text, "a.cu", messages);
    g_auto(MendContext) context = mend_context_new(13);
    mend_context_learn(&context, text);
    mend_underscores(&text, "a.cu", &context, messages);
    mend_legacy(&text, "a.cu", &context, messages);
    return text;
}

static const char *const damaged[][2] = {
    {"printf(“it’s %d\\n”, ‘a’);", "printf(\"it’s %d\\n\", 'a');"},
    {"puts(\"half”);", "puts(\"half\");"},
    {"#include “a.h”", "#include \"a.h\""},
    {"int\u00a0a\u200b = 1;", "int a = 1;"},
    {"int\xa0x;", "int x;"},
    {"for (; i > n – 1; i–) –j;", "for (; i > n - 1; i--) -j;"},
    {"f（a，b）；", "f(a,b);"},
    {"[codebox]int a;[/codebox]", "int a;"},
    {"```cpp\nint a;\n```", "\nint a;\n"},
    {"include <stdio.h>\ndefine N 4", "#include <stdio.h>\n#define N 4"},
    {"#include\nint a;", "#include <lockstep-usual.h>\nint a;"},
    {"k&lt;&lt;&lt;1, 2&gt;&gt;&gt;(&amp;a, &quot;&amp;lt;&quot;);", "k<<<1, 2>>>(&a, \"&lt;\");"},
    {"global void k() { extern shared float s[]; syncthreads(); }",
     "__global__ void k() { extern __shared__ float s[]; __syncthreads(); }"},
    {"**global** void k();\n_device_ Real f();", "__global__ void k();\n__device__ Real f();"},
    {"host device int f();", "__host__ __device__ int f();"},
    {"cudaThreadSynchronize();", "cudaDeviceSynchronize();"},
    {"x = __shfl_down(x, 1);", "x = lockstep_shfl_down(x, 1);"},
    {"return std::system(\"Pause\");", "return lockstep_nothing();"},
    {"void main() { if (a) { return; } }\nvoid f() { return; }",
     "int main() { if (a) { return 0; } }\nvoid f() { return; }"},
    {"texture<float, 2> t;", "__managed__ LockstepTexture<float, 2> t;"},
    {"cudaDeviceProp p; f(p.clockRate);", "LockstepDeviceProp p; f(p.clockRate);"},
};

static const char *const valid[] = {
    "puts(\"“quoted” – global void\u00a0\"); // “and” here\n/* global void */",
    "auto s = R\"x(global void \" “ )\" )x\"; int n = 1'000; char q = '\"'; int é;",
    "int global = 1, shared; float *device; host = device * constant;",
    "int a = table[code]; int b = table\n[code];\n[code](int x) {};",
    "#define global __global__\nglobal void k();",
    "void syncthreads(); void f() { syncthreads(); }",
    "bool odd = bits &lt; int c = a &amp;",
    "inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }",
    "cudaDeviceProp p; f(p.major); system(\"ls\"); x = __shfl_down_sync(m, x, 1);",
    "if (texture < 4) include(a);\ninclude < 3 ? f() : g();",
    "struct Chip { int clockRate; } c; int r = c.clockRate;",
    "template <class shared> shared const &pick(shared a);",
};

static void test_damaged(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(damaged); i++) {
        g_autoptr(GPtrArray) messages = messages_new();
        g_autofree char *mended = mend(damaged[i][0], messages);
        g_assert_cmpstr(mended, ==, damaged[i][1]);
        g_assert_nonnull(messages_first(messages, MESSAGE_MEND));
    }
}

static void test_valid(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(valid); i++) {
        g_autoptr(GPtrArray) messages = messages_new();
        g_autofree char *mended = mend(valid[i], messages);
        g_assert_cmpstr(mended, ==, valid[i]);
        g_assert_cmpuint(messages->len, ==, 0);
    }
}

static void test_told_once_at_first_line(void)
{
    g_autoptr(GPtrArray) messages = messages_new();
    g_free(mend("/* \n */ global void a();\nf(“x”);\nglobal void b();", messages));
    g_assert_cmpuint(messages->len, ==, 2);
    g_assert_cmpuint(((SourceMessage *)messages->pdata[0])->line, ==, 2);
    g_assert_cmpuint(((SourceMessage *)messages->pdata[1])->line, ==, 3);
}

static guint count_lines(const char *text)
{
    guint count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* Scraps of all the texts above, cut anywhere and strung together. */
static void test_lines_keep_their_numbers(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int scraps = g_rand_int_range(random, 1, 8); scraps > 0; scraps--) {
            const char *whole = g_rand_boolean(random)
                                    ? damaged[g_rand_int_range(random, 0, G_N_ELEMENTS(damaged))][0]
                                    : valid[g_rand_int_range(random, 0, G_N_ELEMENTS(valid))];
            int length = (int)strlen(whole), start = g_rand_int_range(random, 0, length);
            g_string_append_len(text, whole + start,
                                g_rand_int_range(random, 0, length - start + 1));
            g_string_append(text, g_rand_boolean(random) ? "\n" : "");
        }
        g_autoptr(GPtrArray) messages = messages_new();
        g_autofree char *mended = mend(text->str, messages);
        g_assert_cmpuint(count_lines(mended), ==, count_lines(text->str));
        g_assert_cmpint(messages->len == 0, ==, g_str_equal(mended, text->str));
    }
}

void add_mend_tests(void)
{
    g_test_add_func("/mend/damaged", test_damaged);
    g_test_add_func("/mend/valid", test_valid);
    g_test_add_func("/mend/told-once-at-first-line", test_told_once_at_first_line);
    g_test_add_func("/mend/lines-keep-their-numbers", test_lines_keep_their_numbers);
}
