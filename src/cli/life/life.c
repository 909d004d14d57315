#include "cli/life/life.h"

#include "base/errors.h"
#include "base/number.h"
#include "life/files/files.h"
#include "life/rule.h"
#include "life/session.h"

#include <glib/gi18n.h>
#include <math.h>

#define RANDOM_BOARD_SIDE 1024
/* Without -o, a pattern up to this size is printed. */
#define PRINTED_SIDE 64

typedef struct {
    char *generations, *output, *edges, *size, *rule, *random, *seed, *kernel;
    gboolean check;
} Options;

static void options_clear(Options *options)
{
    char *texts[] = {options->generations, options->output, options->edges, options->size,
                     options->rule,        options->random, options->seed,  options->kernel};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static gboolean refuse(GError **error, const char *format, const char *value)
{
    g_autofree char *quoted = span_quote(span_of(value));
    return fail(error, LOCKSTEP_ERROR_INPUT, format, quoted);
}

gboolean life_parse_size_option(const char *text, LifeGrid *grid, GError **error)
{
    guint64 sides[2];
    int count = number_parse_size(text, sides, 2);
    if (count == 0)
        return refuse(error, _("%s is not a board size. Write width and height, as in 640x480."),
                      text);
    return life_grid_set_size(grid, sides[0], sides[count - 1], error);
}

static gboolean parse_generations(const char *text, guint64 *generations, GError **error)
{
    if (!text)
        return fail(error, LOCKSTEP_ERROR_INPUT, _("Say how many generations to run, with -n."));
    return g_ascii_string_to_unsigned(text, 10, 0, LIFE_MAX_GENERATION, generations, NULL) ||
           refuse(error, _("%s is not a number of generations, from 0 to 10^18."), text);
}

static gboolean parse_soup(const Options *options, LifeStart *start, GError **error)
{
    start->seed = 1;
    if (options->seed &&
        !g_ascii_string_to_unsigned(options->seed, 10, 0, G_MAXUINT64, &start->seed, NULL))
        return refuse(error, _("%s is not a seed. Give a whole number from 0 up."), options->seed);
    if (options->random && !(number_parse(span_of(options->random), TRUE, &start->density) &&
                             start->density >= 0 && start->density <= 1))
        return refuse(error, _("%s is not a density. Give a share from 0 to 1, such as 0.3."),
                      options->random);
    return TRUE;
}

/* `grid` comes with the file's rule and edges, and no size. */
static gboolean override_grid(const Options *options, LifeGrid *grid, GError **error)
{
    if ((options->rule && !life_rule_parse(span_of(options->rule), grid, error)) ||
        (options->size && !life_parse_size_option(options->size, grid, error)))
        return FALSE;
    if (!options->edges)
        return TRUE;
    grid->wraps = span_equals(span_of(options->edges), "wrap");
    return grid->wraps || span_equals(span_of(options->edges), "dead") ||
           refuse(error, _("%s is not a kind of edge. Use wrap or dead."), options->edges);
}

static gboolean plan_start(const Options *options, const LifePattern *pattern, LifeStart *start,
                           GError **error)
{
    LifeGrid grid = {.wraps = pattern ? pattern->grid.wraps : TRUE,
                     .rule = pattern ? pattern->grid.rule : LIFE_CONWAY};
    if (!override_grid(options, &grid, error))
        return FALSE;
    if (!pattern) {
        if (grid.width == 0)
            grid.width = grid.height = RANDOM_BOARD_SIDE;
        start->grid = grid;
    } else if (!life_pattern_place(pattern, grid.width, grid.height, start, error)) {
        return FALSE;
    }
    start->grid.wraps = grid.wraps;
    start->grid.rule = grid.rule;
    return parse_soup(options, start, error);
}

static gboolean plan_setup(const Options *options, const Invocation *invocation, LifeSetup *setup,
                           GError **error)
{
    const char *name = options->kernel ? options->kernel : "tuned";
    gboolean is_auto = span_equals(span_of(invocation->device), "auto");
    gboolean cpu_has_it = life_kernel_find(name, TRUE, NULL) != NULL;
    gboolean gpu_has_it = life_kernel_find(name, FALSE, NULL) != NULL;
    gboolean falls_to_cpu =
        is_auto && !options->check && cpu_has_it && (!gpu_has_it || device_no_gpu_reason());
    const Device *device = falls_to_cpu ? device_cpu() : cli_find_device(invocation, error);
    if (!device)
        return FALSE;
    gboolean on_cpu = device->kind == DEVICE_CPU;
    if (on_cpu && options->check)
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("--check compares the CPU with a GPU or the emulator, so the device cannot "
                      "be the CPU."));

    *setup = (LifeSetup){options->check ? LIFE_MODE_LOCKSTEP
                         : on_cpu       ? LIFE_MODE_CPU
                                        : LIFE_MODE_GPU,
                         on_cpu ? NULL : device,
                         {life_kernel_default(TRUE), life_kernel_default(FALSE)}};
    const LifeKernel *kernel = life_kernel_find(name, on_cpu, error);
    setup->kernels[on_cpu ? LIFE_CPU : LIFE_GPU] = kernel;
    if (kernel && kernel->is_faulty && !options->check)
        cli_note(_("The kernel %s is wrong on purpose. Add --check to see where."), kernel->name);
    return kernel != NULL;
}

static double updates_per_second(LifeGrid grid, const LifeSideReport *side)
{
    double updates = (double)grid.width * grid.height * (double)side->generations_run;
    return updates > 0 ? updates / side->step_seconds : 0;
}

static void add_side(JsonBuilder *json, LifeGrid grid, const LifeSideReport *side)
{
    g_autofree char *hash = g_strdup_printf("%016llX", side->census.hash);
    json_device(json, side->device);
    json_text(json, "kernel", side->kernel->name);
    json_count(json, "population", side->census.population);
    json_text(json, "hash", hash);
    json_number(json, "seconds", side->step_seconds);
    json_number(json, "per_second", updates_per_second(grid, side));
}

static void print_as_json(const LifeReport *report)
{
    const LifeSideReport *gpu = &report->sides[LIFE_GPU], *cpu = &report->sides[LIFE_CPU];
    g_autoptr(JsonBuilder) json = json_begin();
    g_autofree char *rule = life_rule_text(report->grid.rule);
    Verdict verdict;
    gboolean compared = life_report_verdict(report, &verdict);
    if (compared) {
        g_autofree char *sentence = life_report_sentence(report);
        json_text(json, "verdict", verdict_name(verdict));
        json_text(json, "sentence", sentence);
    }
    json_count(json, "width", report->grid.width);
    json_count(json, "height", report->grid.height);
    json_text(json, "rule", rule);
    json_text(json, "edges", report->grid.wraps ? "wrap" : "dead");
    json_count(json, "generation", report->sides[report->lead].generation);
    add_side(json, report->grid, gpu->device ? gpu : cpu);
    if (report->reached_edge)
        json_count(json, "reached_edge_at", report->edge_generation);
    if (compared) {
        json_object(json, "cpu");
        add_side(json, report->grid, cpu);
        json_builder_end_object(json);
    }
    if (report->difference.cells > 0) {
        json_object(json, "difference");
        json_count(json, "cells", report->difference.cells);
        json_count(json, "x", report->difference.x);
        json_count(json, "y", report->difference.y);
        json_count(json, "last_agreed", report->difference.last_agreed);
        json_builder_end_object(json);
    }
    json_print(json);
}

static void print_as_text(const LifeReport *report)
{
    const LifeSideReport *lead = &report->sides[report->lead];
    LifeGrid grid = report->grid;
    g_autofree char *rule = life_rule_text(grid.rule), *generation = text_count(lead->generation);
    g_autofree char *population = text_count(lead->census.population);
    cli_print(grid.wraps ? _("%1$d×%2$d, wrapping edges, %3$s: generation %4$s, population %5$s\n")
                         : _("%1$d×%2$d, dead edges, %3$s: generation %4$s, population %5$s\n"),
              grid.width, grid.height, rule, generation, population);
    for (const LifeSideReport *side = report->sides; side < report->sides + LIFE_SIDES; side++) {
        if (!side->device || side->generations_run == 0)
            continue;
        g_autofree char *duration = text_duration(side->step_seconds);
        /* Translators: the device, the kernel, a time and a rate. */
        cli_print(_("%1$s, %2$s: %3$s, %4$s cell updates a second\n"), side->device->name,
                  side->kernel->name, duration, NUMBER_DIGITS(3, updates_per_second(grid, side)));
    }
    g_autofree char *sentence = life_report_sentence(report);
    g_autofree char *evidence = life_report_evidence(report);
    if (evidence)
        cli_print("%s\n%s\n", sentence, evidence);
}

static gboolean print_small_pattern(LifeSession *session, const LifeReport *report, GError **error)
{
    LifeRect live = life_census_bounds(report->sides[report->lead].census);
    if (live.width == 0 || MAX(live.width, live.height) > PRINTED_SIDE)
        return TRUE;
    g_autoptr(LifeBoard) board = life_session_extract(session, live, error);
    if (!board)
        return FALSE;
    cli_print(_("From (%1$d, %2$d):\n"), live.x, live.y);
    for (int y = 0; y < live.height; y++) {
        char row[PRINTED_SIDE + 1] = {0};
        for (int x = 0; x < live.width; x++)
            row[x] = life_board_get(board, x, y) ? 'O' : '.';
        cli_print("%s\n", row);
    }
    return TRUE;
}

static LifeSession *open_session(const Options *options, const Invocation *invocation,
                                 GError **error)
{
    const char *path = invocation->operands[0];
    if (!path == !options->random) {
        fail(error, LOCKSTEP_ERROR_INPUT, _("Give either a board file or --random DENSITY."));
        return NULL;
    }
    progress_phase(invocation->progress, _("Reading"), 0, 0.05);
    g_autoptr(LifePattern) pattern = NULL;
    LifeStart start = {0};
    LifeSetup setup;
    if ((path && !(pattern = life_pattern_read(path, invocation->progress, error))) ||
        !plan_start(options, pattern, &start, error) ||
        !plan_setup(options, invocation, &setup, error))
        return NULL;
    if (pattern && pattern->warning)
        cli_note("%s", pattern->warning);
    g_autoptr(LifeSession) session = life_session_new(setup, FALSE);
    return life_session_start(session, &start, NULL, error) ? g_steal_pointer(&session) : NULL;
}

static gboolean run(const Options *options, const Invocation *invocation, LifeReport *report,
                    GError **error)
{
    guint64 generations = 0;
    LifeFileKind kind = LIFE_FILE_RLE;
    if (!parse_generations(options->generations, &generations, error) ||
        (options->output && !life_file_kind(options->output, &kind, error)))
        return FALSE;
    if (g_strcmp0(options->output, "-") == 0)
        cli_yield_stdout();
    g_autoptr(LifeSession) session = open_session(options, invocation, error);
    if (!session)
        return FALSE;
    progress_phase(invocation->progress, _("Running"), 0.05, 0.95);
    if (!life_session_advance(session, generations, INFINITY, invocation->progress, error))
        return FALSE;
    *report = life_session_report(session);
    if (options->output)
        progress_phase(invocation->progress, _("Saving"), 0.95, 1);
    if (options->output &&
        !life_session_save(session, options->output, invocation->progress, error))
        return FALSE;

    g_autofree char *edge_warning = life_report_edge_warning(report);
    const char *notes[] = {edge_warning, life_file_loss(kind, report->grid)};
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++)
        if (notes[i])
            cli_note("%s", notes[i]);
    (invocation->json ? print_as_json : print_as_text)(report);
    return invocation->json || options->output || print_small_pattern(session, report, error);
}

Status life_command(const Command *command, char **arguments)
{
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"generations", 'n', 0, G_OPTION_ARG_STRING, &options.generations,
         N_("How many generations to run"), N_("COUNT")},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
         N_("Save the board as .rle, .cells, .txt or .png"), N_("FILE")},
        {"edges", 0, 0, G_OPTION_ARG_STRING, &options.edges,
         N_("Whether the edges wrap round or are dead"), "wrap|dead"},
        {"size", 0, 0, G_OPTION_ARG_STRING, &options.size, N_("The board’s width and height"),
         N_("WxH")},
        {"rule", 0, 0, G_OPTION_ARG_STRING, &options.rule, N_("Any B/S rule without B0"), "B3/S23"},
        {"random", 0, 0, G_OPTION_ARG_STRING, &options.random,
         N_("Start from random cells, this share of them alive"), N_("DENSITY")},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &options.seed, N_("Which random cells; 1 unless given"),
         "N"},
        {"kernel", 0, 0, G_OPTION_ARG_STRING, &options.kernel,
         N_("naive, shared, packed or tuned (the default)"), N_("NAME")},
        {"check", 0, 0, G_OPTION_ARG_NONE, &options.check,
         N_("Run the CPU beside the GPU, and compare them")},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    LifeReport report;
    if (!invocation_parse(&invocation, command, arguments, entries, 0, 1, &error) ||
        !run(&options, &invocation, &report, &error))
        return cli_fail(error);
    Verdict verdict;
    return life_report_verdict(&report, &verdict) ? cli_status_for(verdict) : STATUS_DONE;
}
