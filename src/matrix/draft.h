/* A and B as the user is editing them, with one undo history for both. One thread only. */
#pragma once

#include "matrix/sheet.h"

typedef enum { OPERAND_A, OPERAND_B, OPERAND_COUNT } Operand;

/* Older steps are forgotten once the history holds more than this. The latest always stays. */
#define DRAFT_UNDO_BYTES ((gsize)1 << 30)

typedef struct Draft Draft;

/* Called before and after each change. A table is changed in place unless someone else holds it,
 * so a view should let go of it at the first call. */
typedef void (*DraftWatch)(gpointer watcher, Operand which, gboolean finished);

/* Both operands start as a single zero. */
Draft *draft_new(DraftWatch watch, gpointer watcher);
void draft_free(Draft *draft);

const Sheet *draft_get_sheet(const Draft *draft, Operand which);
Table *draft_get_table(const Draft *draft, Operand which);

/* The cell as it was typed, or else its number. Valid until the next change, or as `buffer` is. */
const char *draft_get_text(const Draft *draft, Operand which, gsize row, gsize column,
                           char buffer[NUMBER_BUFFER_SIZE]);

/* Whether `type` holds the very number that the cell stands for. */
gboolean draft_is_exact(const Draft *draft, Operand which, gsize row, gsize column,
                        FloatFormat type);

/* Each of these is one undo step, and changes nothing if it fails. */
gboolean draft_type(Draft *draft, Operand which, gsize row, gsize column, const char *text,
                    GError **error);
gboolean draft_resize(Draft *draft, Operand which, gsize rows, gsize columns, GError **error);
void draft_replace(Draft *draft, Operand which, Table *table);
void draft_replace_sheet(Draft *draft, Operand which, const Sheet *sheet);

/* Lays `patch` over the matrix, which grows if it has to. */
gboolean draft_paste(Draft *draft, Operand which, gsize row, gsize column, const Table *patch,
                     GError **error);

/* Makes the latest step one with the step before it. */
void draft_join_steps(Draft *draft);
void draft_forget_history(Draft *draft);

gboolean draft_can_undo(const Draft *draft);
gboolean draft_can_redo(const Draft *draft);
gboolean draft_undo(Draft *draft, GError **error);
gboolean draft_redo(Draft *draft, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)
