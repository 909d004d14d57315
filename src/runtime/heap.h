/* malloc and free in kernels. Each block is an allocation of its own, so overruns are seen. */
#pragma once

#include <glib.h>

/* As PtxServices wants them, given a pointer to whether the run is a trial. */
guint64 heap_allocate(gpointer is_trial, guint64 size);
void heap_release(gpointer unused, guint64 address);

void heap_release_all(void);
