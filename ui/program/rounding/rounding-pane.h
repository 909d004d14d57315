/* Shows a study of rounding, or offers one.
 *
 * Signal "line-activated" (guint line, const char *file): the user wants to see this line. */
#pragma once

#include "program/result.h"

#include <adwaita.h>

#define ROUNDING_TYPE_PANE (rounding_pane_get_type())
G_DECLARE_FINAL_TYPE(RoundingPane, rounding_pane, ROUNDING, PANE, AdwBin)

/* `result` is borrowed until the next call. NULL is for a run that has not ended. */
void rounding_pane_show(RoundingPane *self, const ProgramResult *result);
