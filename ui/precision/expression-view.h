#pragma once

#include "precision/precision-view.h"

/* Its inputs are "expression", "variables", "row" (a Row), "cpu" and "gpu" (0 to 2). */
#define EXPRESSION_TYPE_VIEW (expression_view_get_type())
G_DECLARE_FINAL_TYPE(ExpressionView, expression_view, EXPRESSION, VIEW, PrecisionView)
