/* One piece of work for the device, checked and ready: what a stream is given, and what a graph's
 * node holds. */
#pragma once

#include "runtime/allocation.h"
#include "runtime/host/past.h"

typedef struct Kernel Kernel;

typedef struct {
    Kernel *kernel;
    Launch launch;
    GBytes *arguments; /* laid out as the kernel's parameters are */
} KernelWork;

/* One side of a transfer: rows that are `pitch` apart, in planes that are `plane_pitch` apart. */
typedef struct {
    guint64 address, pitch, plane_pitch;
} TransferSide;

typedef struct {
    TransferSide from, to;
    CudaExtent extent;          /* x in bytes */
    CudaCopyKind kind;          /* of a copy */
    guint value, element_bytes; /* of a fill */
} Transfer;

typedef struct {
    CudaNodeKind kind;
    const char *call; /* that asked for it, and where */
    JournalSite site;
    gboolean is_awaited; /* that call returns only when it is done */
    KernelWork kernel;
    Graph *graph; /* its own */
    Allocation *allocation;
    union {
        Transfer transfer;
        CudaHostNode host;
        Event *event;
    };
} Work;

/* For the call in progress. */
Work work_new(CudaNodeKind kind);
Work work_copy(const Work *work);
void work_clear(Work *work);

/* Does it now, unless a kernel has failed. It comes after `past`, and is added to that. */
CudaError work_perform(const Work *work, guint stream, Past *past);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Work, work_clear)
