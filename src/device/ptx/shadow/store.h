/* Shadows of numbers in memory, by their size and their place. Exact numbers take no room. */
#pragma once

#include "device/ptx/shadow/strip.h"

#define PTX_STORE_SIZES 4 /* 1, 2, 4 and 8 bytes */

typedef struct {
    GHashTable *strips[PTX_STORE_SIZES]; /* by an index divided by 32 */
    guint64 bytes, most_bytes;
    gboolean has_overflowed;
} PtxStore;

void ptx_store_init(PtxStore *store, guint64 most_bytes);
void ptx_store_clear(PtxStore *store);
void ptx_store_empty(PtxStore *store);

/* Numbers are known by their `size` in bytes and an index, which is their address over that. */

gboolean ptx_store_has_any(const PtxStore *store, guint size);

/* The strip that has this number as its entry `index % 32`, or NULL. */
PtxStrip *ptx_store_find(const PtxStore *store, guint size, guint64 index);

/* Each of `lanes` has its own index. Those of `to` must be exact so far. `from` may be NULL, for
 * exact numbers. */
void ptx_store_read(const PtxStore *store, guint size, const guint64 *indices, PtxLanes lanes,
                    PtxStrip *to);
void ptx_store_write(PtxStore *store, guint size, const guint64 *indices, PtxLanes lanes,
                     const PtxStrip *from);

/* These take addresses, and numbers of every size. */
void ptx_store_copy(PtxStore *store, guint64 to, guint64 from, guint64 bytes);
void ptx_store_forget(PtxStore *store, guint64 address, guint64 bytes);
