/* Tensor maps, with which Hopper's kernels copy their tiles. */
#pragma once

#include "device/device.h"

/* The driver's description of a matrix of 16-bit numbers, for Hopper's copy engine. */
typedef struct {
    _Alignas(64) char opaque[128];
} TensorMap;

typedef struct {
    gconstpointer values; /* on the device */
    int rows, columns, pitch;
} TensorPlane;

/* One copy takes `box_rows` rows of 128 bytes, swizzled as wgmma reads them. */
gboolean tensor_map_encode(TensorMap *map, const Device *device, TensorPlane plane, guint box_rows,
                           GError **error);
