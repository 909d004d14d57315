/* Some CUDA errors cost a process the GPU for good. A restart replaces the process, and passes
 * the tabs' state to the new one in memory, so that nothing is left on disk. */
#pragma once

#include <glib.h>

/* Keeps `state`, an a{sv}, for restart_if_requested(). */
gboolean restart_request(GVariant *state, GError **error);

/* The last thing main() does. Returns only if there is no restart to make. */
void restart_if_requested(void);

/* The state that the previous process left, or NULL. Call it before any thread starts. */
GVariant *restart_take_state(void);
