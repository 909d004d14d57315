/* The shape of a kernel's launch. */
#pragma once

#include "device/device.h"

G_BEGIN_DECLS

/* What goes between <<< and >>>. */
typedef struct {
    Dim3 grid, block;
    gsize shared_bytes;
    gboolean cooperative; /* every block resident at once, or no launch; GPUs only */
    Dim3 cluster;         /* blocks that run side by side, from Hopper on; zeros for none */
    gboolean overlaps;    /* it may start early, since it waits as in kernels/overlap.cuh */
} Launch;

static inline guint64 dim3_volume(Dim3 size)
{
    return (guint64)size.x * size.y * size.z;
}

static inline gboolean dim3_is_equal(Dim3 first, Dim3 second)
{
    return first.x == second.x && first.y == second.y && first.z == second.z;
}

static inline guint64 divide_up(guint64 count, guint64 step)
{
    return (count + step - 1) / step;
}

/* Enough blocks to give each of width × height items a thread. */
Launch launch_covering(guint64 width, guint64 height, Dim3 block);

/* CUDA only says "invalid value"; this names the limit exceeded, as a DEVICE_FAULT. */
gboolean launch_check(const Launch *launch, const Device *device, GError **error);

G_END_DECLS
