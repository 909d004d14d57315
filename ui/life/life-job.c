#include "life/life-job.h"

#include "base/errors.h"
#include "life/files/files.h"
#include "life/history.h"

#include <glib/gi18n.h>
#include <math.h>

/* More than this as RLE is better saved to a file. */
#define MOST_CELLS_COPIED ((gint64)1 << 28)

/* A CPU would hold a card back on a large board, and need three copies of it in host memory. */
static LifeSetup setup_for(const LifeEngine *engine, LifeJob *job, LifeGrid grid)
{
    LifeSetup setup = engine->setup;
    if (setup.mode == LIFE_MODE_LOCKSTEP && setup.gpu && setup.gpu->kind == DEVICE_GPU &&
        !life_history_holds(grid)) {
        setup.mode = LIFE_MODE_GPU;
        if (!job->warning)
            job->warning = g_strdup(_("This board is large, so only the GPU runs it."));
    }
    return setup;
}

gboolean life_job_start(LifeEngine *engine, LifeJob *job, GError **error)
{
    LifeStart start = job->start;
    start.cells = job->board;
    LifeSetup setup = setup_for(engine, job, start.grid);
    gboolean started = life_session_start(engine->session, &start, &setup, error);
    if (life_session_has_board(engine->session))
        engine->setup.mode = life_session_status(engine->session).mode;
    return started;
}

/* Takes `pattern`, which is NULL if it could not be read. */
static gboolean start_from(LifeEngine *engine, LifeJob *job, LifePattern *pattern, GError **error)
{
    g_autoptr(LifePattern) owned = pattern;
    if (!owned || !life_pattern_place(owned, 0, 0, &job->start, error))
        return FALSE;
    job->board = g_steal_pointer(&owned->cells);
    job->warning = g_steal_pointer(&owned->warning);
    job->flag = job->start.watches_edges;
    gboolean started = life_job_start(engine, job, error);
    g_clear_pointer(&job->board, life_board_unref);
    return started;
}

gboolean life_job_open(LifeEngine *engine, LifeJob *job, GError **error)
{
    return start_from(engine, job, life_pattern_read(job->text, job->progress, error), error);
}

gboolean life_job_parse(LifeEngine *engine, LifeJob *job, GError **error)
{
    return start_from(engine, job, life_pattern_parse(job->text, _("the pattern"), NULL, error),
                      error);
}

gboolean life_job_save(LifeEngine *engine, LifeJob *job, GError **error)
{
    LifeFileKind kind;
    if (!life_file_kind(job->text, &kind, error))
        return FALSE;
    job->warning = g_strdup(life_file_loss(kind, life_session_status(engine->session).grid));
    return life_session_save(engine->session, job->text, job->progress, error);
}

static gboolean configure(LifeEngine *engine, GError **error)
{
    return life_session_configure(engine->session, engine->setup, error);
}

gboolean life_job_reshape(LifeEngine *engine, LifeJob *job, GError **error)
{
    LifeSetup before = engine->setup;
    if (life_history_holds(life_session_status(engine->session).grid))
        engine->setup = setup_for(engine, job, job->start.grid);
    if (configure(engine, error) && life_session_reshape(engine->session, job->start.grid, error))
        return TRUE;
    g_clear_pointer(&job->warning, g_free);
    engine->setup = before;
    configure(engine, NULL);
    return FALSE;
}

gboolean life_job_set_device(LifeEngine *engine, LifeJob *job, GError **error)
{
    const Device *device = device_find(job->text, error);
    if (device)
        engine->setup.gpu = device;
    return device && configure(engine, error);
}

gboolean life_job_set_mode(LifeEngine *engine, LifeJob *job, GError **error)
{
    LifeMode before = engine->setup.mode;
    engine->setup.mode = job->setup.mode;
    if (configure(engine, error))
        return TRUE;
    engine->setup.mode = before;
    configure(engine, NULL);
    return FALSE;
}

gboolean life_job_set_kernel(LifeEngine *engine, LifeJob *job, GError **error)
{
    for (LifeSideId id = 0; id < LIFE_SIDES; id++)
        if (job->setup.kernels[id])
            engine->setup.kernels[id] = job->setup.kernels[id];
    return configure(engine, error);
}

gboolean life_job_begin_run(LifeEngine *engine, LifeJob *job, GError **error)
{
    engine->is_halted = !life_session_begin_run(engine->session, error);
    return !engine->is_halted;
}

gboolean life_job_step(LifeEngine *engine, LifeJob *job, GError **error)
{
    return life_session_begin_run(engine->session, error) &&
           life_session_advance(engine->session, job->count, INFINITY, job->progress, error);
}

gboolean life_job_go_to(LifeEngine *engine, LifeJob *job, GError **error)
{
    return life_session_go_to(engine->session, job->count, job->progress, error);
}

gboolean life_job_reset(LifeEngine *engine, LifeJob *job, GError **error)
{
    return life_session_reset(engine->session, error);
}

gboolean life_job_undo(LifeEngine *engine, LifeJob *job, GError **error)
{
    return life_session_undo(engine->session, error);
}

gboolean life_job_redo(LifeEngine *engine, LifeJob *job, GError **error)
{
    return life_session_redo(engine->session, error);
}

/* The board may have changed size since the job was sent. */
static LifeRect on_board(const LifeEngine *engine, LifeRect area)
{
    return life_rect_intersect(area, life_grid_rect(life_session_status(engine->session).grid));
}

gboolean life_job_begin_stroke(LifeEngine *engine, LifeJob *job, GError **error)
{
    LifeRect first = on_board(engine, (LifeRect){job->line.from_x, job->line.from_y, 1, 1});
    engine->ink = job->line.alive;
    if (job->flag && first.width > 0) {
        g_autoptr(LifeBoard) cell = life_session_extract(engine->session, first, error);
        if (!cell)
            return FALSE;
        engine->ink = !life_board_get(cell, 0, 0);
    }
    return life_session_begin_edit(engine->session, error) && life_job_stroke(engine, job, error);
}

gboolean life_job_stroke(LifeEngine *engine, LifeJob *job, GError **error)
{
    job->line.alive = engine->ink;
    return life_session_draw_line(engine->session, job->line, error);
}

gboolean life_job_fill(LifeEngine *engine, LifeJob *job, GError **error)
{
    return life_session_begin_edit(engine->session, error) &&
           life_session_paint(engine->session,
                              life_paint_random(job->area, job->start.density, job->start.seed),
                              error);
}

gboolean life_job_place(LifeEngine *engine, LifeJob *job, GError **error)
{
    LifePaint paint =
        life_paint_from(job->board, life_grid_rect(job->board->grid), job->at.x, job->at.y);
    paint.merges = TRUE;
    if (!life_rect_contains(on_board(engine, paint.area), paint.area))
        return fail(error, LOCKSTEP_ERROR_INPUT, _("The pattern does not fit the board."));
    return life_job_fill(engine, job, error) && life_session_paint(engine->session, paint, error);
}

gboolean life_job_extract(LifeEngine *engine, LifeJob *job, GError **error)
{
    job->area = on_board(engine, job->area);
    if (job->area.width == 0)
        return fail(error, LOCKSTEP_ERROR_INPUT, _("The selection is not on the board."));
    if ((gint64)job->area.width * job->area.height > MOST_CELLS_COPIED)
        return fail(error, LOCKSTEP_ERROR_TOO_LARGE,
                    _("A selection can be copied or moved up to 16384×16384 cells. Save the board "
                      "to a file instead."));
    job->board = life_session_extract(engine->session, job->area, error);
    return job->board != NULL;
}

gboolean life_job_copy(LifeEngine *engine, LifeJob *job, GError **error)
{
    if (!life_job_extract(engine, job, error))
        return FALSE;
    job->text = life_board_to_rle(job->board);
    return !job->flag || life_job_fill(engine, job, error);
}

gboolean life_job_read_clipboard(LifeEngine *engine, LifeJob *job, GError **error)
{
    g_autoptr(LifePattern) pattern =
        life_pattern_parse(job->text, _("the clipboard"), job->progress, error);
    if (!pattern)
        return FALSE;
    job->board = g_steal_pointer(&pattern->cells);
    job->warning = g_steal_pointer(&pattern->warning);
    return TRUE;
}
