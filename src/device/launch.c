/* Works out a grid that covers some work, and checks a launch against a device's limits. */
#include "device/launch.h"

#include "device/fault.h"

#include <glib/gi18n.h>

Launch launch_covering(guint64 width, guint64 height, Dim3 block)
{
    return (Launch){{divide_up(width, block.x), divide_up(height, block.y), 1}, block, 0};
}

static char *axis_exceeded(const char *what, Dim3 size, Dim3 most)
{
    const guint sizes[] = {size.x, size.y, size.z}, limits[] = {most.x, most.y, most.z};
    for (int axis = 0; axis < 3; axis++)
        if (sizes[axis] == 0 || sizes[axis] > limits[axis])
            /* Translators: "gridDim.y is 70000, but this device takes only 1 to 65535." */
            return g_strdup_printf(_("%s.%c is %u, but this device takes only 1 to %u."), what,
                                   'x' + axis, sizes[axis], limits[axis]);
    return NULL;
}

static char *limit_exceeded(const Launch *launch, const Device *device)
{
    char *reason = axis_exceeded("blockDim", launch->block, device->max_block);
    if (!reason)
        reason = axis_exceeded("gridDim", launch->grid, device->max_grid);
    if (reason)
        return reason;
    if (dim3_volume(launch->block) > device->max_block_threads)
        return g_strdup_printf(
            _("The block has %u threads, but this device takes at most %u in one block."),
            (guint)dim3_volume(launch->block), device->max_block_threads);
    if (launch->shared_bytes > device->max_block_shared)
        return g_strdup_printf(
            _("The block asks for %zu bytes of shared memory, but this device gives at most %zu."),
            launch->shared_bytes, device->max_block_shared);
    return NULL;
}

gboolean launch_check(const Launch *launch, const Device *device, GError **error)
{
    g_autofree char *reason = limit_exceeded(launch, device);
    return !reason ||
           fault_set(error, device, FAULT_INVALID_CONFIGURATION, "cudaLaunchKernel", reason);
}
