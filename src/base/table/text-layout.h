/* Private to src/base/table: where the numbers are in delimited text. */
#pragma once

#include "base/table/cell.h"
#include "base/table/readers.h"

typedef struct {
    Span text;
    gsize number;
} TextLine;

typedef struct {
    char separator;
    GArray *lines; /* of TextLine: the rows of numbers */
    /* The cells before the numbers in each row, and whether labels follow them. */
    gsize leading_cells, columns;
    gboolean labels_follow;
} TextLayout;

/* Chooses the separator and sets titles, headers, comments and labels aside, with a note for
 * each. What might be a mistyped number is never set aside, so that it gets an error. */
gboolean text_layout_find(TextLayout *layout, Span text, const Reading *reading, GError **error);
void text_layout_clear(TextLayout *layout);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextLayout, text_layout_clear)
