/* Private to this folder: what the writers of boards share. */
#pragma once

#include "life/files/files.h"

#include <gio/gio.h>

/* The data that a FileWriter of boards is given. */
typedef struct {
    const LifeBoard *board;
    Progress *progress;
} LifeWriting;

gboolean life_write_png(GOutputStream *stream, gconstpointer writing, GError **error);
