/* Which bytes of global memory a launch read and wrote, and at which lines.
 *
 * It sees loads, stores and atomics, but not textures, surfaces or a printf's %s. */
#pragma once

#include "device/ptx/byte-set.h"
#include "device/ptx/checks.h"

#define PTX_USES (PTX_UPDATES_ATOMICALLY + 1)

/* What one instruction did to one region. */
typedef struct {
    PtxUse use;
    gboolean is_ordered; /* atomic or volatile */
    PtxPlace first;      /* the first thread to get there */
    guint64 start, end;  /* all that it touched lies between these offsets */
    guint bytes;         /* for each thread */
} PtxTouch;

typedef struct {
    guint64 address, size;
    gpointer owner;           /* the region's */
    ByteSet *bytes[PTX_USES]; /* by offset; NULL if there was no such use */
    GArray *touches;          /* of PtxTouch, in the order in which they began */
} PtxTouched;

typedef struct PtxFootprint PtxFootprint;

PtxFootprint *ptx_footprint_new(void);
PtxFootprint *ptx_footprint_ref(PtxFootprint *footprint);
void ptx_footprint_unref(PtxFootprint *footprint);

/* For a PtxRequest. It adds to the footprint on every run. */
PtxObserver *ptx_footprint_get_observer(PtxFootprint *footprint);

/* Of PtxTouched, in the order first touched. */
const GPtrArray *ptx_footprint_list(const PtxFootprint *footprint);

/* Of the region that starts at this address; NULL if it was not touched. */
const PtxTouched *ptx_footprint_find(const PtxFootprint *footprint, guint64 address);

/* The first of this use whose span holds the offset, or NULL. */
const PtxTouch *ptx_touched_find(const PtxTouched *touched, PtxUse use, guint64 offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxFootprint, ptx_footprint_unref)
