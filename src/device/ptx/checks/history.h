/* The last accesses to each word of a memory, or to each byte where words are shared out. */
#pragma once

#include "device/ptx/checks/order.h"

#define PTX_PAGE_BYTES 512

typedef struct {
    PtxTime time;
    guint32 thread : 15;
    guint32 is_repeat : 1; /* of a write: another thread has stored the same value, unordered */
    guint32 site : 16;
} PtxStamp;

typedef struct {
    PtxStamp write, atomic;
    PtxStamp reads[2]; /* the latest, and one by another thread that is not ordered before it */
} PtxCell;

typedef struct {
    guint64 number;
    guint shift; /* a cell stands for 2 to this power bytes */
    PtxCell *cells;
} PtxPage;

typedef struct {
    GHashTable *pages;
    GQueue by_age;
    gsize bytes;
    gboolean has_forgotten; /* its oldest pages, for want of room */
    PtxPage *recent[64];
} PtxHistory;

PtxHistory *ptx_history_new(void);
void ptx_history_free(PtxHistory *history);

PtxPage *ptx_history_find_page(PtxHistory *history, guint64 number, guint bytes);

/* The cells of an aligned access, which are valid until the next call. */
static inline PtxCell *ptx_history_cells(PtxHistory *history, guint64 address, guint bytes,
                                         guint *count)
{
    guint64 number = address / PTX_PAGE_BYTES;
    PtxPage *page = history->recent[number % G_N_ELEMENTS(history->recent)];
    if (!page || page->number != number || bytes >> page->shift == 0)
        page = ptx_history_find_page(history, number, bytes);
    *count = bytes >> page->shift;
    return &page->cells[address % PTX_PAGE_BYTES >> page->shift];
}
