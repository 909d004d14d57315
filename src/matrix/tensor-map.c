/* Has the driver encode a tensor map. */
#include "matrix/tensor-map.h"

#include "config.h"

#ifdef HAVE_CUDA

#include "device/cuda-driver.h"
#include "matmul/launch-shapes.h"

gboolean tensor_map_encode(TensorMap *map, const Device *device, TensorPlane plane, guint box_rows,
                           GError **error)
{
    const CudaDriver *driver = cuda_driver(error);
    const cuuint64_t size[] = {plane.columns, plane.rows};
    const cuuint64_t row_bytes[] = {plane.pitch * sizeof(guint16)};
    const cuuint32_t box[] = {HOPPER_BOX, box_rows}, steps[] = {1, 1};
    CUtensorMap encoded;
    if (!driver ||
        !DRIVER_CALL(device, error, driver, cuTensorMapEncodeTiled, &encoded,
                     CU_TENSOR_MAP_DATA_TYPE_UINT16, 2, (void *)plane.values, size, row_bytes, box,
                     steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                     CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
        return FALSE;
    memcpy(map, &encoded, sizeof *map);
    return TRUE;
}

#else

gboolean tensor_map_encode(TensorMap *map, const Device *device, TensorPlane plane, guint box_rows,
                           GError **error)
{
    g_return_val_if_reached(FALSE);
}

#endif
