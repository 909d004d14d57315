/* What Lockstep does with cards that are not at hand, on a stand-in for CUDA. Devices are listed
 * once in a process, so each test has its own. */
#include "base/errors.h"
#include "device/device-report.h"
#include "device/fault.h"
#include "devices/stand-in-cuda.h"
#include "life/session.h"
#include "matrix/matmul-kernel.h"
#include "matrix/matmul-run.h"
#include "tools/cuda/kernel-targets.h"

#include <cuda_runtime_api.h>

#define WSL_RELEASE "5.15.167.4-microsoft-standard-WSL2"
#define KIB(count) ((gsize)(count) << 10)

/* No toolkit that Lockstep takes knows the first, and every build has PTX for the second. */
static const StandInCard too_old = {.name = "GTX 680", .capability = 30};
static const StandInCard newest = {.name = "Future card", .capability = 990};

#define assert_has(text, part) g_assert_nonnull(strstr(text, part))

static void test_card_that_runs_nothing(void)
{
    stand_in.cards[0] = too_old;
    g_assert_true(device_find("auto", NULL) == device_emulator());
    assert_has(device_gpu_trouble(), "GTX 680 has compute capability 3.0");
    g_assert_cmpstr(device_no_gpu_reason(), ==, device_gpu_trouble());

    g_autoptr(GError) error = NULL;
    const Device *card = device_find("gpu", NULL);
    g_assert_false(matmul_kernel_check(matmul_kernel_default(), FLOAT_F32, card, &error));
    g_assert_cmpstr(error->message, ==, device_gpu_trouble());
}

static void test_second_card(void)
{
    stand_in.cards[0] = too_old;
    stand_in.cards[1] = newest;
    g_assert_cmpstr(device_find("auto", NULL)->id, ==, "gpu:1");
    g_assert_cmpstr(device_find("gpu", NULL)->id, ==, "gpu:1");
    g_assert_nonnull(device_find("gpu:0", NULL)->obstacle);
    g_assert_null(device_no_gpu_reason());
}

/* Within a major version an older driver runs binaries, and cannot translate PTX. */
static void test_older_driver(void)
{
    static const int binaries[] = {KERNEL_BINARIES 0};
    stand_in.cards[0] = newest;
    stand_in.cards[1] = (StandInCard){.name = "Known card", .capability = binaries[0]};
    stand_in.driver_version = CUDART_VERSION - 10;
    assert_has(device_find("gpu:0", NULL)->obstacle, "too old to translate");
    if (binaries[0])
        g_assert_null(device_find("gpu:1", NULL)->obstacle);
}

static void test_no_driver(void)
{
    stand_in.driver_version = 0;
    assert_has(device_no_gpu_reason(), "apt install");
    g_assert_null(device_gpu_trouble());
}

static void test_no_driver_in_wsl(void)
{
    stand_in.linux_release = WSL_RELEASE;
    stand_in.driver_version = 0;
    assert_has(device_no_gpu_reason(), "driver in Windows");
    g_assert_null(strstr(device_no_gpu_reason(), "sudo"));
}

static void test_old_driver_in_wsl(void)
{
    stand_in.linux_release = WSL_RELEASE;
    stand_in.driver_version = 11040;
    assert_has(device_gpu_trouble(), "supports CUDA 11");
    assert_has(device_gpu_trouble(), "the driver of Windows");
    g_autoptr(GError) error = NULL;
    fault_set(&error, device_emulator(), FAULT_UNSUPPORTED_PTX, "cudaLaunchKernel", NULL);
    assert_has(fault_of(error)->advice, "the driver of Windows");
}

static const Device *plug_in(StandInCard card)
{
    stand_in.cards[0] = card;
    stand_in.compiled_for = 90;
    return device_find("gpu", NULL);
}

static void test_report_names_the_driver_once(void)
{
    const Device *card = plug_in(newest);
    g_autofree char *description = device_describe(card);
    assert_has(description, card->driver);

    g_autoptr(Report) report = report_new("Title", "Sentence.");
    report_add_setup(report, card);
    g_autofree char *markdown = report_render(report, REPORT_MARKDOWN);
    assert_has(markdown, "Driver: CUDA driver");
    g_assert_true(strstr(markdown, "CUDA driver") == g_strrstr(markdown, "CUDA driver"));
}

/* From 7.5's PTX, the kernels for tensor cores are empty. */
static void test_tensor_kernels_need_their_code(void)
{
    const Device *card = plug_in((StandInCard){.name = "H100", .capability = 90});
    for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++) {
        FloatFormat type = matmul_kernel_takes(kernel, FLOAT_F32) ? FLOAT_F32 : FLOAT_F16;
        if (kernel->library)
            continue;
        stand_in.compiled_for = 80;
        g_assert_true(matmul_kernel_check(kernel, type, card, NULL));
        stand_in.compiled_for = 75;
        g_autoptr(GError) error = NULL;
        g_assert_cmpint(matmul_kernel_check(kernel, type, card, &error), ==, !kernel->tensor);
        if (kernel->tensor)
            assert_has(error->message, "no tensor-core code");
    }
}

static void test_opting_in(void)
{
    static const struct {
        gsize fixed, dynamic, opted_in;
    } cases[] = {
        {KIB(16), KIB(32), 0},
        {KIB(16), KIB(32) + 1, KIB(32) + 1},
        {KIB(48), 0, 0},
        {0, KIB(64), KIB(64)},
    };
    g_autoptr(Queue) queue = queue_new(plug_in(newest), NULL, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        stand_in.static_shared = cases[i].fixed;
        stand_in.opted_in_shared = 0;
        Launch launch = {.grid = {1, 1, 1}, .block = {1, 1, 1}, .shared_bytes = cases[i].dynamic};
        g_assert_true(
            queue_launch(queue, matmul_kernel_default()->code[FLOAT_F32], launch, NULL, NULL));
        g_assert_cmpuint(stand_in.opted_in_shared, ==, cases[i].opted_in);
    }
}

static void test_free_memory(void)
{
    const Device *card = plug_in(newest);
    stand_in.free_bytes = 2000000000;
    g_autoptr(GError) error = NULL;
    g_assert_true(queue_check_memory(card, 2e9, "This", NULL));
    g_assert_false(queue_check_memory(card, 3e9, "This", &error));
    assert_has(error->message, "Future card has 2.0");
}

/* The start of a refusal, up to the memory that is available, which changes. */
static char *need_of(GError *refusal)
{
    g_autoptr(GError) error = refusal;
    g_assert_error(error, LOCKSTEP_ERROR, LOCKSTEP_ERROR_TOO_LARGE);
    return g_strndup(error->message, strstr(error->message, " has ") - error->message);
}

static char *need_of_product(const Device *device)
{
    GError *error = NULL;
    matmul_check_memory(1000, 1000, 2000000000, FLOAT_F64, device, &error);
    return need_of(error);
}

static char *need_of_board(const Device *device)
{
    LifeSetup setup = {.mode = LIFE_MODE_LOCKSTEP,
                       .gpu = device,
                       .kernels = {life_kernel_default(TRUE), life_kernel_default(FALSE)}};
    g_autoptr(LifeSession) session = life_session_new(setup, FALSE);
    GError *error = NULL;
    life_session_start(session, &(LifeStart){.grid = {.width = 1 << 24, .height = 1 << 24}}, NULL,
                       &error);
    return need_of(error);
}

/* As with the emulator, what the card holds is added to what the host does. */
static void test_shared_memory_is_counted_once(void)
{
    stand_in.cards[1] = newest;
    const Device *jetson =
        plug_in((StandInCard){.name = "Orin", .capability = 990, .is_integrated = TRUE});
    char *(*const needs[])(const Device *) = {need_of_product, need_of_board};
    for (gsize i = 0; i < G_N_ELEMENTS(needs); i++) {
        g_autofree char *shared = needs[i](jetson), *emulated = needs[i](device_emulator());
        g_autofree char *apart = needs[i](device_find("gpu:1", NULL));
        g_assert_cmpstr(shared, ==, emulated);
        g_assert_cmpstr(shared, !=, apart);
    }
}

/* Those of which driver_types.h says that the process must be started again, and some others. */
static void test_errors_that_need_a_restart(void)
{
    static const int lasting[] = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
    static const int passing[] = {1, 2, 701, 720};
    const Device *card = plug_in(newest);
    for (gsize i = 0; i < G_N_ELEMENTS(lasting); i++) {
        g_autoptr(GError) error = NULL;
        fault_check(card, "cudaStreamSynchronize", lasting[i], &error);
        g_assert_true(fault_of(error)->needs_restart);
        g_assert_null(strstr(fault_of(error)->advice, "Run again"));
        if (g_str_has_prefix(cudaGetErrorName(lasting[i]), "cuda"))
            assert_has(fault_of(error)->details, cudaGetErrorName(lasting[i]));
    }
    for (gsize i = 0; i < G_N_ELEMENTS(passing); i++) {
        g_autoptr(GError) error = NULL;
        fault_check(card, "cudaLaunchKernel", passing[i], &error);
        g_assert_false(fault_of(error)->needs_restart);
    }
}

static void run_in_own_process(gconstpointer test)
{
    if (g_test_subprocess()) {
        g_unsetenv("WSL_DISTRO_NAME");
        stand_in = (StandInComputer){.driver_version = CUDART_VERSION};
        ((GTestFunc)test)();
        return;
    }
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
    g_test_trap_assert_passed();
}

static void add(const char *path, GTestFunc test)
{
    g_test_add_data_func(path, test, run_in_own_process);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add("/cards/auto/card-that-runs-nothing", test_card_that_runs_nothing);
    add("/cards/auto/second-card", test_second_card);
    add("/cards/auto/older-driver", test_older_driver);
    add("/cards/advice/no-driver", test_no_driver);
    add("/cards/advice/no-driver-in-wsl", test_no_driver_in_wsl);
    add("/cards/advice/old-driver-in-wsl", test_old_driver_in_wsl);
    add("/cards/report/driver", test_report_names_the_driver_once);
    add("/cards/kernels/tensor", test_tensor_kernels_need_their_code);
    add("/cards/kernels/opting-in", test_opting_in);
    add("/cards/memory/free", test_free_memory);
    add("/cards/memory/jetson", test_shared_memory_is_counted_once);
    add("/cards/errors/restart", test_errors_that_need_a_restart);
    return g_test_run();
}
