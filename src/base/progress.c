/* Scales a phase's progress to the whole job's, and holds the job's GCancellable. */
#include "base/progress.h"

#include <gio/gio.h>

struct Progress {
    GCancellable *cancellable;
    ProgressWatch watch;
    gpointer watcher;
    char *phase;
    double from, to;
};

Progress *progress_new(ProgressWatch watch, gpointer watcher)
{
    Progress *progress = g_new(Progress, 1);
    *progress = (Progress){g_cancellable_new(), watch, watcher, g_strdup(""), 0, 1};
    return progress;
}

void progress_free(Progress *progress)
{
    if (!progress)
        return;
    g_object_unref(progress->cancellable);
    g_free(progress->phase);
    g_free(progress);
}

void progress_phase(Progress *progress, const char *phase, double from, double to)
{
    if (!progress)
        return;
    g_free(progress->phase);
    progress->phase = g_strdup(phase);
    progress->from = from;
    progress->to = to;
    progress_step(progress, 0, NULL);
}

gboolean progress_step(Progress *progress, double fraction, GError **error)
{
    if (progress && progress->watch)
        progress->watch(progress->watcher, progress->phase,
                        progress->from + CLAMP(fraction, 0, 1) * (progress->to - progress->from));
    return progress_check(progress, error);
}

void progress_cancel(Progress *progress)
{
    g_cancellable_cancel(progress_get_cancellable(progress));
}

gboolean progress_check(Progress *progress, GError **error)
{
    return !g_cancellable_set_error_if_cancelled(progress_get_cancellable(progress), error);
}

GCancellable *progress_get_cancellable(Progress *progress)
{
    return progress ? progress->cancellable : NULL;
}
