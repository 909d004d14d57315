/* Which files a child may use. It can always read the system's software, and never has a network.
 */
#pragma once

#include "device/child/warden/protocol.h"

#include <glib.h>

typedef struct {
    GPtrArray *rules; /* as the warden's command line has them */
} Confinement;

Confinement *confinement_new(void);
void confinement_free(Confinement *confinement);

/* A file, or a folder with all below it. Both refuse a personal folder, and return FALSE. */
gboolean confinement_allow_reading(Confinement *confinement, const char *path);
gboolean confinement_allow_writing(Confinement *confinement, const char *path);

/* The device files of NVIDIA's driver. */
void confinement_allow_card(Confinement *confinement);

/* Whether a folder holds the user's files at large, rather than one piece of work: the home folder,
 * one that contains it, the desktop, Documents or Downloads. */
gboolean folder_is_personal(const char *path);

/* A sentence for each gap. */
GPtrArray *confinement_describe_gaps(ConfinementGaps gaps);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Confinement, confinement_free)
