/* A library of its own, for programs that need NVIDIA's runtime. It is linked ahead of libcudart,
 * passes calls on, and records launches and failures. The emulator has no part in it. */
#include "base/stopwatch.h"
#include "runtime/abi.h"
#include "runtime/recorder.h"
#include "runtime/signature.h"
#include "runtime/site.h"

#include <dlfcn.h>

/* NVIDIA's function of this name, looked up once at each use. */
#define REAL(name, ...)                                                                            \
    ({                                                                                             \
        static void *found;                                                                        \
        if (!g_atomic_pointer_get(&found))                                                         \
            g_atomic_pointer_set(&found, dlsym(RTLD_NEXT, #name));                                 \
        (CudaError(*)(__VA_ARGS__)) g_atomic_pointer_get(&found);                                  \
    })

/* Until the function returns. */
#define HOLD_LOCK() G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock)

static GMutex lock;
static GHashTable *names; /* a kernel's host function or handle, and its name */
static guint64 faulty_launch;
static _Thread_local JournalSite chevrons;
static _Thread_local gboolean has_chevrons;

static void announce_device(void)
{
    static gboolean is_announced;
    int number, major, minor;
    char properties[4096]; /* which open with the name, in every version */
    if (is_announced || REAL(cudaGetDevice, int *)(&number) != SUCCESS)
        return;
    is_announced = TRUE;
    CudaError (*get_properties)(void *, int) = REAL(cudaGetDeviceProperties, void *, int);
    CudaError (*get_attribute)(int *, int, int) = REAL(cudaDeviceGetAttribute, int *, int, int);
    if (get_properties(properties, number) || get_attribute(&major, ATTRIBUTE_MAJOR, number) ||
        get_attribute(&minor, ATTRIBUTE_MINOR, number))
        return;
    JournalDevice device = {.name = properties, .is_card = TRUE, .major = major, .minor = minor};
    recorder_add((JournalRecord){.kind = JOURNAL_DEVICE, .device = device});
}

static CudaError note_result(JournalFailure failure)
{
    static gboolean has_fault_arrived;
    if (failure.error == SUCCESS || failure.error == ERROR_NOT_READY)
        return failure.error;
    HOLD_LOCK();
    if (has_fault_arrived)
        return failure.error;
    if (faulty_launch) {
        failure.reason = JOURNAL_REASON_EARLIER_FAULT;
        failure.launch = faulty_launch;
        has_fault_arrived = TRUE;
    }
    if (!failure.has_no_result)
        failure.site = site_here();
    recorder_add_failure(failure);
    return failure.error;
}

static void note_asked(CudaError error)
{
    HOLD_LOCK();
    recorder_note_asked(error);
}

static void remember_name(const void *kernel, const char *name)
{
    if (!names)
        names = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(names, (gpointer)kernel, (gpointer)name);
}

void __cudaRegisterFunction(void *module, const void *function, void *on_device, const char *name,
                            int thread_limit, void *a, void *b, void *c, void *d, void *e)
{
    REAL(__cudaRegisterFunction, void *, const void *, void *, const char *, int, void *, void *,
         void *, void *, void *)
    (module, function, on_device, name, thread_limit, a, b, c, d, e);
    HOLD_LOCK();
    remember_name(function, signature_name(name));
}

CudaError __cudaGetKernel(void **kernel, const void *function)
{
    CudaError error = REAL(__cudaGetKernel, void **, const void *)(kernel, function);
    HOLD_LOCK();
    if (error == SUCCESS)
        remember_name(*kernel, g_hash_table_lookup(names, function));
    return error;
}

guint __cudaPushCallConfiguration(Dim3 grid, Dim3 block, gsize shared_bytes, Stream *stream)
{
    chevrons = site_here();
    has_chevrons = TRUE;
    return REAL(__cudaPushCallConfiguration, Dim3, Dim3, gsize, Stream *)(grid, block, shared_bytes,
                                                                          stream);
}

/* Waits for the kernel, as CUDA_LAUNCH_BLOCKING would, so that a fault is laid to the right one. */
static CudaError note_launch(const char *call, const void *function, Launch launch, Stream *stream,
                             CudaError refusal)
{
    double start = stopwatch_now();
    g_mutex_lock(&lock);
    const char *name = names ? g_hash_table_lookup(names, function) : NULL;
    g_mutex_unlock(&lock);
    JournalLaunch record = {.kernel = name ? name : "",
                            .grid = launch.grid,
                            .block = launch.block,
                            .shared_bytes = launch.shared_bytes,
                            .is_on_card = TRUE,
                            .site = has_chevrons ? chevrons : site_here()};
    JournalFailure failure = {.call = call,
                              .kernel = name,
                              .error = refusal,
                              .has_no_result = has_chevrons,
                              .site = record.site};
    has_chevrons = FALSE;
    int is_capturing = FALSE;
    if (note_result(failure) != SUCCESS ||
        REAL(cudaStreamIsCapturing, Stream *, int *)(stream, &is_capturing) || is_capturing)
        return refusal;

    HOLD_LOCK();
    announce_device();
    recorder_begin_launch(&record);
    record.error = REAL(cudaStreamSynchronize, Stream *)(stream);
    record.seconds = stopwatch_now() - start;
    recorder_end_launch(&record, FALSE);
    if (record.error)
        faulty_launch = record.number;
    return SUCCESS;
}

#define WATCH_LAUNCH(name, call, default_stream)                                                   \
    CudaError name(const void *function, Dim3 grid, Dim3 block, void **arguments,                  \
                   gsize shared_bytes, Stream *stream)                                             \
    {                                                                                              \
        CudaError refusal = REAL(name, const void *, Dim3, Dim3, void **, gsize, Stream *)(        \
            function, grid, block, arguments, shared_bytes, stream);                               \
        Launch launch = {.grid = grid, .block = block, .shared_bytes = shared_bytes};              \
        return note_launch(call, function, launch, stream ? stream : (default_stream), refusal);   \
    }

WATCH_LAUNCH(cudaLaunchKernel, "cudaLaunchKernel", NULL)
WATCH_LAUNCH(__cudaLaunchKernel, "cudaLaunchKernel", NULL)
WATCH_LAUNCH(cudaLaunchKernel_ptsz, "cudaLaunchKernel", STREAM_PER_THREAD)
WATCH_LAUNCH(__cudaLaunchKernel_ptsz, "cudaLaunchKernel", STREAM_PER_THREAD)
WATCH_LAUNCH(cudaLaunchCooperativeKernel, "cudaLaunchCooperativeKernel", NULL)

CudaError cudaLaunchKernelExC(const CudaLaunchConfiguration *given, const void *function,
                              void **arguments)
{
    CudaError refusal =
        REAL(cudaLaunchKernelExC, const void *, const void *, void **)(given, function, arguments);
    if (!given)
        return refusal;
    Launch launch = {
        .grid = given->grid, .block = given->block, .shared_bytes = given->shared_bytes};
    return note_launch(__func__, function, launch, given->stream, refusal);
}

/* An error that no watched call returned is recorded where the program fetched it. */
#define WATCH_ASKING(name)                                                                         \
    CudaError name(void)                                                                           \
    {                                                                                              \
        CudaError error = REAL(name, void)();                                                      \
        if (!recorder_is_latest_failure(error))                                                    \
            note_result((JournalFailure){.call = #name, .error = error});                          \
        note_asked(error);                                                                         \
        return error;                                                                              \
    }

WATCH_ASKING(cudaGetLastError)
WATCH_ASKING(cudaPeekAtLastError)

const char *cudaGetErrorString(CudaError error)
{
    note_asked(error);
    return ((const char *(*)(CudaError))dlsym(RTLD_NEXT, __func__))(error);
}

/* None of these has more than eight parameters, or one that is not a whole number or a pointer, so
 * passing on eight words passes on them all. */
#define WATCH(name)                                                                                \
    CudaError name(gsize a, gsize b, gsize c, gsize d, gsize e, gsize f, gsize g, gsize h)         \
    {                                                                                              \
        recorder_call = #name;                                                                     \
        CudaError error = REAL(name, gsize, gsize, gsize, gsize, gsize, gsize, gsize,              \
                               gsize)(a, b, c, d, e, f, g, h);                                     \
        recorder_call = NULL;                                                                      \
        return note_result((JournalFailure){.call = #name, .error = error});                       \
    }

WATCH(cudaSetDevice)
WATCH(cudaDeviceSynchronize)
WATCH(cudaDeviceSetLimit)
WATCH(cudaMalloc)
WATCH(cudaMallocManaged)
WATCH(cudaMallocHost)
WATCH(cudaMallocPitch)
WATCH(cudaMallocArray)
WATCH(cudaMallocAsync)
WATCH(cudaHostAlloc)
WATCH(cudaHostRegister)
WATCH(cudaFree)
WATCH(cudaFreeHost)
WATCH(cudaFreeAsync)
WATCH(cudaMemcpy)
WATCH(cudaMemcpyAsync)
WATCH(cudaMemcpy2D)
WATCH(cudaMemcpy2DAsync)
WATCH(cudaMemcpy2DToArray)
WATCH(cudaMemcpy3D)
WATCH(cudaMemcpyToSymbol)
WATCH(cudaMemcpyFromSymbol)
WATCH(cudaMemset)
WATCH(cudaMemsetAsync)
WATCH(cudaMemset2D)
WATCH(cudaStreamCreate)
WATCH(cudaStreamSynchronize)
WATCH(cudaStreamWaitEvent)
WATCH(cudaStreamBeginCapture)
WATCH(cudaStreamEndCapture)
WATCH(cudaEventRecord)
WATCH(cudaEventSynchronize)
WATCH(cudaEventElapsedTime)
WATCH(cudaFuncSetAttribute)
WATCH(cudaCreateTextureObject)
WATCH(cudaGraphInstantiate)
WATCH(cudaGraphLaunch)
