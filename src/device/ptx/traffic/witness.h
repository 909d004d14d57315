/* An observer that is told of single accesses, and finds the whole request that each was part of.
 */
#pragma once

#include "device/ptx/traffic/meter.h"

typedef struct {
    Dim3 block, thread;
    guint line; /* the innermost */
    guint64 address;
    guint bytes;
    gboolean is_write;

    gboolean is_found;
    PtxRequestSample found; /* the first request that fits */
} PtxWanted;

/* Fills in `wanted`, an array of PtxWanted that must outlive it. Free it with g_free(). */
PtxObserver *ptx_witness_new(GArray *wanted);
