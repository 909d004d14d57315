/* Runs the commands of a build. */
#include "device/compiler/steps.h"

#include "base/errors.h"
#include "base/parallel.h"
#include "device/compiler/cache.h"

#include <glib/gi18n.h>

#define MOST_LOG_BYTES (16 << 20)

typedef struct {
    const Workshop *workshop;
    Step *const *steps;
    Progress *progress;
} Batch;

Step *step_new(GStrv command, GStrv products)
{
    Step step = {.command = command, .products = products, .log = g_string_new(NULL)};
    return g_memdup2(&step, sizeof step);
}

void step_free(Step *step)
{
    if (!step)
        return;
    g_strfreev(step->command);
    g_strfreev(step->products);
    g_string_free(step->log, TRUE);
    g_clear_error(&step->error);
    g_free(step);
}

static GStrv make_environment(const char *folder)
{
    GStrv environment = g_environ_setenv(g_get_environ(), "TMPDIR", folder, TRUE);
    environment = g_environ_setenv(environment, "PWD", folder, TRUE);
    /* The logs are read in English, and a ccache that poses as g++ could not reach its files. */
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    return g_environ_setenv(environment, "CCACHE_DISABLE", "1", TRUE);
}

static void run_step(gsize index, gpointer data)
{
    const Batch *batch = data;
    const Workshop *workshop = batch->workshop;
    Step *step = batch->steps[index];
    if (step->has_succeeded)
        return;

    g_auto(GStrv) environment = make_environment(workshop->folder);
    ChildRequest request = {
        .arguments = (const char *const *)step->command,
        .environment = (const char *const *)environment,
        .folder = workshop->folder,
        .confinement = workshop->confinement,
        .limits = {.seconds = STEP_MOST_SECONDS,
                   .memory_bytes = child_memory_limit(),
                   .output_bytes = MOST_LOG_BYTES},
    };
    ChildOutcome outcome;
    if (!child_collect(&request, batch->progress, step->log, &outcome, &step->error))
        return;
    step->has_succeeded = child_succeeded(&outcome);
    if (outcome.ending == CHILD_OUT_OF_TIME)
        fail(&step->error, LOCKSTEP_ERROR_TOO_LARGE,
             _("The compiler was stopped after %d seconds."), STEP_MOST_SECONDS);
    else if (outcome.ending == CHILD_OUT_OF_MEMORY)
        fail(&step->error, LOCKSTEP_ERROR_TOO_LARGE, _("The compiler ran out of memory."));
}

gboolean steps_run(const Workshop *workshop, Step *const *steps, guint count, Progress *progress,
                   GError **error)
{
    g_autoptr(GPtrArray) cached = g_ptr_array_new();
    for (guint i = 0; i < count && workshop->fingerprint; i++)
        if (steps[i]->products)
            g_ptr_array_add(cached, steps[i]);
    gboolean is_missing = cached->len > 0 && !step_cache_restore(workshop, cached);
    parallel_for(count, run_step,
                 &(Batch){.workshop = workshop, .steps = steps, .progress = progress});
    if (is_missing)
        step_cache_store(workshop, cached);
    for (guint i = 0; i < count; i++) {
        if (steps[i]->error) {
            g_propagate_error(error, g_steal_pointer(&steps[i]->error));
            return FALSE;
        }
    }
    return TRUE;
}
