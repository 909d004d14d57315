/* Sum: the same numbers added in eight ways on both sides. */
#pragma once

#include "precision/precision-view.h"

#define SUM_TYPE_VIEW (sum_view_get_type())
G_DECLARE_FINAL_TYPE(SumView, sum_view, SUM, VIEW, PrecisionView)
