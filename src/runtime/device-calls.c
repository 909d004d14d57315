/* The calls about the device as a whole. A program sees one: the emulator, or the chosen card. */
#include "runtime/device-calls.h"

#include "runtime/array.h"
#include "runtime/capture.h"
#include "runtime/card.h"
#include "runtime/heap.h"
#include "runtime/module.h"
#include "runtime/profile.h"
#include "runtime/rounding/rounding.h"

#define GREATEST_PRIORITY (-5) /* an H200's */
#define DEVICE_FLAGS 0xff
#define MAPS_HOST_MEMORY 8 /* cudaDeviceMapHost, which is always on */

/* In the order of cudaLimit, as an H200 starts. Only the heap's binds the emulator. */
static const gsize first_limits[LIMIT_COUNT] = {1024, 8650752, 8 << 20, 0, 2048, 64, 11796480};

static struct {
    gsize limits[LIMIT_COUNT];
    gboolean has_limit[LIMIT_COUNT];
    guint flags;
    int cache_preference, bank_size;
} chosen;

static CudaError answer(int *place, int value)
{
    profile_announce();
    REQUIRE(place, ERROR_INVALID_VALUE);
    *place = value;
    return SUCCESS;
}

CudaError cudaGetDeviceCount(int *count)
{
    BEGIN_CALL();
    return answer(count, 1);
}

CudaError cudaGetDevice(int *device)
{
    BEGIN_CALL();
    return answer(device, 0);
}

CudaError cudaChooseDevice(int *device, const void *wishes)
{
    BEGIN_CALL();
    return answer(device, 0);
}

/* Also cudaInitDevice. */
CudaError cudaSetDevice(int device)
{
    BEGIN_CALL();
    profile_announce();
    return refuse(device == 0 ? SUCCESS : ERROR_INVALID_DEVICE);
}

CudaError cudaRuntimeGetVersion(int *version)
{
    BEGIN_CALL();
    return answer(version, module_cuda_version());
}

CudaError cudaDriverGetVersion(int *version)
{
    BEGIN_CALL();
    TRY(answer(version, module_cuda_version()));
    return card_get() ? refuse(card_get()->cuDriverGetVersion(version)) : SUCCESS;
}

static CudaError get_properties(void *properties, int device, int major_version)
{
    REQUIRE(properties, ERROR_INVALID_VALUE);
    TRY(cudaSetDevice(device));
    profile_fill_properties(properties, major_version);
    return SUCCESS;
}

/* CUDA 12's header adds the "_v2", and 13's does not. */
CudaError cudaGetDeviceProperties_v2(void *properties, int device)
{
    BEGIN_CALL();
    return get_properties(properties, device, 12);
}

CudaError cudaGetDeviceProperties(void *properties, int device)
{
    BEGIN_CALL();
    return get_properties(properties, device, 13);
}

CudaError cudaDeviceGetAttribute(int *value, int attribute, int device)
{
    BEGIN_CALL();
    TRY(cudaSetDevice(device));
    REQUIRE(attribute > 0 && attribute < ATTRIBUTE_END, ERROR_INVALID_VALUE);
    return answer(value, profile_get(attribute));
}

CudaError cudaDeviceGetPCIBusId(char *text, int size, int device)
{
    BEGIN_CALL();
    TRY(cudaSetDevice(device));
    REQUIRE(text && size > 0, ERROR_INVALID_VALUE);
    g_snprintf(text, size, "%04X:%02X:%02X.0", profile_get(ATTRIBUTE_PCI_DOMAIN),
               profile_get(ATTRIBUTE_PCI_BUS), profile_get(ATTRIBUTE_PCI_DEVICE));
    return SUCCESS;
}

CudaError cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    BEGIN_DEVICE_CALL();
    if (card_get())
        return refuse(card_get()->cuCtxGetStreamPriorityRange(least, greatest));
    if (least)
        *least = 0;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return SUCCESS;
}

/* Also CUDA 12's cudaThreadSynchronize. */
CudaError cudaDeviceSynchronize(void)
{
    BEGIN_DEVICE_CALL();
    profile_announce();
    TRY(capture_check_device_wait());
    return stream_wait_for_all();
}

/* Also CUDA 12's cudaThreadExit.  */
CudaError cudaDeviceReset(void)
{
    BEGIN_CALL();
    call_release_output();
    if (call_has_fault()) {
        call_lose_device();
        return SUCCESS;
    }
    if (card_get())
        TRY(refuse(card_reset()));
    order_wait(NULL);
    array_forget_all();
    heap_release_all();
    allocation_free_all();
    memset(&chosen, 0, sizeof chosen);
    rounding_note_reset();
    module_unload_all();
    return SUCCESS;
}

gsize device_get_limit(CudaLimit limit)
{
    return chosen.has_limit[limit] ? chosen.limits[limit] : first_limits[limit];
}

CudaError cudaDeviceGetLimit(gsize *value, CudaLimit limit)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(value && (guint)limit < LIMIT_COUNT, ERROR_INVALID_VALUE);
    *value = device_get_limit(limit);
    return card_get() ? refuse(card_get()->cuCtxGetLimit(value, limit)) : SUCCESS;
}

CudaError cudaDeviceSetLimit(CudaLimit limit, gsize value)
{
    BEGIN_DEVICE_CALL();
    REQUIRE((guint)limit < LIMIT_COUNT, ERROR_INVALID_VALUE);
    if (card_get())
        TRY(refuse(card_get()->cuCtxSetLimit(limit, value)));
    chosen.limits[limit] = value;
    chosen.has_limit[limit] = TRUE;
    return SUCCESS;
}

/* These three pairs are about speed, and are only remembered. */

CudaError cudaSetDeviceFlags(guint flags)
{
    BEGIN_CALL();
    REQUIRE(flags <= DEVICE_FLAGS, ERROR_INVALID_VALUE);
    chosen.flags = flags;
    return SUCCESS;
}

CudaError cudaGetDeviceFlags(int *flags)
{
    BEGIN_CALL();
    return answer(flags, chosen.flags | MAPS_HOST_MEMORY);
}

CudaError cudaDeviceSetCacheConfig(int preference)
{
    BEGIN_CALL();
    chosen.cache_preference = preference;
    return SUCCESS;
}

CudaError cudaDeviceGetCacheConfig(int *preference)
{
    BEGIN_CALL();
    return answer(preference, chosen.cache_preference);
}

CudaError cudaDeviceSetSharedMemConfig(int bank_size)
{
    BEGIN_CALL();
    chosen.bank_size = bank_size;
    return SUCCESS;
}

CudaError cudaDeviceGetSharedMemConfig(int *bank_size)
{
    BEGIN_CALL();
    return answer(bank_size, chosen.bank_size);
}

/* Also cudaProfilerStop and cudaCtxResetPersistingL2Cache: there is no profiler, and no cache. */
CudaError cudaProfilerStart(void)
{
    BEGIN_DEVICE_CALL();
    return SUCCESS;
}

CudaError cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    BEGIN_CALL();
    REQUIRE(device == 0 && peer == 0, ERROR_INVALID_DEVICE);
    return answer(can, FALSE);
}

/* Also cudaDeviceDisablePeerAccess: no device is a peer. */
CudaError cudaDeviceEnablePeerAccess(int peer)
{
    BEGIN_CALL();
    return refuse(peer == 0 ? ERROR_NOT_A_PEER : ERROR_INVALID_DEVICE);
}
