/* A for loop over all the cores. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef void (*ParallelBody)(gsize index, gpointer data);

/* Calls `body` once for each index below `count`, spread over the cores, and returns when all
 * have finished. The caller works too, so calls may nest and may come from several threads. */
void parallel_for(gsize count, ParallelBody body, gpointer data);

guint parallel_thread_count(void);

G_END_DECLS
