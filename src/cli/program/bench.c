/* lockstep-cli bench emulator: how long whole programs take, from source to verdict. */
#include "cli/program/commands.h"

#include "base/errors.h"
#include "base/number.h"
#include "base/stopwatch.h"
#include "program/program.h"

#include <glib/gi18n.h>

#define PRODUCT_SOURCE "src/program/bench-product.cu"
#define RUNS 3
#define MOST_SECONDS 3600
#define LARGEST_SIDE 4096

typedef struct {
    const char *name;
    guint side;
    JournalCheck check;
    gboolean is_against_loop, studies_rounding;
} Measure;

static const Measure measures[] = {
    {.name = "small", .side = 32, .check = JOURNAL_CHECK_AUTO},
    {.name = "unchecked", .side = 512, .check = JOURNAL_CHECK_NONE, .is_against_loop = TRUE},
    {.name = "checked", .side = 512, .check = JOURNAL_CHECK_ALL, .is_against_loop = TRUE},
    {.name = "shadows", .side = 512, .check = JOURNAL_CHECK_NONE, .studies_rounding = TRUE},
    {.name = "auto", .side = 1024, .check = JOURNAL_CHECK_AUTO},
};

/* The plain triple loop on one core, at its best of a few runs. */
static double time_triple_loop(gsize side)
{
    g_autofree float *a = g_new(float, 3 * side * side);
    float *b = a + side * side;
    volatile float *c = b + side * side;
    for (gsize i = 0; i < 2 * side * side; i++)
        a[i] = (float)(i % 7);
    double best = G_MAXDOUBLE;
    for (int run = 0; run < RUNS; run++) {
        double started = stopwatch_now();
        for (gsize row = 0; row < side; row++) {
            for (gsize column = 0; column < side; column++) {
                float sum = 0;
                for (gsize k = 0; k < side; k++)
                    sum += a[row * side + k] * b[k * side + column];
                c[row * side + column] = sum;
            }
        }
        best = MIN(best, stopwatch_now() - started);
    }
    return best;
}

static ProgramResult *run_product(const Measure *measure, Progress *progress, GError **error)
{
    g_autofree char *side = g_strdup_printf("N=%u", measure->side);
    g_auto(ProgramInputs) inputs = {
        .source = {.definitions = g_strdupv((char *[]){side, NULL}),
                   .folder = g_strdup(g_get_tmp_dir())},
        .check = measure->check,
        .seconds = MOST_SECONDS,
        .studies_rounding = measure->studies_rounding,
        .is_compiled_afresh = TRUE,
    };
    source_add_file(&inputs.source, "product.cu", text_from_resource(PRODUCT_SOURCE));
    return program_run(&inputs, device_emulator(), NULL, progress, error);
}

static gboolean take_measure(Bench *bench, const Measure *measure, GError **error)
{
    double seconds[RUNS], compile_seconds = G_MAXDOUBLE, best = G_MAXDOUBLE, share_checked = 0;
    for (int run = 0; run < RUNS; run++) {
        double started = stopwatch_now();
        g_autoptr(ProgramResult) result = run_product(measure, bench->progress, error);
        if (!result)
            return FALSE;
        seconds[run] = stopwatch_now() - started;
        if (!result->has_verdict || result->verdict != VERDICT_CLEAN) {
            cli_note("%s: %s", measure->name, result->sentence);
            bench->found_wrong = TRUE;
            return TRUE;
        }
        best = MIN(best, seconds[run]);
        compile_seconds = MIN(compile_seconds, result->compile_seconds);
        for (guint i = 0; i < result->events->len; i++) {
            const ProgramEvent *event = result->events->pdata[i];
            if (event->kind == PROGRAM_LAUNCH)
                share_checked = (double)event->blocks_checked / (double)event->blocks;
        }
    }
    double side = measure->side;
    g_autofree char *size =
        g_strdup_printf("%ux%ux%u", measure->side, measure->side, measure->side);
    BenchResult result = {
        .job = "emulator",
        .kernel = measure->name,
        .type = "f32",
        .size = size,
        .device = device_emulator(),
        .work = 2 * side * side * side,
        .unit = "FLOP",
        .seconds = seconds,
        .runs = RUNS,
        .figures = {{.name = "compile_seconds", .value = compile_seconds},
                    {.name = "share_checked", .value = share_checked}},
    };
    if (measure->is_against_loop)
        result.figures[2] = (BenchFigure){.name = "times_triple_loop",
                                          .value = best / time_triple_loop(measure->side)};
    bench_report(bench, &result);
    return TRUE;
}

gboolean program_bench_emulator(Bench *bench, GError **error)
{
    guint64 sides[3] = {0};
    int count = bench->size ? number_parse_size(bench->size, sides, G_N_ELEMENTS(sides)) : 0;
    if (bench->size && (count == 0 || sides[0] > LARGEST_SIDE || sides[count - 1] != sides[0] ||
                        sides[count / 2] != sides[0]))
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("The emulator’s benchmark takes one size, of at most %d."), LARGEST_SIDE);
    gboolean is_known = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(measures); i++) {
        Measure measure = measures[i];
        if (bench->kernel && !g_str_equal(bench->kernel, measure.name))
            continue;
        is_known = TRUE;
        measure.side = bench->size ? sides[0] : measure.side;
        if (!cli_provide_compiler(bench->progress, error) || !take_measure(bench, &measure, error))
            return FALSE;
    }
    return is_known ||
           fail(error, LOCKSTEP_ERROR_INPUT,
                _("The emulator’s benchmark has small, unchecked, checked, shadows and auto."));
}
