#include "cli/matrix/matrix-commands.h"

#include "base/errors.h"
#include "base/host-memory.h"
#include "base/number.h"
#include "base/stopwatch.h"
#include "base/table/table-file.h"
#include "matrix/fill.h"
#include "matrix/matmul-device.h"
#include "matrix/matmul-run.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define KERNEL_RUNS 7
#define WHOLE_RUNS 3

typedef struct {
    Bench *bench;
    MatmulRequest request;
    char *size;
    double operations;
} Subject;

static void subject_clear(Subject *subject)
{
    table_unref(subject->request.a);
    table_unref(subject->request.b);
    g_free(subject->size);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

/* Sides that are left out repeat the last one given. */
static gboolean read_size(const char *text, guint64 *sides, int count, GError **error)
{
    int given = number_parse_size(text, sides, count);
    for (int i = given; given > 0 && i < count; i++)
        sides[i] = sides[i - 1];
    return given > 0 || fail(error, LOCKSTEP_ERROR_INPUT,
                             _("--size takes whole numbers joined by x, such as 1000x1000."));
}

static gboolean subject_init(Subject *subject, const char *size, GError **error)
{
    guint64 sides[3];
    if (!read_size(size, sides, 3, error))
        return FALSE;
    gsize m = sides[0], n = sides[1], k = sides[2];
    subject->size = g_strdup_printf("%zux%zux%zu", m, n, k);
    subject->operations = 2.0 * (double)m * (double)n * (double)k;
    subject->request = (MatmulRequest){.type = FLOAT_F32, .device = subject->bench->device};
    return matmul_check_memory(m, n, k, FLOAT_F32, subject->bench->device, error) &&
           (subject->request.a = fill_new(FILL_RANDOM, m, k, FLOAT_F32, 1, error)) &&
           (subject->request.b = fill_new(FILL_RANDOM, k, n, FLOAT_F32, 2, error));
}

/* Everything that a user waits for: both products, the copies, the reference and the verdict. */
static gboolean time_whole_run(const Subject *subject, GError **error)
{
    const MatmulRequest *request = &subject->request;
    double seconds[WHOLE_RUNS], matrices = 0, relative_error = 0;
    for (int run = 0; run < WHOLE_RUNS; run++) {
        double start = stopwatch_now();
        g_autoptr(MatmulReport) report = matmul_run(request, subject->bench->progress, error);
        if (!report)
            return FALSE;
        seconds[run] = stopwatch_now() - start;
        subject->bench->found_wrong |= report->verdict == VERDICT_WRONG;
        relative_error = report->measures.sides[SIDE_GPU].relative_error;
        matrices = (double)(table_bytes(request->a) + table_bytes(request->b) +
                            table_bytes(report->sides[SIDE_GPU].c));
    }
    const char *kernel = request->device->kind == DEVICE_CPU ? cpu_kernel_name(CPU_OPENBLAS)
                                                             : matmul_kernel_default()->name;
    double peak = (double)host_memory_peak();
    bench_report(subject->bench, &(BenchResult){"matmul-with-verdict",
                                                kernel,
                                                "f32",
                                                subject->size,
                                                request->device,
                                                subject->operations,
                                                "FLOP",
                                                seconds,
                                                WHOLE_RUNS,
                                                {{"error", relative_error},
                                                 {"peak_host_bytes", peak},
                                                 {"peak_over_matrices", peak / matrices}}});
    return TRUE;
}

static gboolean time_runs(const MatmulReport *report, const MatmulRequest *request, double *seconds,
                          Progress *progress, GError **error)
{
    if (request->device->kind == DEVICE_CPU) {
        for (int run = 0; run < KERNEL_RUNS; run++) {
            MatmulTimes times;
            g_autoptr(Table) c =
                matmul_on_cpu(&report->product, CPU_OPENBLAS, &times, progress, error);
            if (!c)
                return FALSE;
            seconds[run] = times.kernel;
        }
        return TRUE;
    }
    g_autoptr(DeviceProduct) resident =
        device_product_new(&report->product, request->kernel, request->device, progress, error);
    g_autoptr(Table) c = resident ? device_product_run(resident, NULL, error) : NULL;
    for (int run = 0; c && run < KERNEL_RUNS; run++)
        if (!device_product_multiply(resident, &seconds[run], error))
            return FALSE;
    return c != NULL;
}

static gboolean time_kernel(const Subject *subject, const MatmulKernel *kernel, GError **error)
{
    Bench *bench = subject->bench;
    MatmulRequest request = subject->request;
    request.kernel = kernel;
    request.cpu_kernel = CPU_OPENBLAS;
    g_autoptr(MatmulReport) report = matmul_run(&request, bench->progress, error);
    if (!report)
        return FALSE;
    const char *name = report->sides[SIDE_GPU].kernel;
    if (report->verdict == VERDICT_WRONG) {
        cli_note("%s: %s", name, report->sentence);
        bench->found_wrong = TRUE;
        return TRUE;
    }
    double seconds[KERNEL_RUNS] = {0};
    if (!time_runs(report, &request, seconds, bench->progress, error))
        return FALSE;
    bench_report(bench,
                 &(BenchResult){"matmul",
                                name,
                                "f32",
                                subject->size,
                                request.device,
                                subject->operations,
                                "FLOP",
                                seconds,
                                KERNEL_RUNS,
                                {{"error", report->measures.sides[SIDE_GPU].relative_error}}});
    return TRUE;
}

gboolean bench_matmul(Bench *bench, GError **error)
{
    const char *usual = bench->device->kind == DEVICE_GPU ? "4096" : "256";
    g_auto(Subject) subject = {bench};
    if (!subject_init(&subject, bench->size ? bench->size : usual, error))
        return FALSE;
    if (bench->kernel) {
        const MatmulKernel *kernel = matmul_kernel_find(bench->kernel, error);
        return kernel && time_kernel(&subject, kernel, error);
    }
    /* First, while the process's peak memory is still this run's own. */
    if (!time_whole_run(&subject, error))
        return FALSE;
    if (bench->device->kind == DEVICE_CPU)
        return time_kernel(&subject, NULL, error);
    for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++)
        if (!kernel->for_teaching && matmul_kernel_check(kernel, FLOAT_F32, bench->device, NULL) &&
            !time_kernel(&subject, kernel, error))
            return FALSE;
    return TRUE;
}

static gboolean time_loading(Bench *bench, const Table *table, const char *path, GError **error)
{
    if (!table_save(table, path, NULL, error))
        return FALSE;
    double seconds[WHOLE_RUNS];
    for (int run = 0; run < WHOLE_RUNS; run++) {
        double start = stopwatch_now();
        g_autoptr(Table) loaded = table_read_file(path, NULL, NULL, error);
        if (!loaded)
            return FALSE;
        seconds[run] = stopwatch_now() - start;
        bench->found_wrong |= table_bytes(loaded) != table_bytes(table) ||
                              memcmp(loaded->values, table->values, table_bytes(table)) != 0;
    }
    g_autofree char *size = g_strdup_printf("%zux%zu", table->rows, table->columns);
    bench_report(bench, &(BenchResult){"files", "read-csv", "f64", size, device_cpu(),
                                       (double)table_count(table), "numbers", seconds, WHOLE_RUNS});
    return TRUE;
}

/* Doubles in full, about 17 digits each, are the slowest kind of CSV to read. */
gboolean bench_matrix_files(Bench *bench, GError **error)
{
    guint64 sides[2];
    if (!read_size(bench->size ? bench->size : "2000", sides, 2, error))
        return FALSE;
    g_autoptr(Table) table = fill_new(FILL_RANDOM, sides[0], sides[1], FLOAT_F64, 1, error);
    g_autofree char *folder = table ? g_dir_make_tmp("lockstep-XXXXXX", error) : NULL;
    if (!folder)
        return FALSE;
    g_autofree char *path = g_build_filename(folder, "matrix.csv", NULL);
    gboolean timed = time_loading(bench, table, path, error);
    g_unlink(path);
    g_rmdir(folder);
    return timed;
}
