#pragma once

#include "precision/precision-view.h"

/* Its inputs are "source" (a SumPattern, or the next for numbers given), "count", "numbers" and
 * "file". */
#define SUM_TYPE_VIEW (sum_view_get_type())
G_DECLARE_FINAL_TYPE(SumView, sum_view, SUM, VIEW, PrecisionView)
