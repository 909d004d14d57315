/* How warps and blocks are run: divergence, waiting, memory's edges, and the same result each time.
 */
#include "ptx/harness.h"
#include "ptx/ptx-tests.h"

#include <string.h>

#define WORDS 4096

/* %array is the parameter, %t and %b the thread and the block, and %own this thread's word. */
#define KERNEL(outside, body)                                                                      \
    PTX_PREAMBLE ".file 1 \"k.cu\"\n" outside ".entry test(.param .u64 array) {\n"                 \
                 ".reg .b64 %array, %own, %l<9>; .reg .b32 %t, %b, %r<9>; .reg .pred %p<9>;\n"     \
                 "ld.param.u64 %array, [array]; mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x;\n"       \
                 "mov.u32 %r0, %ntid.x; mad.lo.u32 %r0, %r0, %b, %t;\n"                            \
                 "mad.wide.u32 %own, %r0, 4, %array;\n" body "\n}"

typedef struct {
    Harness harness;
    guint32 words[WORDS];
} Fixture;

static void fixture_clear(Fixture *fixture)
{
    harness_clear(&fixture->harness);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, fixture_clear)

static void prepare(Fixture *fixture, const char *ptx, guint blocks, guint threads)
{
    memset(fixture->words, 0, sizeof fixture->words);
    harness_init(&fixture->harness, ptx, fixture->words, sizeof fixture->words, blocks, threads);
}

static PtxEnding run(Fixture *fixture, const char *ptx, guint blocks, guint threads)
{
    prepare(fixture, ptx, blocks, threads);
    return harness_run(&fixture->harness);
}

/* The rare path stands after the place where they meet, and the loop has two ways back. */
static void test_lanes_meet_again(void)
{
    g_auto(Fixture) fixture;
    const char *ptx =
        KERNEL("", "mov.u32 %r1, 0;"
                   "TOP: activemask.b32 %r2; add.u32 %r3, %r3, %r2; add.u32 %r1, %r1, 1;"
                   "setp.eq.u32 %p1, %r1, 4; @%p1 bra DONE; setp.lt.u32 %p2, %t, 5; @%p2 bra TOP;"
                   "setp.eq.u32 %p3, %t, 9; @%p3 bra RARE; BACK: bra TOP;"
                   "DONE: st.u32 [%own], %r3; ret; RARE: add.u32 %r4, %r4, 1; bra BACK;");
    g_assert_cmpint(run(&fixture, ptx, 1, 32), ==, PTX_FINISHED);
    for (guint i = 0; i < 32; i++)
        g_assert_cmphex(fixture.words[i], ==, 0xfffffffcU /* all 32 lanes, four times */);
}

static void test_shuffles_meet_across_branches(void)
{
    g_auto(Fixture) fixture;
    const char *ptx =
        KERNEL("", "setp.lt.u32 %p1, %t, 16; @%p1 bra LOW;"
                   "add.u32 %r1, %t, 100; shfl.sync.bfly.b32 %r2, %r1, 16, 31, -1; bra END;"
                   "LOW: shfl.sync.bfly.b32 %r2, %t, 16, 31, -1; END: st.u32 [%own], %r2;");
    g_assert_cmpint(run(&fixture, ptx, 1, 32), ==, PTX_FINISHED);
    g_assert_cmpuint(fixture.words[3], ==, 119);
    g_assert_cmpuint(fixture.words[19], ==, 3);
}

static void test_every_thread_takes_a_lock(void)
{
    g_auto(Fixture) fixture;
    const char *ptx =
        KERNEL("", "SPIN: atom.cas.b32 %r1, [%array], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra SPIN;"
                   "ld.u32 %r2, [%array+4]; add.u32 %r2, %r2, 1; st.u32 [%array+4], %r2; membar.gl;"
                   "atom.exch.b32 %r1, [%array], 0;");
    g_assert_cmpint(run(&fixture, ptx, 5, 70), ==, PTX_FINISHED);
    g_assert_cmpuint(fixture.words[1], ==, 350);
}

/* Nothing marks this loop as a wait: its load is plain. */
static void test_a_lane_waits_for_its_neighbour(void)
{
    g_auto(Fixture) fixture;
    const char *ptx =
        KERNEL("", "setp.eq.u32 %p1, %t, 1; @%p1 bra SET;"
                   "SPIN: ld.u32 %r1, [%array]; setp.eq.u32 %p2, %r1, 0; @%p2 bra SPIN;"
                   "SET: st.u32 [%array], 1;");
    g_assert_cmpint(run(&fixture, ptx, 1, 2), ==, PTX_FINISHED);
}

#define WAIT_FOR_THE_LAST_BLOCK                                                                    \
    KERNEL("",                                                                                     \
           "mov.u32 %r1, %nctaid.x; sub.u32 %r1, %r1, 1; setp.eq.u32 %p1, %b, %r1;"                \
           "@%p1 st.volatile.u32 [%array+16000], 7;"                                               \
           "SPIN: ld.volatile.u32 %r2, [%array+16000]; setp.eq.u32 %p2, %r2, 0; @%p2 bra SPIN;"    \
           "st.u32 [%own], %r2;")

static void test_blocks_wait_for_one_not_yet_started(void)
{
    g_auto(Fixture) fixture;
    g_assert_cmpint(run(&fixture, WAIT_FOR_THE_LAST_BLOCK, 1200, 1), ==, PTX_FINISHED);
    g_assert_cmpuint(fixture.words[0] + fixture.words[1199], ==, 14);
}

static void test_chosen_blocks_cannot_wait_for_others(void)
{
    g_auto(Fixture) fixture;
    prepare(&fixture, WAIT_FOR_THE_LAST_BLOCK, 9, 1);
    fixture.harness.request.blocks = (const guint64[]){0, 3};
    fixture.harness.request.block_count = 2;
    g_assert_cmpint(harness_run(&fixture.harness), ==, PTX_NEEDS_OTHER_BLOCKS);
}

static void test_barrier_ignores_threads_that_ended(void)
{
    g_auto(Fixture) fixture;
    const char *ptx = KERNEL(
        "",
        "setp.ge.u32 %p1, %t, 40; @%p1 ret; bar.red.popc.u32 %r1, 0, !%p1; st.u32 [%own], %r1;");
    g_assert_cmpint(run(&fixture, ptx, 1, 128), ==, PTX_FINISHED);
    g_assert_cmpuint(fixture.words[39], ==, 40);
}

static void test_deadlock_names_the_shuffle(void)
{
    g_auto(Fixture) fixture;
    const char *ptx = KERNEL(
        "", "setp.lt.u32 %p1, %t, 16;\n.loc 1 7 1\n@%p1 shfl.sync.idx.b32 %r1, %t, 0, 31, -1;"
            "\n.loc 1 8 1\nbar.sync 0;");
    g_assert_cmpint(run(&fixture, ptx, 1, 64), ==, PTX_DEADLOCK);
    g_assert_cmpuint(fixture.harness.outcome.place.source->line, ==, 7);
}

#define FACTORIAL                                                                                  \
    ".func (.param .b32 out) factorial(.param .b32 in) { .reg .b32 %n, %m; .reg .pred %p;"         \
    "\n.loc 1 2 1\nld.param.b32 %n, [in]; mov.b32 %m, 1; setp.eq.u32 %p, %n, 0; @%p bra END;"      \
    "{ .param .b32 a; .param .b32 r; sub.u32 %m, %n, 1; st.param.b32 [a], %m;"                     \
    "call (r), factorial, (a); ld.param.b32 %m, [r]; } mul.lo.u32 %m, %m, %n;"                     \
    "END: st.param.b32 [out], %m; ret; }\n"
#define CALL_FACTORIAL(argument)                                                                   \
    KERNEL(FACTORIAL, "{ .param .b32 a; .param .b32 r; st.param.b32 [a], " argument ";"            \
                      "mov.u64 %l1, factorial;\n.loc 1 30 1\ncall (r), %l1, (a), any;"             \
                      "ld.param.b32 %r1, [r]; } activemask.b32 %r2; and.b32 %r1, %r1, %r2;"        \
                      "st.u32 [%own], %r1;")

static void test_recursion_to_different_depths(void)
{
    g_auto(Fixture) fixture;
    g_assert_cmpint(run(&fixture, CALL_FACTORIAL("%t"), 1, 32), ==, PTX_FINISHED);
    g_assert_cmpuint(fixture.words[0], ==, 1);
    g_assert_cmpuint(fixture.words[10], ==, 3628800);
}

static void test_endless_recursion(void)
{
    g_auto(Fixture) fixture;
    g_assert_cmpint(run(&fixture, CALL_FACTORIAL("-1"), 1, 1), ==, PTX_STACK_OVERFLOW);
    const PtxSource *source = fixture.harness.outcome.place.source;
    g_assert_cmpuint(source->line, ==, 2);
    while (source->inlined_at)
        source = source->inlined_at;
    g_assert_cmpuint(source->line, ==, 30);
}

/* Every block adds to the same words with no atomic, and reads back what it wrote. */
static void test_a_race_has_one_result(void)
{
    const char *ptx =
        KERNEL("", "mul.lo.u32 %r1, %b, 7; rem.u32 %r1, %r1, 50; add.u32 %r1, %r1, %t;"
                   "mad.wide.u32 %l1, %r1, 4, %array; ld.u32 %r2, [%l1]; add.u32 %r2, %r2, %b;"
                   "st.u32 [%l1], %r2; ld.u32 %r3, [%l1]; setp.ne.u32 %p1, %r2, %r3; @%p1 trap;");
    g_auto(Fixture) first;
    g_assert_cmpint(run(&first, ptx, 3000, 32), ==, PTX_FINISHED);
    for (int i = 0; i < 5; i++) {
        g_auto(Fixture) again;
        run(&again, ptx, 3000, 32);
        g_assert_cmpmem(again.words, sizeof again.words, first.words, sizeof first.words);
    }
}

static void test_a_trial_leaves_memory_alone(void)
{
    g_auto(Fixture) fixture;
    prepare(
        &fixture,
        KERNEL("", "st.u32 [%own], 5; atom.add.u32 %r1, [%array+16000], 1; st.u8 [%own+8001], 5;"),
        8, 100);
    fixture.words[3] = 33;
    fixture.harness.request.is_trial = TRUE;
    g_assert_cmpint(harness_run(&fixture.harness), ==, PTX_FINISHED);
    for (guint i = 0; i < WORDS; i++)
        g_assert_cmpuint(fixture.words[i], ==, i == 3 ? 33 : 0);
}

static void test_near_misses_pass_and_are_noted(void)
{
    g_auto(Fixture) fixture;
    const char *ptx = KERNEL("", ".shared .b32 first[4], second[4];"
                                 "ld.u32 %r1, [%own-4]; st.shared.u32 [first+16], 9; ld.shared.u32 "
                                 "%r2, [second]; st.u32 [%own], %r2;");
    g_assert_cmpint(run(&fixture, ptx, 2, 3), ==, PTX_FINISHED);
    g_assert_cmpuint(fixture.words[5], ==, 9);
    const GArray *strays = fixture.harness.outcome.strays;
    g_assert_cmpuint(strays->len, ==, 2);
    PtxStray global = g_array_index(strays, PtxStray, 0),
             shared = g_array_index(strays, PtxStray, 1);
    g_assert_true(global.offset == -4 && global.count == 1 && !global.is_write);
    g_assert_true(shared.offset == 16 && shared.count == 6 && shared.is_write);
    g_assert_cmpstr(shared.name, ==, "first");
}

static void test_endings(void)
{
    static const struct {
        const char *ptx;
        PtxEnding ending;
    } cases[] = {
        {KERNEL("", "ld.u32 %r1, [0];"), PTX_ILLEGAL_ADDRESS},
        {KERNEL("", "st.u32 [%own+100000000], 1;"), PTX_ILLEGAL_ADDRESS},
        {KERNEL("", ".shared .b32 s[4]; st.shared.u32 [s+100000], 1;"), PTX_ILLEGAL_ADDRESS},
        {KERNEL("", "ld.v2.u32 {%r1, %r2}, [%own];"), PTX_MISALIGNED_ADDRESS},
        {KERNEL("", "call %own, (), any;"), PTX_BAD_CALL},
        {KERNEL("", "wgmma.fence.sync.aligned;"), PTX_UNSUPPORTED},
        {KERNEL("", "add.sat.u32.frobnicate %r1, %r1, 1;"), PTX_UNSUPPORTED},
        {KERNEL("", "setp.eq.u32 %p1, %t, 99; @%p1 wgmma.fence.sync.aligned;"), PTX_FINISHED},
        {KERNEL("", "FOREVER: bra FOREVER;"), PTX_CANCELLED},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Fixture) fixture;
        prepare(&fixture, cases[i].ptx, 2, 2);
        fixture.harness.request.most_instructions = 100000;
        g_assert_cmpint(harness_run(&fixture.harness), ==, cases[i].ending);
    }
}

static void test_switch_table(void)
{
    g_auto(Fixture) fixture;
    const char *ptx = KERNEL("", "LIST: .branchtargets A, B, A; brx.idx %t, LIST;"
                                 "A: st.u32 [%own], 10; ret; B: st.u32 [%own], 20;");
    g_assert_cmpint(run(&fixture, ptx, 1, 3), ==, PTX_FINISHED);
    g_assert_cmpmem(fixture.words, 12, ((guint32[]){10, 20, 10}), 12);
}

/* The format is the array's text, and %n must not reach the C library. */
static void test_printf(void)
{
    g_auto(Fixture) fixture;
    prepare(&fixture,
            KERNEL("", ".local .align 8 .b8 list[32]; st.u32 [list], %t; st.f64 [list+8], 2.5;"
                       "add.u64 %l2, %array, 4000; st.u64 [list+16], %l2; st.u32 [list+24], 4; "
                       "st.u32 [list+28], -7;"
                       "cvta.local.u64 %l1, list; { .param .b64 a, b; st.param.b64 [a], %array;"
                       "st.param.b64 [b], %l1; call vprintf, (a, b); }"),
            1, 2);
    strcpy((char *)fixture.words, "%03d %.2f %-4s|%*d 100%% %n\n");
    strcpy((char *)fixture.words + 4000, "hi");
    g_assert_cmpint(harness_run(&fixture.harness), ==, PTX_FINISHED);
    g_assert_cmpstr(fixture.harness.printed->str, ==,
                    "000 2.50 hi  |  -7 100% %n\n001 2.50 hi  |  -7 100% %n\n");
}

void add_machine_tests(void)
{
    g_test_add_func("/warp/lanes-meet-again", test_lanes_meet_again);
    g_test_add_func("/warp/shuffles-meet-across-branches", test_shuffles_meet_across_branches);
    g_test_add_func("/warp/recursion-to-different-depths", test_recursion_to_different_depths);
    g_test_add_func("/warp/endless-recursion", test_endless_recursion);
    g_test_add_func("/warp/switch-table", test_switch_table);
    g_test_add_func("/warp/printf", test_printf);
    g_test_add_func("/waiting/every-thread-takes-a-lock", test_every_thread_takes_a_lock);
    g_test_add_func("/waiting/for-a-neighbour", test_a_lane_waits_for_its_neighbour);
    g_test_add_func("/waiting/for-a-later-block", test_blocks_wait_for_one_not_yet_started);
    g_test_add_func("/waiting/for-a-block-not-chosen", test_chosen_blocks_cannot_wait_for_others);
    g_test_add_func("/waiting/not-for-ended-threads", test_barrier_ignores_threads_that_ended);
    g_test_add_func("/waiting/deadlock", test_deadlock_names_the_shuffle);
    g_test_add_func("/memory/a-race-has-one-result", test_a_race_has_one_result);
    g_test_add_func("/memory/trial", test_a_trial_leaves_memory_alone);
    g_test_add_func("/memory/near-misses", test_near_misses_pass_and_are_noted);
    g_test_add_func("/endings", test_endings);
}
