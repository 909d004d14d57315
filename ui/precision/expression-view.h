/* Expression: one expression in every format on both sides, taken apart step by step. */
#pragma once

#include "precision/precision-view.h"

#define EXPRESSION_TYPE_VIEW (expression_view_get_type())
G_DECLARE_FINAL_TYPE(ExpressionView, expression_view, EXPRESSION, VIEW, PrecisionView)
