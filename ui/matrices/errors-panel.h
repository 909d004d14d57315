/* The whole case for a verdict: every detail, a histogram of both sides' errors, and who won. */
#pragma once

#include "matrix/matrix-inputs.h"

#include <adwaita.h>

#define ERRORS_TYPE_PANEL (errors_panel_get_type())
G_DECLARE_FINAL_TYPE(ErrorsPanel, errors_panel, ERRORS, PANEL, AdwBin)

/* NULL empties it. */
void errors_panel_show(ErrorsPanel *self, const MatmulResult *result);

/* Replaces the sentence about speed with where the GPU overtakes. The inputs give every choice. */
void errors_panel_find_crossover(ErrorsPanel *self, const MatrixInputs *inputs);
