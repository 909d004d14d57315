/* Findings about the launch: why it was refused or stopped, and which entries it never wrote. */
#include "matrix/diagnosis/findings.h"

#include "base/text.h"
#include "device/fault.h"

#include <glib/gi18n.h>

static guint line_of_grid(const KernelSubject *subject, const LaunchGeometry *geometry)
{
    return geometry->grid_origin == ORIGIN_HOST_CODE ? subject->program->launch_line : 0;
}

static char *round_up_advice(const KernelSubject *subject, MatmulShape shape)
{
    g_autofree char *cover = dim3_text(tiling_grid(&subject->tiling, shape));
    return g_strdup_printf(
        _("Round the grid up, as in (n + block - 1) / block, which gives %s, and "
          "let threads outside C skip their work."),
        cover);
}

static void add_refusal(GPtrArray *findings, const KernelSubject *subject,
                        const Examination *examination)
{
    const Launch *launch = &examination->geometry.launch;
    gboolean empty = dim3_volume(launch->grid) == 0;
    gboolean from_host = examination->geometry.block_origin == ORIGIN_HOST_CODE;
    g_autofree char *block = dim3_text(launch->block), *grid = dim3_text(launch->grid);
    findings_add(
        findings,
        (Finding){
            .kind = FINDING_NEVER_LAUNCHED,
            .severity = SEVERITY_FAULT,
            .title = empty
                         ? g_strdup(_("the kernel was never launched, because its grid was rounded "
                                      "down to no blocks"))
                         : g_strdup_printf(_("the kernel was never launched, because the device "
                                             "refuses %s blocks of %s threads"),
                                           grid, block),
            .detail = g_strdup_printf(_("%s A program that does not check for errors goes on with "
                                        "whatever C held before."),
                                      examination->shown->result->fault->message),
            .fix = empty ? round_up_advice(subject, examination->shown->shape)
                         : g_strdup(_("Stay within that limit, as a 16×16 or 32×32 block does, and "
                                      "call cudaGetLastError() after every launch.")),
            .line = from_host ? subject->program->launch_line : 0,
        });
}

static void add_stop(GPtrArray *findings, const Examination *examination, const GError *fault)
{
    static const struct {
        int code;
        FindingKind kind;
        const char *title;
    } stops[] = {
        {
            .code = FAULT_ILLEGAL_ADDRESS,
            .kind = FINDING_ILLEGAL_ADDRESS,
            .title = N_("the kernel was stopped at an illegal address"),
        },
        {
            .code = FAULT_MISALIGNED_ADDRESS,
            .kind = FINDING_MISALIGNED_ADDRESS,
            .title = N_("the kernel was stopped at a misaligned address"),
        },
        {
            .code = FAULT_ASSERT,
            .kind = FINDING_ASSERT,
            .title = N_("an assert in the kernel failed"),
        },
        {
            .code = FAULT_LAUNCH_TIMEOUT,
            .kind = FINDING_TIMEOUT,
            .title = N_("the kernel did not finish in time"),
        },
        {
            .code = FAULT_OUT_OF_RESOURCES,
            .kind = FINDING_NEVER_LAUNCHED,
            .title = N_("the kernel was never launched"),
        },
        {.code = FAULT_UNKNOWN, .kind = FINDING_CRASH, .title = N_("the kernel crashed")},
    };
    gsize i = 0;
    while (stops[i].code != fault->code && stops[i].code != FAULT_UNKNOWN)
        i++;
    Finding finding = {
        .kind = stops[i].kind,
        .severity = SEVERITY_FAULT,
        .title = g_strdup(_(stops[i].title)),
        .detail = g_strdup(fault->message),
        .fix = g_strdup(fault_of(fault)->advice),
    };
    const SandboxResult *traced = examination->traced ? examination->traced->result : NULL;
    if (traced && traced->place.code &&
        (traced->stop != STOP_GAVE_UP || fault->code == FAULT_LAUNCH_TIMEOUT)) {
        g_autofree char *thread = thread_text(&traced->place), *plain = finding.detail;
        finding.detail =
            g_strdup_printf(traced->stop == STOP_GAVE_UP
                                ? _("%s When its trace was cut short, %s was running here.")
                                : _("%s The first to get there is %s."),
                            plain, thread);
        finding.line = traced->place.line;
        finding.has_thread = TRUE;
        finding.block = traced->place.block;
        finding.thread = traced->place.thread;
    }
    findings_add(findings, finding);
}

static gboolean lacks_y(const KernelSubject *subject, const Launch *launch)
{
    return subject->program->axes.thread[1] && launch->block.y == 1 && launch->grid.y == 1;
}

static char *two_dimensions_advice(void)
{
    return g_strdup(_("The kernel reads threadIdx.y, but the launch has one dimension. Give both "
                      "block and grid as dim3(x, y)."));
}

/* Says why, if the geometry shows it. */
static void explain_gap(Finding *finding, const KernelSubject *subject,
                        const Examination *examination, const char *what)
{
    const Launch *launch = &examination->geometry.launch;
    MatmulShape shape = examination->shown->shape;
    Dim3 grid = launch->grid, cover = tiling_grid(&subject->tiling, shape);
    g_autofree char *needed = dim3_text(cover);
    if (grid.x >= cover.x && grid.y >= cover.y) {
        finding->title = g_strdup(what);
        finding->fix =
            g_strdup(_("Check the index into C, and the condition that guards the store."));
        return;
    }
    finding->line = line_of_grid(subject, &examination->geometry);
    if (lacks_y(subject, launch)) {
        /* Translators: %s is "3 of 9 entries were never written". */
        finding->title = g_strdup_printf(_("%s, because no thread has y > 0"), what);
        finding->fix = two_dimensions_advice();
    } else if (cover.x != cover.y && grid.x >= cover.y && grid.y >= cover.x) {
        finding->title =
            g_strdup_printf(_("%s, because the grid’s x and y are the wrong way round"), what);
        finding->fix = g_strdup_printf(
            subject->tiling.layout == LAYOUT_X_ROWS
                ? _("The kernel takes its row from x, so it needs a %s grid. Better, take the row "
                    "from y and the column from x.")
                : _("The kernel takes its column from x and its row from y, so it needs a %s "
                    "grid."),
            needed);
    } else {
        finding->title = g_strdup_printf(grid.x + 1 >= cover.x && grid.y + 1 >= cover.y
                                             ? _("%s, because the grid is rounded down")
                                             : _("%s, because the grid is too small"),
                                         what);
        finding->fix = round_up_advice(subject, shape);
    }
}

static void add_unwritten(GPtrArray *findings, const KernelSubject *subject,
                          const Examination *examination)
{
    const Trial *shown = examination->shown;
    MatmulShape shape = shown->shape;
    g_autofree char *some = text_count(examination->unwritten),
                    *all = text_count(shape.m * shape.n);
    g_autofree char *what =
        g_strdup_printf(ngettext("%s of %s entries was never written",
                                 "%s of %s entries were never written", examination->unwritten),
                        some, all);
    gsize first =
        (const guint8 *)memchr(shown->untouched, TRUE, shape.m * shape.n) - shown->untouched;
    guint64 rows, columns;
    tiling_reach(&subject->tiling, shape, shown->launch.grid, &rows, &columns);
    GString *detail = g_string_new(NULL);
    g_string_printf(detail, _("The first is C[%zu][%zu]."), first / shape.n, first % shape.n);
    if (rows < shape.m || columns < shape.n) {
        g_string_append_c(detail, ' ');
        g_string_append_printf(detail, _("The threads span %zu×%zu, and C is %zu×%zu."),
                               (gsize)rows, (gsize)columns, shape.m, shape.n);
    }
    if (!subject->needs_zeroed_c)
        g_string_append_printf(
            detail, " %s",
            _("They show as NaN here; in your program they keep whatever the memory held."));
    Finding finding = {
        .kind = FINDING_NEVER_WRITTEN,
        .severity = SEVERITY_FAULT,
        .detail = g_string_free(detail, FALSE),
    };
    explain_gap(&finding, subject, examination, what);
    findings_add(findings, finding);
}

/* Threads that run past the end of their row may fill the rows that the launch left out. */
static void add_flat_launch(GPtrArray *findings, const KernelSubject *subject,
                            const Examination *examination)
{
    const Trial *traced = examination->traced;
    if (traced && lacks_y(subject, &traced->launch) &&
        tiling_grid(&subject->tiling, traced->shape).y > 1 &&
        trace_find(&traced->result->trace, TRACE_READ_OUTSIDE, FALSE))
        findings_add(
            findings,
            (Finding){
                .kind = FINDING_ONE_DIMENSIONAL_LAUNCH,
                .severity = SEVERITY_FAULT,
                .title = g_strdup(_("no thread has y > 0, and the threads in x run out of bounds")),
                .detail =
                    g_strdup(_("Whatever stands in the other rows of C was put there by threads "
                               "that ran past the end of the first.")),
                .fix = two_dimensions_advice(),
                .line = line_of_grid(subject, &examination->geometry),
            });
}

void find_in_launch(GPtrArray *findings, const KernelSubject *subject,
                    const Examination *examination)
{
    const GError *fault = examination->shown->result->fault;
    const GError *on_emulator = examination->traced ? examination->traced->result->fault : NULL;
    if (fault && fault->code == FAULT_INVALID_CONFIGURATION)
        add_refusal(findings, subject, examination);
    else if (fault)
        add_stop(findings, examination, fault);
    else if (examination->unwritten > 0)
        add_unwritten(findings, subject, examination);
    else
        add_flat_launch(findings, subject, examination);
    /* A card may let pass what stops the emulator. An illegal address is found as out of bounds. */
    if (!fault && on_emulator && examination->traced->result->stop == STOP_DIVISION)
        add_stop(findings, examination, on_emulator);
}
