/* What a traced run saw. Plain data, since it is written by the child and outlives it. */
#pragma once

#include "device/launch.h"

#define TRACE_MAX_ARRAYS 32
#define TRACE_MAX_EVENTS 64
#define TRACE_MAX_SITES 256
#define TRACE_WARP 32

/* The run's buffers come first, in their order, and then each shared array. */
typedef struct {
    char name[48];
    gboolean is_shared, is_dynamic;
    guint64 bytes, element_bytes;
    guint64 row_length;    /* 1 unless it is a shared array of several dimensions */
    guint64 bytes_reached; /* the end of the furthest access within it */
} TraceArray;

typedef struct {
    Dim3 block, thread;
    guint32 code; /* an offset into the build */
    guint line;   /* 0 until sandbox_find_lines() */
} TracePlace;

typedef enum {
    TRACE_READ_OUTSIDE,
    TRACE_WRITE_OUTSIDE,
    TRACE_WRITE_TO_INPUT,
    TRACE_READ_UNWRITTEN,
    /* In these `other` is the earlier access, and nothing orders the two. */
    TRACE_WRITE_AFTER_WRITE,
    TRACE_READ_AFTER_WRITE,
    TRACE_WRITE_AFTER_READ,
    TRACE_SAME_VALUE_TWICE,
    TRACE_WARP_IN_STEP, /* volatile accesses within one warp */
    /* In these `place` waits at a barrier and `other` does not. */
    TRACE_BARRIER_LEFT,  /* it has ended */
    TRACE_BARRIER_SPLIT, /* it waits at another */
    TRACE_EVENT_KINDS,
} TraceEventKind;

/* The first event of its kind at one place in the code. */
typedef struct {
    TraceEventKind kind;
    guint array;
    gint64 index;
    TracePlace place, other;
    guint64 count;
} TraceEvent;

/* One load or store in the code, as the warps of the first block made it. The cost is in 32-byte
 * sectors for global memory, and in passes over the banks for shared memory. */
typedef struct {
    guint32 code;
    guint line;
    guint array;
    gboolean is_write;
    guint requests, cost, least_cost; /* sums over the requests */
} TraceSite;

/* Threads are numbered through the whole grid from 1, x fastest. 0 is nobody. */
typedef struct {
    guint64 first, second;
} TraceWriters;

typedef struct {
    TraceArray arrays[TRACE_MAX_ARRAYS];
    TraceEvent events[TRACE_MAX_EVENTS];
    TraceSite sites[TRACE_MAX_SITES];
    guint array_count, event_count, site_count;
    guint64 blocks_traced;
    gboolean complete; /* every block ran to its end */
} KernelTrace;

static inline Dim3 dim3_at(Dim3 size, guint64 number)
{
    return (Dim3){number % size.x, number / size.x % size.y, number / size.x / size.y};
}

static inline TracePlace trace_place_of(const Launch *launch, guint64 thread, guint32 code)
{
    guint64 threads = dim3_volume(launch->block);
    return (TracePlace){dim3_at(launch->grid, (thread - 1) / threads),
                        dim3_at(launch->block, (thread - 1) % threads), code, 0};
}

static inline const TraceEvent *trace_find(const KernelTrace *trace, TraceEventKind kind,
                                           gboolean shared)
{
    for (guint i = 0; i < trace->event_count; i++)
        if (trace->events[i].kind == kind &&
            trace->arrays[trace->events[i].array].is_shared == shared)
            return &trace->events[i];
    return NULL;
}
