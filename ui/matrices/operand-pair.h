/* The editors of A and B side by side, and the Draft that both edit.
 *
 * Signal "changed": either matrix did.
 * Signal "finished": Tab left the last cell of B. */
#pragma once

#include "matrix/draft.h"

#include <gtk/gtk.h>

#define OPERAND_TYPE_PAIR (operand_pair_get_type())
G_DECLARE_FINAL_TYPE(OperandPair, operand_pair, OPERAND, PAIR, GtkBox)

/* "undo", "redo", "fill-cancelling" and "match-shapes", for the page to offer as "operands". */
GActionGroup *operand_pair_get_actions(OperandPair *self);

const Sheet *operand_pair_get_sheet(OperandPair *self, Operand which);

/* One undo step. A sheet with no table leaves that operand as it is. */
void operand_pair_replace(OperandPair *self, const Sheet sheets[OPERAND_COUNT]);

/* Once the first matrices are in: there is nothing to undo, and A has the focus. */
void operand_pair_begin(OperandPair *self);

/* Cells that this type cannot hold exactly are flagged. */
void operand_pair_set_type(OperandPair *self, FloatFormat type);

/* Takes in what is being typed. FALSE if it is not a number, which its editor then says. */
gboolean operand_pair_commit(OperandPair *self);

/* Whether A and B multiply. If not, the sizes that keep them from it are marked. */
gboolean operand_pair_check_shapes(OperandPair *self, GError **error);

/* Tints the row of A and the column of B that make one entry. Either may be GRID_NONE. */
void operand_pair_highlight(OperandPair *self, gsize row, gsize column);

/* Asks for a file for B if that has the focus, and otherwise for A. */
void operand_pair_choose_file(OperandPair *self);

/* Files that are given to the window, not to one matrix, become A and B in turn. */
void operand_pair_open_file(OperandPair *self, const char *path);
