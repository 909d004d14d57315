/* malloc and free in kernels. Each block is an allocation of its own, so overruns are seen. */
#pragma once

#include <glib.h>

/* One run's use of the heap. */
typedef struct {
    GPtrArray *to_undo; /* what a run that must leave no trace allocated; NULL for a real one */
    guint64 used_before;
} HeapUse;

HeapUse heap_begin(gboolean leaves_no_trace);
void heap_end(HeapUse *use);

/* As PtxServices wants them, given a HeapUse. */
guint64 heap_allocate(gpointer use, guint64 size);
void heap_release(gpointer use, guint64 address);

/* After a reset has freed all memory. */
void heap_forget(void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeapUse, heap_end)
