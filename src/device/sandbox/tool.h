/* Runs the host compiler and its companions. Worker threads only. */
#pragma once

#include "base/progress.h"

/* Runs `arguments` in `folder` under limits of time and memory, and returns all that it printed.
 * `*succeeded` says whether it exited with status 0. A missing program is
 * LOCKSTEP_ERROR_UNAVAILABLE. */
char *tool_run(const char *const *arguments, const char *folder, gboolean *succeeded,
               Progress *progress, GError **error);

/* A private temporary folder, removed with the files in it when it is freed. */
typedef char Scratch;

Scratch *scratch_new(GError **error);
gboolean scratch_write(const Scratch *scratch, const char *name, gconstpointer data, gsize bytes,
                       GError **error);
void scratch_free(Scratch *scratch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)
