/* Whole programs on Lockstep's runtime: that they work, and what their journals say. */
#include "../support/each-device.h"
#include "harness.h"

#include <signal.h>

static Program memory = {.files = {"memory"}}, work = {.files = {"work"}};
static Program thrust = {.files = {"thrust"}}, slips = {.files = {"slips"}};
static Program two_files = {.files = {"first-file", "second-file"}};
static Program linked_files = {.files = {"first-file", "second-file"}, .is_relocatable = TRUE};

#define RUN_OR_SKIP(run, ...)                                                                      \
    g_autoptr(Run) run = run_whole(__VA_ARGS__);                                                   \
    if (!run)                                                                                      \
    return

static void assert_place(const JournalPlace *place, const char *mark)
{
    assert_line(place->lines[0].file, place->lines[0].line, mark);
}

static void test_sound_program(const Device *device, gconstpointer program)
{
    RUN_OR_SKIP(run, (Program *)program, device, NULL);
    g_assert_cmpint(run->status, ==, 0);
    g_assert_cmpuint(run_count(run, JOURNAL_STRAY) + run_count(run, JOURNAL_STOP), ==, 0);
    g_assert_cmpuint(run_count(run, JOURNAL_LACK), ==, 0);
    g_assert_cmpuint(run->totals.blocks_checked, >, 0);
    for (guint i = 0; i < run_count(run, JOURNAL_DIFFERENCE); i++)
        g_assert_cmpuint(run_get(run, JOURNAL_DIFFERENCE, i)->difference.traits, !=, 0);
}

static void test_children(void)
{
    static Program children = {.files = {"children"}, .is_relocatable = TRUE};
    test_sound_program(device_emulator(), &children);
}

static void test_errors(const Device *device, gconstpointer unused)
{
    static Program errors = {.files = {"errors"}, .is_unchecked = TRUE};
    RUN_OR_SKIP(run, &errors, device, NULL);
    if (!g_str_has_prefix(run->output, "CUDA 13\n")) {
        g_test_skip("the errors were recorded with CUDA 13");
        return;
    }
    g_autofree char *recorded = NULL;
    g_assert_true(g_file_get_contents(
        g_test_get_filename(G_TEST_DIST, "tests/runtime/programs/errors.txt", NULL), &recorded,
        NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(run->output + strlen("CUDA 13\n"), "\n", 0),
                  expected = g_strsplit(recorded, "\n", 0);
    for (gsize i = 0; lines[i] || expected[i]; i++) {
        /* Lockstep waits for a card at each launch, so there a kernel prints sooner. */
        if (device->kind == DEVICE_GPU && g_strcmp0(expected[i], "launched") == 0)
            return;
        g_assert_cmpstr(lines[i], ==, expected[i]);
    }
}

static void test_files(const Device *device, gconstpointer program)
{
    RUN_OR_SKIP(run, (Program *)program, device, NULL);
    g_assert_cmpint(run->status, ==, 0);
    g_assert_cmpuint(run->totals.blocks_checked, ==, 2);
    g_assert_cmpstr(run_get(run, JOURNAL_LAUNCH, 1)->launch.kernel, ==, "store_own");
    g_assert_cmpuint(run_count(run, JOURNAL_STRAY), ==, 1);
    assert_place(&run_get(run, JOURNAL_STRAY, 0)->stray.place, "@second");
}

static void test_blas(const Device *device, gconstpointer unused)
{
    static Program blas = {.files = {"blas"}, .is_unchecked = TRUE};
    RUN_OR_SKIP(run, &blas, device, NULL);
    if (run->status == 77) {
        g_test_skip("this nvcc has no cuBLAS headers");
        return;
    }
    g_assert_cmpint(run->status, ==, 0);
    g_assert_cmpstr(run_get(run, JOURNAL_STAND_IN, 0)->stand_in.call, ==, "cublasSgemm");
    g_assert_cmpstr(run_get(run, JOURNAL_STAND_IN, 1)->stand_in.call, ==, "cublasDgemm");
}

static void test_ordinary(const Device *device, gconstpointer unused)
{
    RUN_OR_SKIP(run, &slips, device, "ordinary");
    gboolean is_card = device->kind == DEVICE_GPU;
    const JournalDevice *about = &run_get(run, JOURNAL_DEVICE, 0)->device;
    g_assert_cmpint(about->is_card, ==, is_card);
    g_assert_cmpint(strstr(about->name, "emulator") == NULL, ==, is_card);

    const JournalAllocation *allocation = &run_get(run, JOURNAL_ALLOCATION, 0)->allocation;
    g_assert_cmpstr(allocation->name, ==, "cudaMalloc");
    g_assert_cmpuint(allocation->bytes, ==, 400);
    assert_site(run, &allocation->site, "@allocate");
    assert_site(run, &run_get(run, JOURNAL_RELEASE, 0)->release.site, "@free");

    const JournalCopy *copy = &run_get(run, JOURNAL_COPY, 1)->copy;
    g_assert_cmpstr(copy->call, ==, "cudaMemcpy");
    g_assert_true(copy->bytes == 8 && copy->to.allocation == 1 && copy->to.offset == 4);
    g_assert_true(copy->to.is_on_device && !copy->from.is_on_device);
    assert_site(run, &copy->site, "@copy");

    const JournalLaunch *launch = &run_get(run, JOURNAL_LAUNCH, 0)->launch;
    g_assert_cmpstr(launch->kernel, ==, "count_up<float, 2>");
    g_assert_true(launch->grid.x == 4 && launch->block.x == 25 && launch->stream == 1);
    g_assert_cmpuint(launch->blocks_checked, ==, 4);
    g_assert_cmpuint(launch->blocks_compared, ==, is_card ? 4 : 0);
    assert_site(run, &launch->site, "@launch");
    g_assert_cmpuint(run_count(run, JOURNAL_SNAPSHOT) + run_count(run, JOURNAL_DIFFERENCE), ==, 0);
}

static void test_snapshots(const Device *device, gconstpointer unused)
{
    JournalSettings settings = {.check = JOURNAL_CHECK_ALL, .snapshot_bytes = 400};
    g_autoptr(Run) run = run_start(&slips, device, "ordinary", settings);
    if (!run)
        return;
    run_finish(run);
    const JournalSnapshot *snapshot = &run_get(run, JOURNAL_SNAPSHOT, 0)->snapshot;
    g_assert_true(snapshot->element.kind == JOURNAL_ELEMENT_FLOAT && snapshot->element.bytes == 4);
    g_assert_cmpuint(snapshot->size, ==, 400);
    g_assert_cmpfloat(((const float *)snapshot->bytes)[99], ==, 198); /* the trial added nothing */
    g_assert_true(run_get(run, JOURNAL_SNAPSHOT, 1)->snapshot.is_unchanged);
}

static void test_refusals(const Device *device, gconstpointer unused)
{
    RUN_OR_SKIP(run, &slips, device, "refusals");
    const JournalFailure expected[] = {
        {.reason = JOURNAL_REASON_BLOCK_THREADS, .asked = 1056, .allowed = 1024},
        {.reason = JOURNAL_REASON_GRID_SIZE, .axis = 1, .asked = 70000, .allowed = 65535},
        {.reason = JOURNAL_REASON_PAST_ALLOCATION, .asked = 400, .allowed = 396, .allocation = 1},
        {.reason = JOURNAL_REASON_DIRECTION},
        {.reason = JOURNAL_REASON_FREED, .allocation = 1},
    };
    g_assert_cmpuint(run_count(run, JOURNAL_FAILURE), ==, G_N_ELEMENTS(expected));
    g_assert_cmpuint(run->totals.failures, ==, G_N_ELEMENTS(expected) + 2);
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        const JournalFailure *failure = &run_get(run, JOURNAL_FAILURE, i)->failure;
        g_assert_cmpint(failure->reason, ==, expected[i].reason);
        g_assert_cmpuint(failure->axis, ==, expected[i].axis);
        if (failure->reason != JOURNAL_REASON_NOT_ALLOCATED) /* where it is an address */
            g_assert_cmpuint(failure->asked, ==, expected[i].asked);
        g_assert_cmpuint(failure->allowed, ==, expected[i].allowed);
        g_assert_cmpuint(failure->allocation, ==, expected[i].allocation);
        g_assert_cmpint(failure->has_no_result, ==, i < 2);
    }
    assert_site(run, &run_get(run, JOURNAL_FAILURE, 0)->failure.site, "@unasked");
    g_assert_cmpuint(run_count(run, JOURNAL_ERROR_ASKED), ==, 1);
    g_assert_cmpuint(run_get(run, JOURNAL_ERROR_ASKED, 0)->error_asked.failure, ==, 2);
}

static void test_overrun(const Device *device, gconstpointer unused)
{
    RUN_OR_SKIP(run, &slips, device, "overrun");
    g_assert_cmpint(run->status, ==, 0);
    g_assert_cmpuint(run_count(run, JOURNAL_STRAY), ==, 2); /* the read and the write */
    const JournalStray *stray = &run_get(run, JOURNAL_STRAY, 0)->stray;
    assert_place(&stray->place, "@store");
    g_assert_true(stray->place.block.x == 3 && stray->place.thread.x == 4 && stray->count == 2);
    g_assert_true(stray->access.allocation == 1 && stray->access.offset == 400);
}

static void test_bad_pointer(const Device *device, gconstpointer slip)
{
    RUN_OR_SKIP(run, &slips, device, slip);
    gboolean is_freed = g_str_equal(slip, "freed");
    g_assert_cmpuint(run_count(run, JOURNAL_STOP), ==, 1);
    const JournalStop *stop = &run_get(run, JOURNAL_STOP, 0)->stop;
    g_assert_cmpint(stop->ending, ==, PTX_ILLEGAL_ADDRESS);
    assert_place(&stop->place, "@store");
    g_assert_true(stop->access.is_freed == is_freed && stop->access.is_host_memory == !is_freed);
    if (device->kind == DEVICE_GPU)
        return; /* some cards can reach such memory */
    const JournalFailure *failure = &run_get(run, JOURNAL_FAILURE, 0)->failure;
    g_assert_true(failure->reason == JOURNAL_REASON_EARLIER_FAULT && failure->launch == 1);
    g_assert_cmpstr(failure->error_name, ==, "cudaErrorIllegalAddress");
    assert_site(run, &failure->site, "@wait");
}

static void test_crash(const Device *device, gconstpointer unused)
{
    RUN_OR_SKIP(run, &slips, device, "crash");
    g_assert_cmpint(run->status, ==, -SIGSEGV);
    const JournalCrash *crash = &run_get(run, JOURNAL_CRASH, 0)->crash;
    g_assert_cmpuint(crash->allocation, ==, 1);
    g_assert_cmpuint(crash->address, ==,
                     run_get(run, JOURNAL_ALLOCATION, 0)->allocation.address + 20);
    assert_site(run, &crash->site, "@crash");
}

static void test_lack(const Device *device, gconstpointer unused)
{
    RUN_OR_SKIP(run, &slips, device, "hopper");
    gboolean is_card = device->kind == DEVICE_GPU;
    g_assert_cmpint(run->status, ==, is_card ? 0 : JOURNAL_EXIT_LACK);
    const JournalLack *lack = &run_get(run, JOURNAL_LACK, run_count(run, JOURNAL_LACK) - 1)->lack;
    g_assert_nonnull(strstr(lack->what, "cluster"));
    g_assert_cmpint(lack->is_passed_over, ==, is_card);
    assert_place(&lack->place, "@hopper");
}

static void test_bounded(const Device *device, gconstpointer unused)
{
    RUN_OR_SKIP(run, &slips, device, "many");
    g_assert_cmpuint(run->totals.launches, ==, 3001);
    g_assert_cmpuint(run_count(run, JOURNAL_LAUNCH), ==, JOURNAL_LISTED + 1);
    g_assert_cmpuint(run_count(run, JOURNAL_ALLOCATION), ==, JOURNAL_LISTED + 1);
    const JournalStray *stray = &run_get(run, JOURNAL_STRAY, 0)->stray;
    g_assert_cmpuint(stray->launch, ==,
                     run_get(run, JOURNAL_LAUNCH, JOURNAL_LISTED)->launch.number);
    g_assert_cmpuint(stray->access.allocation, ==, 1501);
}

static void test_difference(const Device *device, gconstpointer unused)
{
    RUN_OR_SKIP(run, &slips, device, "clock");
    g_assert_cmpuint(run_count(run, JOURNAL_DIFFERENCE), ==, device->kind == DEVICE_GPU);
    if (device->kind != DEVICE_GPU)
        return;
    const JournalDifference *difference = &run_get(run, JOURNAL_DIFFERENCE, 0)->difference;
    g_assert_true(difference->traits & PTX_TRAIT_READS_HARDWARE);
    g_assert_true(difference->compared == 50 && difference->differing == 1);
}

/* With no card NVIDIA's runtime fails every call, which is recorded just the same. */
static void test_watched(const Device *device, gconstpointer unused)
{
    static Program watched = {
        .files = {"slips"}, .is_unchecked = TRUE, .runtime = JOURNAL_RUNTIME_NVIDIA};
    RUN_OR_SKIP(run, &watched, device, "ordinary");
    if (run->status != 0) {
        g_assert_cmpint(device->kind, !=, DEVICE_GPU);
        assert_site(run, &run_get(run, JOURNAL_FAILURE, 0)->failure.site, "@allocate");
        return;
    }
    const JournalLaunch *launch = &run_get(run, JOURNAL_LAUNCH, 0)->launch;
    g_assert_cmpstr(launch->kernel, ==, "count_up<float, 2>");
    assert_site(run, &launch->site, "@launch");
    g_assert_true(run_get(run, JOURNAL_DEVICE, 0)->device.is_card);
    RUN_OR_SKIP(refused, &watched, device, "refusals");
    assert_site(refused, &run_get(refused, JOURNAL_FAILURE, 0)->failure.site, "@unasked");
    g_assert_cmpuint(run_get(refused, JOURNAL_ERROR_ASKED, 0)->error_asked.failure, ==, 2);
}

static void test_check_modes(void)
{
    for (JournalCheck check = JOURNAL_CHECK_AUTO; check <= JOURNAL_CHECK_NONE; check++) {
        g_autoptr(Run) run =
            run_start(&slips, device_emulator(), "hidden", (JournalSettings){.check = check});
        if (!run)
            return;
        run_finish(run);
        g_assert_cmpuint(run->totals.blocks_checked, ==, check != JOURNAL_CHECK_NONE);
        g_assert_cmpuint(run_count(run, JOURNAL_STRAY), ==, check != JOURNAL_CHECK_NONE);
    }
}

static void test_same_every_time(void)
{
    RUN_OR_SKIP(first, &slips, device_emulator(), "ordinary");
    RUN_OR_SKIP(second, &slips, device_emulator(), "ordinary");
    g_assert_true(g_str_has_prefix(first->output, "0x"));
    g_assert_cmpstr(first->output, ==, second->output);
}

static void test_budget(void)
{
    RUN_OR_SKIP(run, &slips, device_emulator(), "large");
    g_assert_cmpuint(run->totals.blocks_checked, >, 2);
    g_assert_cmpuint(run->totals.blocks_checked, <, 3000);
}

static void test_repeats(void)
{
    RUN_OR_SKIP(run, &slips, device_emulator(), "timed");
    g_assert_cmpstr(run->output, ==, "hello\nhello\nhello\nhello\nhello\n12\n");
    g_assert_cmpuint(run->totals.blocks_checked, ==, 17);
    /* One that is recalled has the very time of the one that it repeats. */
    g_assert_cmpfloat(run_get(run, JOURNAL_LAUNCH, 3)->launch.seconds, ==,
                      run_get(run, JOURNAL_LAUNCH, 1)->launch.seconds);
}

static void test_deadlock(void)
{
    RUN_OR_SKIP(run, &slips, device_emulator(), "deadlock");
    g_assert_cmpint(run->status, ==, JOURNAL_EXIT_DEADLOCK);
    g_assert_cmpint(run_get(run, JOURNAL_STOP, 0)->stop.ending, ==, PTX_DEADLOCK);
}

static void test_unprinted(void)
{
    RUN_OR_SKIP(run, &slips, device_emulator(), "unprinted");
    g_assert_cmpstr(run->output, ==, "");
    g_assert_cmpuint(run->totals.unprinted_bytes, ==, 2 * strlen("hello\n"));
}

static void test_killed(void)
{
    g_autoptr(Run) run = run_start(&slips, device_emulator(), "spin",
                                   (JournalSettings){.check = JOURNAL_CHECK_AUTO});
    if (!run)
        return;
    while (journal_reader_get_status(run->reader).line == 0 &&
           g_subprocess_get_identifier(run->process))
        g_thread_yield();
    g_subprocess_force_exit(run->process);
    run_finish(run);
    g_assert_true(run->totals.is_running);
    g_assert_cmpstr(run->totals.kernel, ==, "spin");
    assert_line(run->totals.file, run->totals.line, "@spin");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_on_each_device("/runtime/memory", test_sound_program, &memory);
    test_on_each_device("/runtime/work", test_sound_program, &work);
    test_on_each_device("/runtime/errors", test_errors, NULL);
    test_on_each_device("/runtime/files/apart", test_files, &two_files);
    test_on_each_device("/runtime/blas", test_blas, NULL);
    test_on_each_device("/runtime/journal/ordinary", test_ordinary, NULL);
    test_on_each_device("/runtime/journal/snapshots", test_snapshots, NULL);
    test_on_each_device("/runtime/journal/refusals", test_refusals, NULL);
    test_on_each_device("/runtime/journal/overrun", test_overrun, NULL);
    test_on_each_device("/runtime/journal/host-pointer", test_bad_pointer, "host-pointer");
    test_on_each_device("/runtime/journal/freed", test_bad_pointer, "freed");
    test_on_each_device("/runtime/journal/crash", test_crash, NULL);
    test_on_each_device("/runtime/journal/lack", test_lack, NULL);
    test_on_each_device("/runtime/journal/bounded", test_bounded, NULL);
    test_on_each_device("/runtime/journal/difference", test_difference, NULL);
    test_on_each_device("/runtime/journal/watched", test_watched, NULL);
    g_test_add_func("/runtime/check-modes", test_check_modes);
    g_test_add_func("/runtime/same-every-time", test_same_every_time);
    g_test_add_func("/runtime/repeats", test_repeats);
    g_test_add_func("/runtime/deadlock", test_deadlock);
    g_test_add_func("/runtime/unprinted", test_unprinted);
    g_test_add_func("/runtime/killed", test_killed);
    g_test_add_func("/runtime/children", test_children);
    if (g_test_slow()) {
        g_test_add_func("/runtime/budget", test_budget);
        test_on_each_device("/runtime/files/linked", test_files, &linked_files);
        test_on_each_device("/runtime/thrust", test_sound_program, &thrust);
    }
    int status = g_test_run();
    harness_remove_files();
    return status;
}
