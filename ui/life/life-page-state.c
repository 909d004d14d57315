/* The tab's part of a Lab, and of Copy Report. */
#include "life/life-page-private.h"

#include "lab/autosave.h"
#include "lab/lab-file.h"
#include "life/life-report.h"

#include <glib/gi18n.h>
#include <math.h>

static LifeBoard *board_at_hand(LifePage *self)
{
    return self->arriving ? self->arriving : life_driver_get_keepsake(self->driver);
}

static void save_state(LabPage *page, Lab *lab)
{
    LifePage *self = LIFE_PAGE(page);
    const LifeStatus *status = life_driver_get_status(self->driver);
    LifeBoard *board = board_at_hand(self);
    lab->life.board = life_board_ref(board);
    lab->life.is_playing = life_driver_is_playing(self->driver);
    OPTIONAL_SET(lab->life.speed, life_page_get_speed(self));
    if (!status)
        return;
    if (!self->arriving && life_grid_bytes(status->grid) > AUTOSAVE_BOARD_BYTES)
        lab->life.large_board_hash = lab_board_hash(status->sides[status->lead].census);
    OPTIONAL_SET(lab->life.mode, status->mode);
    /* An example's kernel is slow or wrong, and was not the user's choice. */
    if (!self->lesson && status->sides[LIFE_GPU].kernel)
        OPTIONAL_SET(lab->life.kernel, status->sides[LIFE_GPU].kernel);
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
    LifeGrid grid = life_session_status(engine->session).grid;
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
    const LifeStatus *status = life_driver_get_status(self->driver);
    if (self->arriving || !status || life_grid_bytes(status->grid) <= AUTOSAVE_BOARD_BYTES) {
        fetched(owner, board_at_hand(self));
        return;
    }
    self->fetched = fetched;
    self->fetcher = owner;
    life_driver_submit(self->driver,
                       (LifeJob){copy_board, _("Copying the board"), _("Could Not Save the Lab"),
                                 on_board_copied, self, .needs_no_gpu = TRUE});
}

static Report *get_report(LabPage *page)
{
    LifeDriver *driver = LIFE_PAGE(page)->driver;
    const LifeStatus *status = life_driver_get_status(driver);
    LifeReportBoards boards = {.origin = life_driver_get_origin(driver),
                               .present = life_driver_get_keepsake(driver)};
    return status ? life_report_new(status, boards) : NULL;
}

void life_page_install_state_methods(LabPageClass *class)
{
    static const char *const sections[] = {"life", NULL};
    class->sections = sections;
    class->save_state = save_state;
    class->restore_state = restore_state;
    class->get_report = get_report;
}
