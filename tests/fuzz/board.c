/* Any board file or paste, and its first line as a typed rule. */
#include "life/files/files.h"
#include "life/rule.h"
#include "targets.h"

#include <glib/gstdio.h>

#define LARGEST_ROUND_TRIP 4096

static void check_rule(const char *text)
{
    LifeGrid grid = {0}, again = {0};
    g_autoptr(GError) error = NULL;
    if (!life_rule_parse((Span){text, strcspn(text, "\n")}, &grid, &error)) {
        g_free(fuzz_refusal(error));
        return;
    }
    g_autofree char *written = life_rule_text(grid.rule);
    g_assert_true(life_rule_parse(span_of(written), &again, NULL));
    g_assert_true(life_rule_equal(again.rule, grid.rule));
}

static void check_place(const LifePattern *pattern)
{
    LifeStart start;
    g_autoptr(GError) error = NULL;
    if (!life_pattern_place(pattern, 0, 0, &start, &error)) {
        g_free(fuzz_refusal(error));
        return;
    }
    g_assert_cmpint(MIN(start.grid.width, start.grid.height), >, 0);
    if (start.cells) {
        LifeRect cells = {start.x, start.y, start.cells->grid.width, start.cells->grid.height};
        g_assert_true(life_rect_contains(life_grid_rect(start.grid), cells));
    }
}

/* `extension` is NULL for the clipboard. */
static LifePattern *write_and_read(const LifeBoard *board, const char *extension, GError **error)
{
    if (!extension) {
        g_autofree char *text = life_board_to_rle(board);
        return life_pattern_parse(text, FUZZ_SOURCE, NULL, error);
    }
    g_autofree char *path = fuzz_scratch_path(extension);
    LifePattern *again =
        life_board_save(board, path, NULL, error) ? life_pattern_read(path, NULL, error) : NULL;
    g_unlink(path);
    return again;
}

static void check_round_trip(const LifeBoard *board, const char *extension)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LifePattern) again = write_and_read(board, extension, &error);
    g_assert_no_error(error);
    g_assert_null(again->warning);
    g_assert_nonnull(again->cells);
    g_assert_cmpint(again->cells->grid.width, ==, board->grid.width);
    g_assert_cmpmem(again->cells->cells, life_grid_bytes(again->cells->grid), board->cells,
                    life_grid_bytes(board->grid));
    if (g_strcmp0(extension, "txt") != 0)
        g_assert_true(life_rule_equal(again->grid.rule, board->grid.rule));
}

char *fuzz_board(GBytes *input)
{
    static const char *const extensions[] = {NULL, "rle", "cells", "txt"};
    g_autoptr(GError) error = NULL;
    g_autofree char *text = text_from_bytes(input, FUZZ_SOURCE, &error);
    if (!text)
        return fuzz_refusal(error);
    check_rule(text);
    g_autoptr(LifePattern) pattern = life_pattern_parse(text, FUZZ_SOURCE, NULL, &error);
    if (!pattern)
        return fuzz_refusal(error);
    g_assert_no_error(error);
    if (pattern->warning)
        fuzz_check_message(pattern->warning);
    check_place(pattern);
    if (!pattern->cells)
        return g_strdup("no cells");

    LifeGrid grid = pattern->cells->grid;
    LifeCensus census = life_board_census(pattern->cells);
    LifeRect live = life_census_bounds(census);
    g_assert_true(live.width == grid.width && live.height == grid.height);
    /* Files are slow, so each input tries one format. */
    if ((gint64)grid.width * grid.height <= LARGEST_ROUND_TRIP)
        check_round_trip(pattern->cells,
                         extensions[g_bytes_hash(input) % G_N_ELEMENTS(extensions)]);
    return g_strdup_printf("%d×%d with %llu alive", grid.width, grid.height, census.population);
}
