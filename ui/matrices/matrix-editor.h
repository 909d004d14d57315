/* One operand: its size, its menu, a grid to type in, and a line for what needs saying about it.
 * "finished" is emitted when Tab leaves the last cell. */
#pragma once

#include "grid/number-grid.h"
#include "lab-page.h"
#include "matrix/draft.h"

#define MATRIX_TYPE_EDITOR (matrix_editor_get_type())
G_DECLARE_FINAL_TYPE(MatrixEditor, matrix_editor, MATRIX, EDITOR, GtkBox)

/* The draft must outlive it. */
MatrixEditor *matrix_editor_new(Draft *draft, Operand which);

/* Pass on what the draft tells its watcher. */
void matrix_editor_follow_draft(MatrixEditor *self, gboolean finished);

/* Cells that this type cannot hold exactly are flagged. */
void matrix_editor_set_type(MatrixEditor *self, FloatFormat type);

/* Marks the size that keeps A and B from multiplying. */
void matrix_editor_set_mismatched(MatrixEditor *self, gboolean mismatched);

/* Takes in what is being typed. FALSE if it is not a number, which the editor then says. */
gboolean matrix_editor_commit(MatrixEditor *self);

void matrix_editor_open_file(MatrixEditor *self, const char *path);
NumberGrid *matrix_editor_get_grid(MatrixEditor *self);
