#pragma once

#include "matrix/matmul-result.h"

#include <adwaita.h>

/* The whole case for a verdict: every detail, a histogram of both sides' errors, and who won. */
#define ERRORS_TYPE_PANEL (errors_panel_get_type())
G_DECLARE_FINAL_TYPE(ErrorsPanel, errors_panel, ERRORS, PANEL, AdwBin)

/* NULL empties it. */
void errors_panel_show(ErrorsPanel *self, const MatmulResult *report);

/* Replaces the sentence about speed. */
void errors_panel_show_speed(ErrorsPanel *self, const char *sentence);
