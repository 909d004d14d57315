/* The blocks laid over C, with a legend. The pointer or the arrow keys name an entry's thread. */
#pragma once

#include "matrix/diagnosis/coverage.h"

#include <gtk/gtk.h>

#define COVERAGE_TYPE_VIEW (coverage_view_get_type())
G_DECLARE_FINAL_TYPE(CoverageView, coverage_view, COVERAGE, VIEW, GtkBox)

/* Borrows `coverage`, which may be NULL, until the next call. */
void coverage_view_show(CoverageView *self, const Coverage *coverage);
