/* The few calls of CUDA's driver that running one kernel takes. */
#include "ptx/card.h"

#include <dlfcn.h>

static void *driver;

/* Each returns 0 for success. */
#define DRIVER(name, ...) ((int (*)(__VA_ARGS__))dlsym(driver, name))

gboolean card_is_here(void)
{
    void *context;
    return (driver = dlopen("libcuda.so.1", RTLD_NOW)) && DRIVER("cuInit", guint)(0) == 0 &&
           DRIVER("cuDevicePrimaryCtxRetain", void **, int)(&context, 0) == 0 &&
           DRIVER("cuCtxSetCurrent", void *)(context) == 0;
}

gboolean card_run_probe(Probe *probe)
{
    void *module, *kernel, *array;
    gsize bytes = sizeof probe->cases;
    if (DRIVER("cuModuleLoadData", void **, const char *)(&module, probe->ptx) != 0)
        return FALSE;
    int failed =
        DRIVER("cuModuleGetFunction", void **, void *, const char *)(&kernel, module, "test") ||
        DRIVER("cuMemAlloc_v2", void **, gsize)(&array, bytes) ||
        DRIVER("cuMemcpy", void *, void *, gsize)(array, probe->cases, bytes) ||
        DRIVER("cuLaunchKernel", void *, guint, guint, guint, guint, guint, guint, guint, void *,
               void **, void **)(kernel, PROBE_BLOCKS, 1, 1, PROBE_THREADS, 1, 1, 0, NULL,
                                 (void *[]){&array}, NULL) ||
        DRIVER("cuMemcpy", void *, void *, gsize)(probe->cases, array, bytes) ||
        DRIVER("cuMemFree_v2", void *)(array) || DRIVER("cuModuleUnload", void *)(module);
    g_assert_false(failed);
    return TRUE;
}
