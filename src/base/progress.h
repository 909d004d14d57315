/* How a long job says where it is and learns that it should stop.
 * Every function accepts NULL, which reports nothing and is never cancelled. */
#pragma once

#include <glib.h>

typedef struct _GCancellable GCancellable;

typedef struct Progress Progress;

/* Called on the job's thread. `fraction` runs from 0 to 1 over the whole job. */
typedef void (*ProgressWatch)(gpointer watcher, const char *phase, double fraction);

Progress *progress_new(ProgressWatch watch, gpointer watcher);
void progress_free(Progress *progress);

/* Job's thread. Names the next phase, which takes the part `from` to `to` of the whole job. */
void progress_phase(Progress *progress, const char *phase, double from, double to);

/* Job's thread. Reports how much of the phase is done; fails with G_IO_ERROR_CANCELLED. */
gboolean progress_step(Progress *progress, double fraction, GError **error);

/* Any thread. */
void progress_cancel(Progress *progress);
gboolean progress_check(Progress *progress, GError **error);
GCancellable *progress_get_cancellable(Progress *progress);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)
