#pragma once

#include "precision/precision-view.h"

/* Its inputs are "expression", "variables", "from", "to", "row" (a Row), "cpu" and "gpu". */
#define SWEEP_TYPE_VIEW (sweep_view_get_type())
G_DECLARE_FINAL_TYPE(SweepView, sweep_view, SWEEP, VIEW, PrecisionView)
