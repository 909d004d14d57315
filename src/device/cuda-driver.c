/* Loads the driver's library, once and only when it is needed. */
#include "device/cuda-driver.h"

#include "base/errors.h"

#include <glib/gi18n.h>

static gpointer load(gpointer unused)
{
    static CudaDriver driver;
    static const char *const names[] = {CUDA_DRIVER_FUNCTIONS(SHARED_LIBRARY_NAME) NULL};
    return shared_library_load("libcuda.so.1", names, &driver) ? &driver : NULL;
}

const CudaDriver *cuda_driver(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    const CudaDriver *driver = g_once(&once, load, NULL);
    if (!driver)
        fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("No NVIDIA driver was found."));
    return driver;
}
