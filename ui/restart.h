/* Some CUDA errors cost a process the GPU for good. A restart replaces the process, and passes the
 * lab to the new one in memory, so that inputs too large for the autosave come back too. */
#pragma once

#include "lab/lab.h"

/* Keeps the lab, and the number of the window's autosave, for restart_if_requested(). */
gboolean restart_request(const Lab *lab, guint autosave_number, GError **error);

/* The last thing main() does. Returns only if there is no restart to make. */
void restart_if_requested(void);

/* What the previous process left, or NULL and 1. Call it before any thread starts. */
Lab *restart_take_lab(guint *autosave_number);
