/* Boards in files and on the clipboard. Any thread. */
#pragma once

#include "base/progress.h"
#include "life/pattern.h"

#define LIFE_MAX_FILE_BYTES ((guint64)4 << 30)

/* RLE, .cells, Life 1.05 and 1.06, Macrocell or a grid of 0 and 1, told apart by content.
 * `text` is UTF-8. */
LifePattern *life_pattern_read(const char *path, Progress *progress, GError **error);
LifePattern *life_pattern_parse(const char *text, const char *source, Progress *progress,
                                GError **error);

typedef enum { LIFE_FILE_RLE, LIFE_FILE_CELLS, LIFE_FILE_GRID, LIFE_FILE_PNG } LifeFileKind;

/* By the extension. A path with none, "-" included, is RLE. */
gboolean life_file_kind(const char *path, LifeFileKind *kind, GError **error);

gboolean life_board_save(const LifeBoard *board, const char *path, Progress *progress,
                         GError **error);

/* A sentence on what a file of this kind would not keep of a board, or NULL if nothing matters. */
const char *life_file_loss(LifeFileKind kind, LifeGrid grid);

/* The text of an .rle file, which has the board and the generation too. */
char *life_board_to_placed_rle(const LifeBoard *board);

/* RLE for the clipboard: the cells and the rule, without a board. */
char *life_board_to_rle(const LifeBoard *board);
