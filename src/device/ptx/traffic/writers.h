/* An observer that notes which thread wrote each entry of global memory. */
#pragma once

#include "device/ptx/run.h"

#define PTX_MOST_WRITTEN_ENTRIES (1U << 20)

/* An entry holds 0 if no thread wrote it, and else the last that did: its number in the grid, from
 * 1, with this bit set if another wrote it too. */
#define PTX_SEVERAL_WRITERS (1U << 31)

/* The start of one region, in entries as wide as the narrowest write to it. */
typedef struct {
    gpointer owner;
    guint64 address, size;
    guint entry_bytes, count;
    guint32 *entries;
} PtxWritten;

typedef struct PtxWriters PtxWriters;

PtxWriters *ptx_writers_new(void);
void ptx_writers_free(PtxWriters *writers);
PtxObserver *ptx_writers_get_observer(PtxWriters *writers);

/* Of PtxWritten: the first few regions that were written. It is empty if threads cannot be told by
 * a number, because they are too many or because kernels launched kernels. */
const GPtrArray *ptx_writers_list(const PtxWriters *writers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxWriters, ptx_writers_free)
