/* Unpacks pinned Python wheels into a folder. pip does the fetching, so the user's own index,
 * proxy and certificates apply. */
#pragma once

#include "base/progress.h"

typedef struct {
    const char *requirements; /* as pip reads them, each with its hashes */
    guint64 bytes;            /* that pip writes on the way: the wheels, and what they hold */
} Wheels;

/* `folder` appears only once it is whole. Runs that overlap take turns, and the later does
 * nothing. The error holds pip's own last words. */
gboolean wheels_fetch(const Wheels *wheels, const char *folder, Progress *progress, GError **error);
