/* Runs the built-in kernels' own tests with every emulated launch made twice, from the same memory:
 * by the kernel's CPU build, and from its PTX. All memory must then be equal in every bit. The
 * tests go on with the PTX's result, so the tensor kernels, which have no CPU build, meet the
 * bound. */
#include "device/backend.h"
#include "device/ptx/run.h"
#include "kernels/kernel-tests.h"
#include "life/grid.h"

#include <math.h>
#include <string.h>

#define UNORDERED_KERNEL "sum_atomic" /* its result depends on which thread comes first */

typedef struct {
    const PtxKernel *kernel;
    gboolean has_run;
} Entry;

static GHashTable *entries; /* by the name of their KernelCode */
static GPtrArray *programs;
static GHashTable *sizes; /* of each allocation */

gpointer __real_queue_alloc(Queue *queue, gsize bytes, GError **error);
gpointer __wrap_queue_alloc(Queue *queue, gsize bytes, GError **error);
gboolean __real_queue_launch(Queue *queue, const KernelCode *code, Launch launch, void **arguments,
                             GError **error);
gboolean __wrap_queue_launch(Queue *queue, const KernelCode *code, Launch launch, void **arguments,
                             GError **error);

gpointer __wrap_queue_alloc(Queue *queue, gsize bytes, GError **error)
{
    gpointer memory = __real_queue_alloc(queue, bytes, error);
    g_hash_table_insert(sizes, memory, GSIZE_TO_POINTER(bytes));
    return memory;
}

static gboolean are_both_nan(const guint8 *one, const guint8 *other, gsize size, gsize byte)
{
    gsize single = byte / sizeof(float), twice = byte / sizeof(double);
    return (isnan(((const float *)one)[single]) && isnan(((const float *)other)[single])) ||
           (size % sizeof(double) == 0 && isnan(((const double *)one)[twice]) &&
            isnan(((const double *)other)[twice]));
}

/* A card has a NaN of its own, and a CPU keeps the one that it was given. */
static gboolean same_bits(const KernelCode *code, const guint8 *one, const guint8 *other,
                          gsize size)
{
    if (memcmp(one, other, size) == 0)
        return TRUE;
    gboolean holds_floats = !g_str_has_prefix(code->name, "life_");
    for (gsize byte = 0; byte < size; byte++)
        if (one[byte] != other[byte] && !(holds_floats && are_both_nan(one, other, size, byte)))
            return FALSE;
    return TRUE;
}

static void run_ptx(const PtxKernel *kernel, PtxMemory *memory, Launch launch, void **arguments)
{
    g_autofree guint8 *packed = g_malloc0(kernel->parameter_bytes);
    for (guint i = 0; i < kernel->parameter_count; i++)
        memcpy(packed + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].size);
    g_auto(PtxOutcome) outcome = ptx_run(
        &(PtxRequest){.kernel = kernel, .launch = launch, .arguments = packed, .memory = memory});
    g_assert_cmpstr(outcome.detail, ==, NULL);
    g_assert_cmpint(outcome.ending, ==, PTX_FINISHED);
    g_assert_cmpuint(outcome.strays->len, ==, 0);
}

gboolean __wrap_queue_launch(Queue *queue, const KernelCode *code, Launch launch, void **arguments,
                             GError **error)
{
    if (queue->device->kind == DEVICE_GPU)
        return __real_queue_launch(queue, code, launch, arguments, error);
    Entry *entry = g_hash_table_lookup(entries, code->name);
    g_assert_nonnull(entry);
    entry->has_run = TRUE;

    g_autoptr(PtxMemory) memory = ptx_memory_new();
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    gpointer *allocations = queue->allocations->pdata;
    for (guint i = 0; i < queue->allocations->len; i++) {
        gsize size = GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, allocations[i]));
        g_ptr_array_add(copies, g_memdup2(allocations[i], size));
        ptx_memory_add(memory, (PtxRegion){.address = (guintptr)allocations[i],
                                           .size = size,
                                           .bytes = copies->pdata[i]});
    }
    run_ptx(entry->kernel, memory, launch, arguments);

    gboolean has_twin = code->emulated && !g_str_equal(code->name, UNORDERED_KERNEL);
    if (has_twin && !__real_queue_launch(queue, code, launch, arguments, error))
        return FALSE;
    for (guint i = 0; i < copies->len; i++) {
        gsize size = GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, allocations[i]));
        if (has_twin && !same_bits(code, copies->pdata[i], allocations[i], size))
            g_error("%s gives other bits from its PTX", code->name);
        memcpy(allocations[i], copies->pdata[i], size);
    }
    return TRUE;
}

static void load(const char *path)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    PtxProgram *program = ptx_program_read((const char *const *)&text, 1, &error);
    g_assert_no_error(error);
    g_ptr_array_add(programs, program);

    g_autoptr(GRegex) exported = g_regex_new("entry_of_(\\w+) = (\\w+);", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(exported, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *mangled = g_match_info_fetch(match, 2);
        Entry entry = {.kernel = ptx_program_get_kernel(program, mangled, &error)};
        g_assert_no_error(error);
        g_hash_table_insert(entries, g_match_info_fetch(match, 1), g_memdup2(&entry, sizeof entry));
    }
}

static void test_ampere_kernels(void)
{
    Device ampere = *device_emulator();
    ampere.multiprocessors = 2;
    ampere.max_block_shared = 163 << 10;
    check_ampere_kernels_on(&ampere);
}

/* These have no test of their own. With a single thread, updating in place is no race. */
static void test_other_life_kernels(void)
{
    extern const KernelCode life_gates_code, life_in_place_code;
    LifeGrid grid = {
        .width = 50, .height = 1, .wraps = TRUE, .rule = {.birth = 1 << 3, .survival = 1 << 2}};
    guint32 cells[8] = {0x9e3779b9, 0x2f1d3}, after[8];
    int rounds = 3;
    g_autoptr(Queue) queue = queue_new(device_emulator(), NULL, NULL);
    gpointer board = queue_alloc(queue, sizeof cells, NULL);
    queue_upload(queue, board, cells, sizeof cells, NULL);
    queue_launch(queue, &life_in_place_code, (Launch){.grid = {1, 1, 1}, .block = {1, 1, 1}},
                 (void *[]){&board, &board, &grid}, NULL);
    queue_launch(queue, &life_gates_code, (Launch){.grid = {2, 1, 1}, .block = {64, 1, 1}},
                 (void *[]){&board, &rounds}, NULL);
    queue_download(queue, after, board, sizeof after, NULL);
    g_assert_true(after[0] != cells[0] && after[1] != cells[1]);
}

/* The arguments are the PTX files. */
int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    programs = g_ptr_array_new_with_free_func((GDestroyNotify)ptx_program_free);
    sizes = g_hash_table_new(NULL, NULL);
    for (int i = 1; i < argc; i++)
        load(argv[i]);
    add_matmul_kernel_tests();
    add_life_kernel_tests();
    add_precision_kernel_tests();
    g_test_add_func("/matmul/as-on-ampere", test_ampere_kernels);
    g_test_add_func("/life/others", test_other_life_kernels);
    int status = g_test_run();

    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, entries);
    for (gpointer name, entry; g_hash_table_iter_next(&iterator, &name, &entry);) {
        if (((Entry *)entry)->has_run)
            continue;
        g_printerr("%s never ran\n", (char *)name);
        status = 1;
    }
    return status;
}
