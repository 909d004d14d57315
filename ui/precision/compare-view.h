#pragma once

#include "precision/precision-view.h"

/* Its inputs are "first", "second", "first-file", "second-file", "type" and "tolerance". */
#define COMPARE_TYPE_VIEW (compare_view_get_type())
G_DECLARE_FINAL_TYPE(CompareView, compare_view, COMPARE, VIEW, PrecisionView)
