/* Sweep: an expression's error over a range, on both sides. */
#pragma once

#include "precision/precision-view.h"

#define SWEEP_TYPE_VIEW (sweep_view_get_type())
G_DECLARE_FINAL_TYPE(SweepView, sweep_view, SWEEP, VIEW, PrecisionView)
