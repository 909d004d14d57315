/* Opens a library with dlopen(), and looks up its functions. */
#include "device/shared-library.h"

#include "config.h"

#include <dlfcn.h>

gboolean shared_library_load(const char *file, const char *const *names, gpointer functions)
{
    g_autofree char *in_toolkit = g_build_filename(CUDA_LIBRARY_DIR, file, NULL);
    void *library = dlopen(file, RTLD_LAZY);
    if (!library)
        library = dlopen(in_toolkit, RTLD_LAZY);
    for (gsize i = 0; library && names[i]; i++) {
        void *address = dlsym(library, names[i]);
        if (!address)
            return FALSE;
        memcpy((char *)functions + i * sizeof address, &address, sizeof address);
    }
    return library != NULL;
}
