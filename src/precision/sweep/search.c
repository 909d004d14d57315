/* Cuts a range into pieces, and has the CPU's threads or the card find the worst error in each.
 * The emulator only computes the values, and leaves judging them to the CPU's threads. */
#include "precision/sweep/search.h"

#include "base/parallel.h"
#include "base/stopwatch.h"
#include "precision/expression/compiled.h"
#include "precision/expression/cuda-source.h"
#include "precision/expression/operation.h"
#include "precision/interpreter.h"

#define PIECE_LENGTH 65536
#define GPU_PIECES_AT_ONCE 2048
#define CPU_PIECES_PER_THREAD 4
/* A sampled search takes about this many steps in each bin. */
#define SAMPLED_STEPS 20000
#define LEAST_SAMPLES 64
/* Up to here a search is exhaustive without being asked: steps on the CPU, time on a card. */
#define CPU_EXHAUSTIVE_STEPS 4e7
#define GPU_EXHAUSTIVE_SECONDS 10

typedef struct {
    SweepSearch *search;
    Formula *reference;
    FormulaStep *steps;
    Ball *truths;
    GArray *pieces, *bins; /* which bin each piece is in */
    ScanResult *results;
    guint first; /* of the pieces now being scanned */

    Queue *queue;
    CompiledModule module;
    float *emulated; /* the values of the pieces now being scanned, `room` apart */
    guint room;
    KernelCode kernel;
    gpointer inputs_there, truths_there, pieces_there, results_there;
} Scanner;

static void scanner_clear(Scanner *scanner)
{
    formula_free(scanner->reference);
    g_free(scanner->steps);
    g_free(scanner->truths);
    g_array_unref(scanner->pieces);
    g_array_unref(scanner->bins);
    g_free(scanner->results);
    g_free(scanner->emulated);
    compiled_module_clear(&scanner->module);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scanner, scanner_clear)

static Ball *new_truths(const Expression *expression, const Formula *reference)
{
    Ball *truths = g_new0(Ball, reference->count);
    mpq_t held;
    mpq_init(held);
    for (guint i = 0; i < reference->count; i++) {
        const ExpressionNode *node = &expression->nodes[i];
        double value = reference->inputs[i].high;
        mpq_set_d(held, isfinite(value) ? value : 0);
        gboolean is_exact = node->kind == INPUT_SPECIAL ||
                            (node->kind == INPUT_RATIONAL && mpq_equal(held, node->rational));
        truths[i] = ball_of(node->kind == INPUT_SPECIAL && value != 0 ? NAN : value,
                            is_exact ? 0 : fabs(value) * 0x1p-52 + 0x1p-1060);
    }
    mpq_clear(held);
    return truths;
}

static void cut_into_pieces(Scanner *scanner, gboolean exhaustive)
{
    SweepSearch *search = scanner->search;
    guint64 samples = MAX(SAMPLED_STEPS / search->formula->count, LEAST_SAMPLES);
    g_array_set_size(scanner->pieces, 0);
    g_array_set_size(scanner->bins, 0);
    search->tried = 0;
    for (int bin = 0; bin < SWEEP_BINS; bin++) {
        guint64 size = sweep_range_count(search->range, bin, bin + 1);
        /* An odd stride meets every pattern of the last bits. */
        guint stride = exhaustive ? 1 : size / samples | 1;
        guint64 count = divide_up(size, stride);
        for (guint64 done = 0; done < count; done += PIECE_LENGTH) {
            ScanPiece piece = {.first = (int)(search->range->edges[bin] + (gint64)(done * stride)),
                               .count = MIN(PIECE_LENGTH, count - done),
                               .stride = stride};
            g_array_append_val(scanner->pieces, piece);
            g_array_append_val(scanner->bins, bin);
        }
        search->tried += count;
    }
    scanner->results = g_renew(ScanResult, scanner->results, scanner->pieces->len);
}

static double apply_reference(int op, double a, double b, double c)
{
    return apply_double(op, a, b, c);
}

static void scan_on_cpu(gsize index, gpointer data)
{
    const Scanner *scanner = data;
    const Formula *formula = scanner->search->formula;
    ScanPiece piece = g_array_index(scanner->pieces, ScanPiece, scanner->first + index);
    int count = (int)formula->count;
    g_autofree Slot *slots = g_memdup2(formula->inputs, count * sizeof(Slot));
    g_autofree Ball *balls = g_memdup2(scanner->truths, count * sizeof(Ball));
    ScanResult found = scan_start();
    for (guint i = 0; i < piece.count; i++) {
        int ordinal = (int)(piece.first + i * piece.stride);
        guint32 bits = bits_of_ordinal(ordinal);
        float x;
        memcpy(&x, &bits, sizeof x);
        if (scanner->emulated)
            slots[count - 1].high = scanner->emulated[index * scanner->room + i];
        else
            steps_run(scanner->steps, count, slots, slot_of(x));
        for (int k = 0; k < count; k++) {
            const FormulaStep *step = &scanner->reference->steps[k];
            const short *from = step->operands;
            if (step->op == OP_ARGUMENT)
                balls[k] = ball_of(x, 0);
            else if (step->op != OP_INPUT)
                balls[k] = ball_step(apply_reference, step->op, operation_of(step->op)->arity,
                                     balls[from[0]], balls[from[1]], balls[from[2]]);
        }
        scan_note(&found, ordinal, slots[count - 1].high, balls[count - 1]);
    }
    scanner->results[scanner->first + index] = found;
}

static gboolean scan_on_gpu(Scanner *scanner, guint count, double *seconds, GError **error)
{
    Queue *queue = scanner->queue;
    void *parameters[] = {&scanner->inputs_there, &scanner->truths_there, &scanner->pieces_there,
                          &scanner->results_there};
    return queue_upload(queue, scanner->pieces_there,
                        &g_array_index(scanner->pieces, ScanPiece, scanner->first),
                        count * sizeof(ScanPiece), error) &&
           queue_begin(queue, error) &&
           queue_launch(queue, &scanner->kernel,
                        (Launch){.grid = {count, 1, 1}, .block = {SCAN_THREADS, 1, 1}}, parameters,
                        error) &&
           queue_end(queue, seconds, error) &&
           queue_download(queue, scanner->results + scanner->first, scanner->results_there,
                          count * sizeof(ScanResult), error);
}

static gboolean emulate_pieces(Scanner *scanner, guint count, GError **error)
{
    const Formula *formula = scanner->search->formula;
    const ScanPiece *pieces = &g_array_index(scanner->pieces, ScanPiece, scanner->first);
    guint longest = 0;
    for (guint i = 0; i < count; i++)
        longest = MAX(longest, pieces[i].count);
    Launch launch = launch_covering(longest, count, (Dim3){SCAN_THREADS, 1, 1});
    scanner->room = launch.grid.x * SCAN_THREADS;
    scanner->emulated = g_renew(float, scanner->emulated, (gsize)count * scanner->room);
    EmulatedArgument arguments[] = {
        {.data = formula->inputs, .bytes = formula->count * sizeof(Slot), .is_array = TRUE},
        {.data = pieces, .bytes = count * sizeof *pieces, .is_array = TRUE},
        {.data = scanner->emulated,
         .bytes = sizeof(float) * count * scanner->room,
         .is_array = TRUE},
    };
    return emulated_module_run(scanner->module.emulated, scanner->queue, "values", launch,
                               arguments, &(gboolean){FALSE}, error);
}

/* `at_once` pieces go between two looks at Cancel. Adds a card's own time to `*busy`. */
static gboolean scan(Scanner *scanner, gboolean exhaustive, guint at_once, double *busy,
                     Progress *progress, GError **error)
{
    SweepSearch *search = scanner->search;
    double start = stopwatch_now();
    cut_into_pieces(scanner, exhaustive);
    guint total = scanner->pieces->len;
    for (scanner->first = 0; scanner->first < total; scanner->first += at_once) {
        guint count = MIN(at_once, total - scanner->first);
        if (!progress_step(progress, (double)scanner->first / total, error))
            return FALSE;
        if (scanner->module.emulated && !emulate_pieces(scanner, count, error))
            return FALSE;
        if (!scanner->module.on_card)
            parallel_for(count, scan_on_cpu, scanner);
        else if (!scan_on_gpu(scanner, count, busy, error))
            return FALSE;
    }
    for (int bin = 0; bin < SWEEP_BINS; bin++)
        search->bins[bin] = scan_start();
    for (guint i = 0; i < total; i++)
        scan_merge(&search->bins[g_array_index(scanner->bins, int, i)], &scanner->results[i]);
    search->seconds = stopwatch_now() - start;
    return TRUE;
}

/* A sampled search comes first, and its time says whether to try everything. */
static gboolean search_on_gpu(Scanner *scanner, Progress *progress, GError **error)
{
    SweepSearch *search = scanner->search;
    Queue *queue = scanner->queue;
    gsize steps = search->formula->count;
    g_autofree char *source = cuda_source_for_scan(search->formula, scanner->reference);
    if (!compiled_module_load(&scanner->module, queue, source, search->build, error))
        return FALSE;
    if (!scanner->module.on_card)
        return TRUE;
    double busy = 0;
    if (!runtime_module_find(scanner->module.on_card, "scan", &scanner->kernel, error) ||
        !(scanner->inputs_there = queue_alloc(queue, steps * sizeof(Slot), error)) ||
        !(scanner->truths_there = queue_alloc(queue, steps * sizeof(Ball), error)) ||
        !(scanner->pieces_there =
              queue_alloc(queue, GPU_PIECES_AT_ONCE * sizeof(ScanPiece), error)) ||
        !(scanner->results_there =
              queue_alloc(queue, GPU_PIECES_AT_ONCE * sizeof(ScanResult), error)) ||
        !queue_upload(queue, scanner->inputs_there, search->formula->inputs, steps * sizeof(Slot),
                      error) ||
        !queue_upload(queue, scanner->truths_there, scanner->truths, steps * sizeof(Ball), error) ||
        !scan(scanner, FALSE, GPU_PIECES_AT_ONCE, &(double){0}, progress, error) ||
        !scan(scanner, FALSE, GPU_PIECES_AT_ONCE, &busy, progress, error))
        return FALSE;
    double each = busy / (double)search->tried;
    if (!search->must_be_exhaustive &&
        each * (double)sweep_range_count(search->range, 0, SWEEP_BINS) > GPU_EXHAUSTIVE_SECONDS)
        return TRUE;
    double in_a_tenth_of_a_second = 0.1 / (each * PIECE_LENGTH);
    return scan(scanner, TRUE, (guint)CLAMP(in_a_tenth_of_a_second, 1, GPU_PIECES_AT_ONCE), &busy,
                progress, error);
}

gboolean search_run(SweepSearch *search, Queue *queue, Progress *progress, GError **error)
{
    g_auto(Scanner) scanner = {.search = search,
                               .reference = formula_new(search->expression, ROW_F64),
                               .steps = formula_model(search->formula, search->build),
                               .pieces = g_array_new(FALSE, FALSE, sizeof(ScanPiece)),
                               .bins = g_array_new(FALSE, FALSE, sizeof(int)),
                               .queue = queue};
    scanner.truths = new_truths(search->expression, scanner.reference);
    if (search->build == BUILD_CPU_X87 ||
        (search->build >= BUILD_GPU && (!queue || !cuda_source_is_quick(search->formula))))
        return TRUE;
    if (search->build >= BUILD_GPU) {
        if (queue_get_device(queue)->kind == DEVICE_GPU)
            return search_on_gpu(&scanner, progress, error);
        g_autofree char *source = cuda_source_for_values(search->formula);
        if (!compiled_module_load(&scanner.module, queue, source, search->build, error))
            return FALSE;
        if (!scanner.module.emulated)
            return TRUE;
    }
    double steps = (double)sweep_range_count(search->range, 0, SWEEP_BINS) * search->formula->count;
    return scan(&scanner, search->must_be_exhaustive || steps <= CPU_EXHAUSTIVE_STEPS,
                parallel_thread_count() * CPU_PIECES_PER_THREAD, NULL, progress, error);
}
