#include "cli/bench.h"

#include "base/errors.h"
#include "base/number.h"
#include "cli/commands.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>

static int compare_seconds(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double bench_report(Bench *bench, const BenchResult *result)
{
    guint runs = result->runs;
    qsort(result->seconds, runs, sizeof(double), compare_seconds);
    double median = (result->seconds[runs / 2] + result->seconds[(runs - 1) / 2]) / 2;
    double spread = (result->seconds[runs - 1] - result->seconds[0]) / median;
    const BenchFigure *figure = result->figures, *end = figure + G_N_ELEMENTS(result->figures);

    if (bench->json) {
        json_object(bench->json, NULL);
        json_text(bench->json, "job", result->job);
        json_text(bench->json, "kernel", result->kernel);
        json_text(bench->json, "type", result->type);
        json_text(bench->json, "size", result->size);
        json_device(bench->json, result->device);
        json_number(bench->json, "per_second", result->work / median);
        json_text(bench->json, "unit", result->unit);
        json_number(bench->json, "seconds", median);
        json_number(bench->json, "spread", spread);
        json_count(bench->json, "runs", runs);
        for (; figure < end && figure->name; figure++)
            json_number(bench->json, figure->name, figure->value);
        json_builder_end_object(bench->json);
    } else {
        g_autofree char *duration = text_duration(median);
        cli_print("%-7s %-17s %-7s %-16s %-9s %10s %s/s  %s ±%.1f%%", result->job, result->kernel,
                  result->type, result->size, result->device->id,
                  NUMBER_DIGITS(4, result->work / median), result->unit, duration, spread * 50);
        for (; figure < end && figure->name; figure++)
            cli_print("  %s %s", figure->name, NUMBER_DIGITS(3, figure->value));
        cli_print("\n");
        fflush(stdout);
    }
    return result->work / median;
}

static gboolean run_jobs(Bench *bench, const char *name, GError **error)
{
    static const BenchJob *const tables[] = {matrix_bench_jobs, life_bench_jobs,
                                             precision_bench_jobs};
    gboolean found = FALSE;
    for (gsize lab = 0; lab < G_N_ELEMENTS(tables); lab++) {
        for (const BenchJob *job = tables[lab]; job->name; job++) {
            if (name && !g_str_equal(name, job->name))
                continue;
            found = TRUE;
            if (!job->run(bench, error))
                return FALSE;
        }
    }
    return found || fail(error, LOCKSTEP_ERROR_INPUT,
                         _("There is no such benchmark. Use life, matmul, sum or files."));
}

Status bench_command(const Command *command, char **arguments)
{
    g_autofree char *size = NULL, *kernel = NULL;
    const GOptionEntry entries[] = {
        {"size", 0, 0, G_OPTION_ARG_STRING, &size, N_("Measure only this size, such as 4096x4096"),
         N_("SIZE")},
        {"kernel", 0, 0, G_OPTION_ARG_STRING, &kernel,
         N_("Measure only this kernel; matmul takes a list, such as tuned,split"), N_("NAME")},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    if (!invocation_parse(&invocation, command, arguments, entries, 0, 1, &error))
        return cli_fail(error);
    const Device *device = cli_find_device(&invocation, &error);
    if (!device)
        return cli_fail(error);

    g_autoptr(JsonBuilder) json = invocation.json ? json_begin() : NULL;
    Bench bench = {device, size, kernel, invocation.progress, json, FALSE};
    if (json)
        json_array(json, "results");
    if (!run_jobs(&bench, invocation.operands[0], &error))
        return cli_fail(error);
    if (json)
        json_print(json_builder_end_array(json));
    return bench.found_wrong ? STATUS_WRONG : STATUS_DONE;
}
