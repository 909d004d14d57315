/* What is counted for a line of a kernel. */
#pragma once

#include <glib.h>

typedef enum {
    PTX_GLOBAL_REQUESTS,
    PTX_SECTORS,
    PTX_LEAST_SECTORS, /* that could carry the same bytes */
    PTX_SHARED_REQUESTS,
    PTX_SHARED_PASSES,
    PTX_BANK_CONFLICTS,
    /* Of the shared requests, those that ptxas is apt to merge or rewrite. */
    PTX_UNSETTLED_REQUESTS,
    PTX_BRANCHES_MET, /* conditional ones, once for each warp */
    PTX_DIVERGENT_BRANCHES,
    /* Accesses by instructions that follow other rules: cp.async, wmma, ldmatrix and the like. */
    PTX_UNCOUNTED_ACCESSES,
    PTX_COUNT_KINDS,
} PtxCountKind;

typedef struct {
    guint64 of[PTX_COUNT_KINDS];
} PtxCounts;

static inline void ptx_counts_add(PtxCounts *sum, const PtxCounts *more)
{
    for (guint kind = 0; kind < PTX_COUNT_KINDS; kind++)
        sum->of[kind] += more->of[kind];
}
