#include "life-tests.h"

#include "base/seeded.h"

#include <math.h>
#include <stdlib.h>

static void test_edges(void)
{
    static const struct {
        const char *board;
        int generations;
        const char *cells;
    } cases[] = {
        {"#CXRLE Pos=-4,-3\nx=1,y=3,rule=B3/S23:P8,8\no$o$o!", 2, ""},
        {"#CXRLE Pos=-4,-3\nx=1,y=3,rule=B3/S23:T8,8\no$o$o!", 2, "(0,1) (0,2) (0,3)"},
        {"#CXRLE Pos=-2,3\nx=3,y=1,rule=B3/S23:P7,7\n3o!", 2, ""},
        {"#CXRLE Pos=-2,-2\nx=1,y=3,rule=B3/S23:T5,7\no$o$o!", 1, "(0,2) (1,2) (4,2)"},
        {"000\n111\n000", 1, "(0,0) (1,0) (2,0) (0,1) (1,1) (2,1) (0,2) (1,2) (2,2)"},
        {"x = 2, y = 1, rule = B2/S:P4,3\n2o!", 1, "(1,0) (2,0) (1,2) (2,2)"},
    };
    for (const LifeKernel *kernel = life_kernels(FALSE); kernel->name; kernel++) {
        for (gsize i = 0; i < 2 * G_N_ELEMENTS(cases) && !kernel->is_faulty; i++) {
            g_autoptr(LifeSession) session = session_from(
                cases[i / 2].board, i % 2 ? LIFE_MODE_GPU : LIFE_MODE_CPU, kernel->name);
            advance(session, cases[i / 2].generations);
            assert_cells(session, cases[i / 2].cells);
        }
    }
}

static void test_strokes_have_no_gaps(void)
{
    for (guint64 seed = 0; seed < 300; seed++) {
        g_autoptr(LifeBoard) board = life_board_new((LifeGrid){70, 70}, NULL);
        LifeLine line = {seeded_bits(seed, 0) % 70, seeded_bits(seed, 1) % 70,
                         seeded_bits(seed, 2) % 70, seeded_bits(seed, 3) % 70, TRUE};
        life_board_draw_line(board, line);
        int length = MAX(abs(line.to_x - line.from_x), abs(line.to_y - line.from_y)) + 1;
        g_assert_cmpuint(life_board_census(board).population, ==, length);
        g_assert_true(life_board_get(board, line.from_x, line.from_y));
        g_assert_true(life_board_get(board, line.to_x, line.to_y));

        /* In an unbroken line, each cell touches the next and no other. */
        int touching = 0;
        for (int i = 0; i < 70 * 70 * 9; i++)
            touching += i % 9 != 4 && life_board_get(board, i / 9 % 70, i / 9 / 70) &&
                        life_cell(board->cells, board->grid, i / 9 % 70 + i % 3 - 1,
                                  i / 9 / 70 + i % 9 / 3 - 1);
        g_assert_cmpint(touching, ==, (gint64)2 * (length - 1));
    }
}

static void test_turns(void)
{
    static const char *const expected[] = {
        [LIFE_TURN_RIGHT] = "(0,0) (1,0) (1,1) (1,2)",
        [LIFE_TURN_LEFT] = "(0,0) (0,1) (0,2) (1,2)",
        [LIFE_FLIP_LEFT_RIGHT] = "(0,0) (1,0) (2,0) (2,1)",
        [LIFE_FLIP_TOP_BOTTOM] = "(0,0) (0,1) (1,1) (2,1)",
    };
    g_autoptr(LifePattern) pattern = life_pattern_parse("3o$o!", "test", NULL, NULL);
    for (LifeTurn turn = 0; turn < G_N_ELEMENTS(expected); turn++) {
        g_autoptr(LifeBoard) turned = life_board_turned(pattern->cells, turn, NULL);
        g_autofree char *cells = list_cells(turned);
        g_assert_cmpstr(cells, ==, expected[turn]);
    }
}

static void test_random_fill(void)
{
    const double densities[] = {0, 0.01, 0.35, 0.5, 0.9, 1};
    g_autoptr(LifeBoard) board = life_board_new((LifeGrid){999, 500}, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(densities); i++) {
        life_board_paint(board, life_paint_random(life_grid_rect(board->grid), densities[i], i));
        double share = (double)life_board_census(board).population / (999 * 500);
        g_assert_cmpfloat(fabs(share - densities[i]), <=,
                          0.006 * sqrt(densities[i] * (1 - densities[i])));
    }
    /* A seed means the same cells in every release. */
    life_board_paint(board, life_paint_random(life_grid_rect(board->grid), 0.5, 1));
    g_assert_cmphex(board->cells[0], ==, 0x18CEE22D);
}

static void test_shades(void)
{
    g_autoptr(LifeBoard) board = life_board_new((LifeGrid){250, 100}, NULL);
    life_board_set_run(board, 99, 99, 1);
    life_board_paint(board, life_paint_random((LifeRect){100, 0, 50, 100}, 1, 0));
    life_board_paint(board, life_paint_random((LifeRect){200, 0, 50, 100}, 1, 0));
    guint8 shades[3];
    life_board_shade(board, (LifeViewport){0, 0, 100, 3, 1}, shades);
    /* One cell in ten thousand still shows, and a block cut by the edge counts only its cells. */
    g_assert_cmpmem(shades, 3, ((guint8[]){1, 128, 255}), 3);
}

static void test_hash_tells_every_cell(void)
{
    g_autoptr(LifeBoard) board = life_board_new((LifeGrid){130, 40}, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (int i = 0; i < 130 * 40; i++) {
        memset(board->cells, 0, life_grid_bytes(board->grid));
        life_board_set_run(board, i % 130, i / 130, 1);
        LifeCensus census = life_board_census(board);
        g_assert_true(g_hash_table_add(seen, g_memdup2(&census.hash, sizeof census.hash)));
    }
}

void add_board_tests(void)
{
    g_test_add_func("/boards/edges", test_edges);
    g_test_add_func("/boards/strokes", test_strokes_have_no_gaps);
    g_test_add_func("/boards/turns", test_turns);
    g_test_add_func("/boards/random", test_random_fill);
    g_test_add_func("/boards/shades", test_shades);
    g_test_add_func("/boards/hash", test_hash_tells_every_cell);
}
