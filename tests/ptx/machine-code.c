/* What the emulator does without ptxas's machine code, or with a damaged copy of it. */
#include "ptx/harness.h"
#include "ptx/probe.h"
#include "ptx/ptx-tests.h"

#define FUSABLE "mul.f32 %f5, %f1, %f2; add.f32 %f0, %f5, %f3"
#define DAMAGED_COPIES 2000

static Probe *emulate(const char *statements, gboolean is_assembled)
{
    Probe *probe = probe_new(statements);
    if (is_assembled)
        probe_assemble(probe);
    probe_emulate(probe);
    return probe;
}

static void test_guess(void)
{
    g_autoptr(Probe) guessed = emulate(FUSABLE, FALSE);
    g_autoptr(Probe) fused = emulate("fma.rn.f32 %f0, %f1, %f2, %f3", FALSE);
    g_assert_cmpuint(probe_compare(guessed, fused, FUSABLE), ==, 0);
    g_assert_true(guessed->traits & PTX_TRAIT_GUESSES);
    g_assert_false(fused->traits & PTX_TRAIT_GUESSES);
    if (!probe_can_assemble())
        return;
    g_autoptr(Probe) told = emulate(FUSABLE, TRUE);
    g_assert_cmpuint(told->traits & (PTX_TRAIT_GUESSES | PTX_TRAIT_MAY_FUSE), ==,
                     PTX_TRAIT_MAY_FUSE);
}

static gboolean is_taken(const char *ptx, const guint8 *cubin, gsize size)
{
    g_autoptr(PtxProgram) program = ptx_program_read(&ptx, 1, NULL);
    gboolean is_own = ptx_program_add_machine_code(program, cubin, size);
    g_assert_nonnull(ptx_program_get_kernel(program, "test", NULL));
    return is_own;
}

static void test_foreign_and_damaged(void)
{
    if (!probe_can_assemble()) {
        g_test_skip("needs the ptxas of CUDA 13.0");
        return;
    }
    g_autoptr(Probe) probe = emulate(FUSABLE, TRUE);
    g_autoptr(Probe) other = probe_new("mul.f32 %f5, %f1, %f2; sub.f32 %f0, %f5, %f3");
    gsize size;
    const guint8 *cubin = g_bytes_get_data(probe->cubin, &size);
    g_assert_true(is_taken(probe->ptx, cubin, size));
    g_assert_false(is_taken(other->ptx, cubin, size));
    g_assert_false(is_taken(probe->ptx, cubin, 0));

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint refused = 0;
    for (guint i = 0; i < DAMAGED_COPIES; i++) {
        gsize kept = i % 8 ? size : (gsize)g_rand_int_range(random, 1, (gint32)size);
        g_autofree guint8 *damaged = g_memdup2(cubin, kept);
        for (guint j = 0; j <= i % 16; j++)
            damaged[g_rand_int_range(random, 0, (gint32)kept)] = (guint8)g_rand_int(random);
        refused += !is_taken(probe->ptx, damaged, kept);
    }
    g_assert_cmpuint(refused, >, 0);
    g_assert_cmpuint(refused, <, DAMAGED_COPIES);
}

void add_machine_code_tests(void)
{
    g_test_add_func("/machine-code/guess", test_guess);
    g_test_add_func("/machine-code/foreign-and-damaged", test_foreign_and_damaged);
}
