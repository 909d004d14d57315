/* JSON gets every count. People get only the few lines that waste most, if any waste much. */
#include "program/traffic/wording.h"

#include <glib/gi18n.h>

#define MOST_TOLD_LINES 3
/* A line is told of if it takes this many times the sectors or passes that it needs, and if what it
 * wastes is at least this much, and a quarter of all that its kernel takes. */
#define LEAST_FACTOR 3
#define LEAST_WASTE 500
#define LEAST_SHARE 4

typedef struct {
    const TrafficKernel *kernel;
    const TrafficLine *line;
    guint64 waste;
} Waster;

static void add_counts(ReportPart *part, const PtxCounts *counts)
{
    static const char *const keys[PTX_COUNT_KINDS] = {
        [PTX_GLOBAL_REQUESTS] = "global_requests",
        [PTX_SECTORS] = "sectors",
        [PTX_LEAST_SECTORS] = "least_sectors",
        [PTX_SHARED_REQUESTS] = "shared_requests",
        [PTX_SHARED_PASSES] = "shared_passes",
        [PTX_BANK_CONFLICTS] = "bank_conflicts",
        [PTX_UNSETTLED_REQUESTS] = "unsettled_requests",
        [PTX_BRANCHES_MET] = "branches",
        [PTX_DIVERGENT_BRANCHES] = "divergent_branches",
        [PTX_UNCOUNTED_ACCESSES] = "uncounted_accesses",
    };
    for (guint kind = 0; kind < PTX_COUNT_KINDS; kind++)
        report_data(part, keys[kind], value_count(counts->of[kind]));
}

static void add_launch(ReportPart *part, const TrafficLaunch *launch)
{
    report_data(part, "launch", value_count(launch->number));
    report_data(part, "blocks", value_count(dim3_volume(launch->grid)));
    report_data(part, "blocks_counted", value_count(traffic_count_blocks(launch)));
    ReportPart *numbers = launch->blocks ? report_list(part, "block_numbers", NULL) : NULL;
    for (guint i = 0; numbers && i < launch->blocks->len; i++)
        report_data(numbers, "block", value_count(g_array_index(launch->blocks, guint64, i)));
    add_counts(part, &launch->counts);
}

static void add_kernel(ReportPart *part, const TrafficKernel *kernel)
{
    report_data(part, "kernel", value_text(kernel->name));
    ReportPart *launches = report_list(part, "launches", NULL);
    for (guint i = 0; i < kernel->launches->len; i++)
        add_launch(report_section(launches, "launch", NULL), kernel->launches->pdata[i]);
    ReportPart *lines = report_list(part, "lines", NULL);
    for (guint i = 0; i < kernel->lines->len; i++) {
        const TrafficLine *line = kernel->lines->pdata[i];
        ReportPart *item = report_section(lines, "line", NULL);
        report_data(item, "file", value_text(line->where.file));
        report_data(item, "line",
                    line->where.file ? value_count(line->where.line) : value_text(NULL));
        add_counts(item, &line->counts);
    }
}

/* Conflicts that ptxas may remove are not held against a line. */
static guint64 count_waste(const guint64 *of)
{
    guint64 least_passes = of[PTX_SHARED_PASSES] - of[PTX_BANK_CONFLICTS];
    gboolean wastes_sectors = of[PTX_SECTORS] >= LEAST_FACTOR * of[PTX_LEAST_SECTORS];
    gboolean wastes_passes =
        of[PTX_SHARED_PASSES] >= LEAST_FACTOR * least_passes && of[PTX_UNSETTLED_REQUESTS] == 0;
    return (wastes_sectors ? of[PTX_SECTORS] - of[PTX_LEAST_SECTORS] : 0) +
           (wastes_passes ? of[PTX_BANK_CONFLICTS] : 0);
}

static int compare_wasters(gconstpointer a, gconstpointer b)
{
    guint64 one = ((const Waster *)a)->waste, other = ((const Waster *)b)->waste;
    return (one < other) - (one > other);
}

static GArray *find_wasters(const Traffic *traffic)
{
    GArray *wasters = g_array_new(FALSE, FALSE, sizeof(Waster));
    for (guint i = 0; i < traffic->kernels->len; i++) {
        const TrafficKernel *kernel = traffic->kernels->pdata[i];
        guint64 all = kernel->counts.of[PTX_SECTORS] + kernel->counts.of[PTX_SHARED_PASSES];
        for (guint j = 0; j < kernel->lines->len; j++) {
            const TrafficLine *line = kernel->lines->pdata[j];
            Waster waster = {.kernel = kernel, .line = line, .waste = count_waste(line->counts.of)};
            if (line->where.file && waster.waste >= MAX(LEAST_WASTE, all / LEAST_SHARE))
                g_array_append_val(wasters, waster);
        }
    }
    g_array_sort(wasters, compare_wasters);
    return wasters;
}

static void add_wasters(ReportPart *body, const Traffic *traffic)
{
    g_autoptr(GArray) wasters = find_wasters(traffic);
    ReportPart *list = report_list(body, NULL, _("Costly uses of memory"));
    for (guint i = 0; i < MIN(wasters->len, MOST_TOLD_LINES); i++) {
        const Waster *waster = &g_array_index(wasters, Waster, i);
        g_autofree char *counts = traffic_word_counts(&waster->line->counts);
        g_autofree char *coverage = traffic_word_coverage(waster->kernel);
        /* Translators: "Line 12", a kernel, and two sentences. */
        g_autofree char *words = g_strdup_printf(_("%s, in %s: %s %s"), waster->line->where.place,
                                                 waster->kernel->name, counts, coverage);
        report_paragraph(list, NULL, words);
    }
}

void traffic_report(ReportPart *body, const Traffic *traffic)
{
    ReportPart *kernels = report_only_in(report_list(body, "traffic", NULL), REPORT_JSON);
    for (guint i = 0; traffic && i < traffic->kernels->len; i++)
        add_kernel(report_section(kernels, "kernel", NULL), traffic->kernels->pdata[i]);
    if (traffic && !traffic->has_fault)
        add_wasters(body, traffic);
}
