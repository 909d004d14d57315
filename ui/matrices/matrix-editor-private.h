/* What the editor's three files share. */
#pragma once

#include "matrices/matrix-editor.h"

struct _MatrixEditor {
    GtkBox parent_instance;
    GtkLabel *title, *message;
    GtkSpinButton *rows, *columns, *seed;
    GtkEditable *constant;
    GtkMenuButton *fill_button, *file_button;
    AdwBin *frame;

    Draft *draft;
    Operand which;
    FloatFormat type;
    NumberGrid *grid;
    GridView *view;
    gboolean showing_size; /* the spin buttons are being set, not turned */

    GtkText *entry; /* floats over the cell being typed in */
    gboolean editing;
    gboolean arrows_commit; /* as they do after typing over a cell, but not after F2 */
    GridPlace edited;
    gsize tab_start; /* the column that Enter returns to after a run of Tabs */
};

/* NULL goes back to describing the cell under the cursor. */
void matrix_editor_say(MatrixEditor *self, const char *message);
void matrix_editor_complain(MatrixEditor *self, const GError *error);

/* matrix-editor-typing.c */
void matrix_editor_set_up_typing(MatrixEditor *self, GtkOverlay *frame);
void matrix_editor_stop_editing(MatrixEditor *self);

/* matrix-editor-actions.c */
void matrix_editor_install_actions(GtkWidgetClass *widget);
