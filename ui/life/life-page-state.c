/* The tab's part of a Lab, and of Copy Report. */
#include "life/life-page-private.h"

#include "base/markdown.h"
#include "lab/autosave.h"
#include "lab/lab-file.h"
#include "life/files/files.h"

#include <glib/gi18n.h>
#include <math.h>

/* As RLE, more cells than this would swamp a forum post. */
#define MOST_CELLS_REPORTED 2000
#define MOST_LINES_REPORTED 120

static LifeBoard *board_at_hand(LifePage *self)
{
    return self->arriving ? self->arriving : life_driver_get_keepsake(self->driver);
}

static void save_state(LabPage *page, Lab *lab)
{
    LifePage *self = LIFE_PAGE(page);
    const LifeReport *report = life_driver_get_report(self->driver);
    LifeBoard *board = board_at_hand(self);
    lab->life.board = life_board_ref(board);
    lab->life.is_playing = life_driver_is_playing(self->driver);
    OPTIONAL_SET(lab->life.speed, life_page_get_speed(self));
    if (!report)
        return;
    if (!self->arriving && life_grid_bytes(report->grid) > AUTOSAVE_BOARD_BYTES)
        lab->life.large_board_hash = lab_board_hash(report->sides[report->lead].census);
    OPTIONAL_SET(lab->life.mode, report->mode);
    /* An example's kernel is slow or wrong, and was not the user's choice. */
    if (!self->lesson && report->sides[LIFE_GPU].kernel)
        OPTIONAL_SET(lab->life.kernel, report->sides[LIFE_GPU].kernel);
}

/* A board that could not be placed stays what the tab keeps, until another takes its place. */
static void on_restored(gpointer data, const LifeJob *job)
{
    LifePage *self = data;
    life_page_show_new_board(self, job);
    if (job->error)
        return;
    life_driver_set_keepsake(self->driver, job->board);
    life_editor_fit_pattern(self->editor);
}

static void restore_state(LabPage *page, const Lab *lab, gboolean may_run)
{
    LifePage *self = LIFE_PAGE(page);
    self->lesson = NULL;
    if (lab->life.board) {
        life_board_unref(self->arriving);
        self->arriving = life_board_ref(lab->life.board);
        life_page_load(self,
                       (LifeJob){life_job_start, .done = on_restored,
                                 .board = life_board_ref(lab->life.board),
                                 .start = {lab->life.board->grid, lab->life.board->generation}});
    } else {
        lab_page_ensure_started(page);
    }
    if (lab->life.kernel.is_given)
        life_page_use_kernel(self, lab->life.kernel.value->name);
    /* Where a large board runs is decided by the device that it finds. */
    if (lab->life.board && life_grid_bytes(lab->life.board->grid) <= AUTOSAVE_BOARD_BYTES &&
        lab->life.mode.is_given)
        life_driver_submit(self->driver,
                           (LifeJob){life_job_set_mode, .failure = _("Could Not Copy the Board"),
                                     .setup.mode = lab->life.mode.value});
    if (lab->life.speed.is_given)
        life_page_set_speed(self, lab->life.speed.value);
}

static gboolean copy_board(LifeEngine *engine, LifeJob *job, GError **error)
{
    LifeGrid grid = life_session_report(engine->session).grid;
    return lab_file_check_board(grid, error) &&
           (job->board = life_session_extract(engine->session, life_grid_rect(grid), error));
}

static void on_board_copied(gpointer data, const LifeJob *job)
{
    LifePage *self = data;
    if (!job->error)
        self->fetched(self->fetcher, job->board);
}

void life_page_fetch_board(LifePage *self, LifeBoardFetched fetched, gpointer owner)
{
    const LifeReport *report = life_driver_get_report(self->driver);
    if (self->arriving || !report || life_grid_bytes(report->grid) <= AUTOSAVE_BOARD_BYTES) {
        fetched(owner, board_at_hand(self));
        return;
    }
    self->fetched = fetched;
    self->fetcher = owner;
    life_driver_submit(self->driver,
                       (LifeJob){copy_board, _("Copying the board"), _("Could Not Save the Lab"),
                                 on_board_copied, self, .needs_no_gpu = TRUE});
}

static void write_side(GString *document, const LifeSideReport *side)
{
    if (!side->device)
        return;
    g_autofree char *generation = text_count(side->generation);
    g_autofree char *population = text_count(side->census.population);
    markdown_table_row(document,
                       (const char *[]){device_side_name(side->device), side->kernel->name,
                                        generation, population, NULL},
                       FALSE);
}

static gboolean write_board(GString *document, const char *caption, const LifeBoard *board)
{
    if (!board || life_board_census(board).population > MOST_CELLS_REPORTED)
        return FALSE;
    g_autofree char *rle = life_board_to_placed_rle(board);
    markdown_paragraph(document, caption, FALSE);
    markdown_code(document, "", rle, MOST_LINES_REPORTED);
    return TRUE;
}

static gboolean write_report(LabPage *page, GString *document)
{
    LifePage *self = LIFE_PAGE(page);
    const LifeReport *report = life_driver_get_report(self->driver);
    if (!report)
        return FALSE;
    g_autofree char *sentence = life_report_sentence(report);
    g_autofree char *evidence = life_report_evidence(report);
    g_autofree char *edge = life_report_edge_warning(report);
    markdown_heading(document, 2, _("Life on the CPU and the GPU"));
    markdown_paragraph(document, sentence, TRUE);

    markdown_heading(document, 3, _("Inputs"));
    markdown_item(document, _("Board"), gtk_label_get_text(self->board_label));
    if (!write_board(document, _("The run began with:"), life_driver_get_origin(self->driver)))
        write_board(document, _("The board as it is now:"), life_driver_get_keepsake(self->driver));

    markdown_heading(document, 3, _("Evidence"));
    markdown_paragraph(document, evidence, FALSE);
    markdown_paragraph(document, edge, FALSE);
    markdown_table_row(
        document, (const char *[]){"", _("Kernel"), _("Generation"), _("Population"), NULL}, TRUE);
    for (LifeSideId id = 0; id < LIFE_SIDES; id++)
        write_side(document, &report->sides[id]);
    return TRUE;
}

void life_page_install_state_methods(LabPageClass *class)
{
    static const char *const sections[] = {"life", NULL};
    class->sections = sections;
    class->save_state = save_state;
    class->restore_state = restore_state;
    class->write_report = write_report;
}
