/* Code that is rewritten to check its own bounds on a card, tried here on the emulator. */
#include "device/ptx/bounds/guarded.h"
#include "ptx/harness.h"
#include "ptx/ptx-tests.h"

#define COUNT 40
#define GAP 4096
#define GUARD_ADDRESS HARNESS_VARIABLES_ADDRESS

/* Thread t adds 1 to words[t - 1] unless t is 5, reads the two words from there, and prints. */
static const char kernel[] = PTX_PREAMBLE
    ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);\n"
    ".global .align 4 .b8 own[8];\n"
    ".entry test(.param .u64 .ptr .global words)\n"
    "{\n"
    "    .reg .b64 %rd<3>; .reg .b32 %r<4>; .reg .pred %p;\n"
    "    .shared .b32 spare;\n"
    "    ld.param.u64 %rd1, [words]; mov.u32 %r1, %tid.x; mad.wide.u32 %rd2, %r1, 4, %rd1;\n"
    "    setp.eq.u32 %p, %r1, 5; st.shared.u32 [spare], %r1;\n"
    "    .loc 1 7 1\n"
    "    .loc 1 3 1, function_name name, inlined_at 1 7 1\n"
    "    @!%p red.add.u32 [%rd2+-4], 1;\n"
    "    .loc 1 8 1\n"
    "    and.b64 %rd2, %rd2, -8; ld.global.v2.u32 {%r2, %r3}, [%rd2];\n"
    "    { .param .b64 a; .param .b64 b; .param .b32 r; st.param.b64 [a], 0; st.param.b64 [b], 0;\n"
    "      call.uni (r), vprintf, (a, b); ld.param.b32 %r2, [r]; }\n"
    "    ret;\n"
    "}\n"
    ".file 1 \"sum.cu\"\n"
    ".section .debug_str { name: .b8 0 }\n";

typedef struct {
    PtxGuardTable table;
    PtxGuardRow rows[2];
    PtxGuardMiss misses[2];
    guint32 copy[COUNT];
} Guard;

static PtxGuarded *guard_text(const char *text)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_ptr_array_add(texts, (gpointer)text);
    return ptx_guarded_new(texts);
}

static void run_guarded(const PtxGuarded *guarded, Guard *guard, guint32 *words, guint threads)
{
    *guard = (Guard){
        .table = {.rows = GUARD_ADDRESS + offsetof(Guard, rows),
                  .row_count = 2,
                  .misses = GUARD_ADDRESS + offsetof(Guard, misses)},
        .rows[1] = {.gap_start = HARNESS_ARRAY_ADDRESS - GAP,
                    .start = HARNESS_ARRAY_ADDRESS,
                    .end = HARNESS_ARRAY_ADDRESS + sizeof guard->copy,
                    .gap_end = HARNESS_ARRAY_ADDRESS + sizeof guard->copy + GAP,
                    .copy = GUARD_ADDRESS + offsetof(Guard, copy)},
    };
    g_auto(Harness) harness = {0};
    harness_init(&harness, guarded->texts->pdata[0], words, sizeof guard->copy, 1, threads);
    ptx_memory_add(
        harness.memory,
        (PtxRegion){.address = GUARD_ADDRESS, .size = sizeof *guard, .bytes = (guint8 *)guard});
    g_assert_cmpint(harness_run(&harness), ==, PTX_FINISHED);
    g_assert_cmpuint(harness.outcome.strays->len, ==, 0);
    g_assert_cmpstr(harness.printed->str, ==, "");
}

static void test_misses_are_noted_and_the_rest_goes_to_the_copy(void)
{
    g_autoptr(PtxGuarded) guarded = guard_text(kernel);
    Guard guard;
    guint32 words[COUNT] = {0};
    run_guarded(guarded, &guard, words, COUNT + 3);
    for (guint i = 0; i < COUNT; i++) {
        g_assert_cmpuint(words[i], ==, 0);
        g_assert_cmpuint(guard.copy[i], ==, i != 4);
    }
    g_assert_cmpuint(guard.misses[0].count, ==, 3);
    g_assert_cmpuint(guard.misses[0].address, ==, HARNESS_ARRAY_ADDRESS - 4);
    g_assert_cmpuint(guard.misses[1].count, ==, 3);
    g_assert_cmpuint(guard.misses[1].thread.x, ==, COUNT);

    run_guarded(guarded, &guard, words, COUNT);
    g_assert_cmpuint(guard.misses[0].count, ==, 1);
    g_assert_cmpuint(guard.misses[1].count, ==, 0);
}

static void test_sites_have_their_lines_and_sizes(void)
{
    g_autoptr(PtxGuarded) guarded = guard_text(kernel);
    g_assert_cmpuint(guarded->sites->len, ==, 2);
    const PtxGuardSite *sites = (const PtxGuardSite *)guarded->sites->data;
    g_assert_true(sites[0].is_write && !sites[1].is_write);
    g_assert_cmpuint(sites[0].bytes, ==, 4);
    g_assert_cmpuint(sites[1].bytes, ==, 8);
    g_assert_cmpstr(sites[0].source->file, ==, "sum.cu");
    g_assert_cmpuint(sites[0].source->line, ==, 3);
    g_assert_cmpuint(sites[0].source->inlined_at->line, ==, 7);
    g_assert_nonnull(strstr(guarded->texts->pdata[0], "own[264]"));
}

static void test_the_assembler_takes_it(void)
{
    g_autofree char *ptxas = g_find_program_in_path("ptxas");
    if (!ptxas) {
        g_test_skip("needs ptxas");
        return;
    }
    g_autoptr(PtxGuarded) guarded = guard_text(kernel);
    char *command[] = {ptxas,       "-arch=sm_90",       "-o",
                       "/dev/null", "--input-as-string", guarded->texts->pdata[0],
                       NULL};
    int status;
    g_assert_true(
        g_spawn_sync(NULL, command, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
}

static void test_what_cannot_be_followed_is_refused(void)
{
    static const char *const statements[] = {
        "sust.b.1d.b32.trap [%rd1, {%r1}], {%r2};",
        "wmma.store.d.sync.aligned.row.m16n16k16.global.f32 [%rd1], {%f1}, %r1;",
        "cp.async.ca.shared.global [%r1], [%rd1], 4, %r2;",
        "call.uni (r), malloc, (a);",
        "call (r), %rd1, (a), prototype;",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(statements); i++) {
        g_autofree char *text =
            g_strconcat(PTX_PREAMBLE ".entry test() {", statements[i], "}", NULL);
        g_autoptr(PtxGuarded) guarded = guard_text(text);
        g_assert_null(guarded);
    }
}

void add_bounds_tests(void)
{
    g_test_add_func("/bounds/misses-are-noted-and-the-rest-goes-to-the-copy",
                    test_misses_are_noted_and_the_rest_goes_to_the_copy);
    g_test_add_func("/bounds/sites-have-their-lines-and-sizes",
                    test_sites_have_their_lines_and_sizes);
    g_test_add_func("/bounds/the-assembler-takes-it", test_the_assembler_takes_it);
    g_test_add_func("/bounds/what-cannot-be-followed-is-refused",
                    test_what_cannot_be_followed_is_refused);
}
