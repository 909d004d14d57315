/* The two products and their difference, which scroll, zoom and select as one, and their times. */
#pragma once

#include "grid/number-grid.h"
#include "matrix/matmul-result.h"

#include <adwaita.h>

#define RESULT_TYPE_VIEW (result_view_get_type())
G_DECLARE_FINAL_TYPE(ResultView, result_view, RESULT, VIEW, GtkBox)

/* Takes a reference. NULL empties the view. */
void result_view_show(ResultView *self, MatmulResult *result);

GridView *result_view_get_view(ResultView *self);

/* Shows the numbers round an entry, and selects it. */
void result_view_go_to(ResultView *self, gsize row, gsize column);
