/* Tests of a session: two sides stepped together, with their history. */
#include "life-tests.h"

#include "base/errors.h"
#include "life/history.h"
#include "support/dawdle.h"

#include <math.h>

#define BLINKER "x = 3, y = 1, rule = B3/S23:T9,9\n3o!"
#define ACROSS "(3,4) (4,4) (5,4)"
#define DOWN "(4,3) (4,4) (4,5)"
#define GLIDER_ON_TORUS "x = 3, y = 3, rule = B3/S23:T16,16\nbo$2bo$3o!"

static guint64 generation_of(LifeSession *session)
{
    LifeStatus status = life_session_status(session);
    return status.sides[status.lead].generation;
}

static void assert_verdict(LifeSession *session, Verdict expected)
{
    LifeStatus status = life_session_status(session);
    Verdict verdict;
    g_assert_true(life_status_verdict(&status, &verdict));
    g_assert_cmpint(verdict, ==, expected);
}

static LifeSetup setup_with(LifeMode mode, const LifeKernel *gpu_kernel)
{
    return (LifeSetup){mode, device_emulator(), {life_kernel_default(TRUE), gpu_kernel}};
}

static int faults_left;

/* Right, but for a block that appears at generation 137. */
static gboolean step_with_a_fault(LifeSide *side, int generations, GError **error)
{
    for (int i = 0; i < generations; i++) {
        if (!life_kernel_default(FALSE)->step(side, 1, error))
            return FALSE;
        if (side->board.generation == 137 && faults_left-- > 0 &&
            !life_side_paint(side, life_paint_random((LifeRect){7, 0, 2, 2}, 1, 0), error))
            return FALSE;
    }
    return TRUE;
}

static LifeSession *session_after_faults(int faults)
{
    static const LifeKernel faulty = {"faulty", "", step_with_a_fault};
    LifeSession *session = session_from(BLINKER, LIFE_MODE_LOCKSTEP, "tuned");
    g_assert_true(life_session_configure(session, setup_with(LIFE_MODE_LOCKSTEP, &faulty), NULL));
    faults_left = faults;
    advance(session, 1000);
    assert_verdict(session, VERDICT_WRONG);
    return session;
}

static void test_difference_is_traced_within_a_batch(void)
{
    g_autoptr(LifeSession) session = session_after_faults(G_MAXINT);
    LifeDifference found = life_session_status(session).difference;
    g_assert_cmpuint(generation_of(session), ==, 137);
    g_assert_cmpuint(found.last_agreed, ==, 136);
    g_assert_cmpuint(found.cells, ==, 4);
    g_assert_true(found.x == 7 && found.y == 0);

    LifePicture marks = {{6, 0, 1, 3, 1}};
    life_session_picture_marks(session, &marks);
    g_assert_cmpmem(marks.shades, 3, ((guint8[]){0, 255, 255}), 3);
    g_free(marks.shades);

    advance(session, 1);
    assert_verdict(session, VERDICT_IDENTICAL);
    assert_cells(session, ACROSS);
}

static void test_difference_that_does_not_repeat_is_kept(void)
{
    g_autoptr(LifeSession) session = session_after_faults(1);
    LifeStatus status = life_session_status(session);
    g_assert_cmpuint(status.difference.cells, ==, 4);
    g_assert_cmpuint(status.difference.last_agreed, <, 137);
    g_assert_cmpuint(generation_of(session), >=, 137);
}

static void test_undo_redo_and_reset(void)
{
    for (LifeMode mode = LIFE_MODE_LOCKSTEP; mode <= LIFE_MODE_GPU; mode++) {
        g_autoptr(LifeSession) session = session_from(BLINKER, mode, "packed");
        g_assert_false(life_session_status(session).can_undo);
        g_assert_true(life_session_go_to(session, 5, NULL, NULL));
        g_assert_true(life_session_begin_edit(session, NULL) &&
                      life_session_draw_line(session, (LifeLine){0, 0, 1, 0, TRUE}, NULL));
        g_assert_true(life_session_reset(session, NULL));
        assert_cells(session, ACROSS);
        g_assert_cmpuint(generation_of(session), ==, 0);
        g_assert_true(life_session_undo(session, NULL));
        assert_cells(session, "(0,0) (1,0) " DOWN);
        g_assert_true(life_session_undo(session, NULL));
        assert_cells(session, DOWN);
        g_assert_true(life_session_redo(session, NULL));
        assert_cells(session, "(0,0) (1,0) " DOWN);
        g_assert_true(life_session_go_to(session, 2, NULL, NULL));
        assert_cells(session, ACROSS);
        g_assert_cmpuint(generation_of(session), ==, 2);
        g_assert_false(life_session_status(session).can_redo);
    }
}

static void test_origin_leads_to_the_board(void)
{
    g_autoptr(LifeSession) session = session_from(BLINKER, LIFE_MODE_LOCKSTEP, "packed");
    g_assert_null(life_session_origin(session));
    g_assert_true(life_session_go_to(session, 3, NULL, NULL) &&
                  life_session_go_to(session, 5, NULL, NULL));
    g_assert_cmpuint(life_session_origin(session)->generation, ==, 0);

    g_assert_true(life_session_draw_line(session, (LifeLine){0, 0, 1, 0, TRUE}, NULL) &&
                  life_session_go_to(session, 6, NULL, NULL));
    g_assert_null(life_session_origin(session));
    g_assert_true(life_session_go_to(session, 2, NULL, NULL));
    g_assert_cmpuint(life_board_census(life_session_origin(session)).population, ==, 3);
    g_assert_true(life_session_undo(session, NULL));
    g_assert_null(life_session_origin(session));
}

static void test_history_keeps_to_its_budget(void)
{
    LifeHistory history = {0};
    for (guint64 step = 0; step < 7; step++) {
        g_autoptr(LifeBoard) board = life_board_new((LifeGrid){32768, 16384}, NULL);
        g_assert_true(life_history_holds(board->grid));
        board->generation = step;
        life_history_push(&history, board);
        if (step == 0)
            life_history_set_start(&history, board);
    }
    g_assert_cmpuint(history.undo.length, ==, 3);
    g_assert_cmpuint(life_history_peek(&history.undo)->generation, ==, 6);
    g_assert_cmpuint(history.start->generation, ==, 0);
    g_assert_false(life_history_holds((LifeGrid){32768, 16385}));
    life_history_clear(&history);
}

static void test_resizing_keeps_every_cell(void)
{
    for (LifeMode mode = LIFE_MODE_LOCKSTEP; mode <= LIFE_MODE_GPU; mode++) {
        g_autoptr(LifeSession) session = session_from("0000000\n0000101", mode, "tuned");
        g_assert_true(life_session_reshape(session, (LifeGrid){107, 4, FALSE, LIFE_CONWAY}, NULL));
        assert_cells(session, "(54,2) (56,2)");
        g_assert_true(life_session_reshape(session, (LifeGrid){3, 1, TRUE, LIFE_CONWAY}, NULL));
        assert_cells(session, "(0,0) (2,0)");
        g_autoptr(GError) error = NULL;
        life_session_reshape(session, (LifeGrid){2, 9, TRUE, LIFE_CONWAY}, &error);
        assert_mentions(error, "span 3×1");
        g_assert_true(life_session_undo(session, NULL));
        assert_cells(session, "(54,2) (56,2)");
        g_assert_false(life_session_status(session).grid.wraps);
    }
}

static void test_edge_is_noticed_at_its_generation(void)
{
    g_autoptr(LifeSession) stepped = session_from("bo$2bo$3o!", LIFE_MODE_CPU, "tuned");
    LifeStatus status = life_session_status(stepped);
    while (status.sides[LIFE_CPU].census.bottom < status.grid.height - 1) {
        g_assert_false(status.reached_edge);
        advance(stepped, 1);
        status = life_session_status(stepped);
    }
    /* By then the glider has gone round the torus, and is far from any edge. */
    g_autoptr(LifeSession) session = session_from("bo$2bo$3o!", LIFE_MODE_CPU, "tuned");
    advance(session, (guint64)4 * status.grid.height);
    g_assert_true(life_session_status(session).reached_edge);
    g_assert_cmpuint(life_session_status(session).edge_generation, ==, generation_of(stepped));
}

static void test_race_ends_level_with_the_leader(void)
{
    g_autoptr(LifeSession) session = session_from(GLIDER_ON_TORUS, LIFE_MODE_RACE, "naive");
    LifeStatus status;
    /* On a busy machine each side may get just one batch, and the race end in a tie. */
    do {
        g_assert_true(life_session_advance(session, 100000, 0.05, NULL, NULL));
        status = life_session_status(session);
    } while (status.sides[0].generation == status.sides[1].generation);
    g_assert_false(life_status_verdict(&status, &(Verdict){0}));
    g_assert_cmpuint(MIN(status.sides[0].generation, status.sides[1].generation), >, 0);
    guint64 furthest = MAX(status.sides[0].generation, status.sides[1].generation);

    g_assert_true(life_session_configure(
        session, setup_with(LIFE_MODE_LOCKSTEP, life_kernel_default(FALSE)), NULL));
    assert_verdict(session, VERDICT_IDENTICAL);
    g_assert_cmpuint(generation_of(session), ==, furthest);
    advance(session, 64 - furthest % 64);
    assert_cells(session, "(8,7) (9,8) (7,9) (8,9) (9,9)");
}

static gpointer cancel_soon(gpointer progress)
{
    dawdle(20000);
    progress_cancel(progress);
    return NULL;
}

static void test_cancelling_leaves_a_true_board(void)
{
    for (const LifeKernel *kernel = life_kernels(FALSE); !kernel->is_faulty; kernel++) {
        for (int alone = 0; alone < 2; alone++) {
            g_autoptr(LifeSession) session = session_from(
                GLIDER_ON_TORUS, alone ? LIFE_MODE_GPU : LIFE_MODE_LOCKSTEP, kernel->name);
            g_autoptr(Progress) progress = progress_new(NULL, NULL);
            g_autoptr(GError) error = NULL;
            GThread *thread = g_thread_new("cancel", cancel_soon, progress);
            life_session_advance(session, LIFE_MAX_GENERATION, INFINITY, progress, &error);
            g_thread_join(thread);
            g_assert_true(error_is_cancelled(error));
            advance(session, 64 - generation_of(session) % 64);
            assert_cells(session, "(8,7) (9,8) (7,9) (8,9) (9,9)");
        }
    }
}

void add_session_tests(void)
{
    g_test_add_func("/session/difference", test_difference_is_traced_within_a_batch);
    g_test_add_func("/session/passing-difference", test_difference_that_does_not_repeat_is_kept);
    g_test_add_func("/session/undo", test_undo_redo_and_reset);
    g_test_add_func("/session/origin", test_origin_leads_to_the_board);
    g_test_add_func("/session/budget", test_history_keeps_to_its_budget);
    g_test_add_func("/session/resize", test_resizing_keeps_every_cell);
    g_test_add_func("/session/edge", test_edge_is_noticed_at_its_generation);
    g_test_add_func("/session/race", test_race_ends_level_with_the_leader);
    g_test_add_func("/session/cancel", test_cancelling_leaves_a_true_board);
}
