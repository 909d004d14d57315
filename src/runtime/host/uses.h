/* A piece of work that has been given to the GPU, and the bytes that it uses. Within a call. */
#pragma once

#include "runtime/checking/check.h"

typedef struct {
    Allocation *allocation;
    PtxUse use;
    guint64 start, end;        /* offsets */
    const ByteSet *bytes;      /* which of those; NULL for all */
    const PtxTouched *touched; /* of a kernel */
} Use;

typedef struct {
    HostAct act; /* without the use and the place */
    GArray *uses;
    gboolean is_whole;   /* or it may use more than these */
    gboolean is_awaited; /* by the call that asks for it */
    guint identity;      /* the same for the same work on the same memory */
    guint64 kept_bytes;  /* about how much memory this takes */
    PtxFootprint *footprint;
    GPtrArray *own_sets;
} Task;

/* For the call in progress, with no uses. */
Task *task_new(guint stream);

/* For a launch, a copy or a fill that has just been done. */
Task *task_new_for_work(const Work *work, guint stream);
void task_free(Task *task);

/* Passes over an address that is in no allocation. */
void task_add_use(Task *task, guint64 address, guint64 bytes, PtxUse use);

/* Whether any of these bytes lies between the first and the last of one of its uses. */
gboolean task_spans(const Task *task, guint64 address, guint64 bytes);

/* The first offset that it uses of these, or that both use; or BYTE_SET_NONE. */
guint64 use_find(const Use *use, guint64 start, guint64 end);
guint64 use_find_common(const Use *first, const Use *second);

/* The instruction of a kernel that makes the use at this offset; NULL for other work. */
const PtxTouch *use_find_touch(const Use *use, guint64 offset);

HostAct task_describe(const Task *task, const Use *use, guint64 offset);
