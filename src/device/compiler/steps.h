/* Runs the commands of a build, confined, side by side, and from the cache where that has them. */
#pragma once

#include "device/child/child.h"

#define STEP_MOST_SECONDS 600

/* Where, and how, all the steps of one build run. */
typedef struct {
    const char *folder;
    const Confinement *confinement; /* NULL for none */
    /* A hash of all that the steps read but the system's headers; NULL to leave the cache out. */
    const char *fingerprint;
} Workshop;

typedef struct {
    GStrv command;
    GStrv products; /* the files that it makes in the folder; NULL if it is not to be cached */

    GString *log; /* all that it printed */
    gboolean has_succeeded;
    GError *error;
} Step;

/* Takes both lists. */
Step *step_new(GStrv command, GStrv products);
void step_free(Step *step);

/* Fails only if a step could not be started, passed a limit or was cancelled. */
gboolean steps_run(const Workshop *workshop, Step *const *steps, guint count, Progress *progress,
                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Step, step_free)
