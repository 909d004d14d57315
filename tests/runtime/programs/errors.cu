/* Misuses CUDA in many ways and prints each answer. After the first line, errors.txt is what an
 * H200 printed, with NVIDIA's runtime 13.0. Each group has a process of its own, since some errors
 * never go away. */
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <sys/wait.h>
#include <unistd.h>

#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) (__VA_ARGS__, show(#__VA_ARGS__, cudaGetLastError()))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

static void show(const char *call, cudaError_t error)
{
    printf("%s: %s\n", call, cudaGetErrorName(error));
}

__device__ int table[4];
static int host[1024], *d;

__global__ void idle()
{
}

__global__ void __launch_bounds__(128) bounded()
{
}

__global__ void tiled(int *out)
{
    __shared__ int tile[4096];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    *out = tile[*out];
}

/* Slow enough that on a card the host is past the launch before the fault. */
__global__ void fail(int how, int *p)
{
    __nanosleep(1000000);
    if (how == 0)
        *p = 1;
    assert(how != 1);
    if (how == 2)
        __trap();
}

__global__ void greet(int n)
{
    printf("kernel %d\n", n);
}

static void last_error()
{
    SHOW(cudaSetDevice(64));
    SHOW(cudaMemset(d, 0, 4));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    puts(cudaGetErrorString(cudaErrorIllegalAddress));
    puts(cudaGetErrorString((cudaError_t)998));
}

static void allocations()
{
    int *p = host, *pinned;
    size_t pitch;
    SHOW(cudaMalloc(&p, 0));
    VALUE(p);
    SHOW(cudaMalloc(&p, (size_t)1 << 50));
    SHOW(cudaMalloc(&p, (size_t)-4));
    SHOW(cudaMalloc((void **)NULL, 4));
    SHOW(cudaMallocManaged(&p, 0));
    SHOW(cudaMallocManaged(&p, 4, 0));
    SHOW(cudaMallocHost(&p, 0));
    SHOW(cudaFree(NULL));
    SHOW(cudaFree(host));
    SHOW(cudaFree(d + 1));
    SHOW(cudaFreeHost(d));
    SHOW(cudaFreeHost(host));
    SHOW(cudaFreeHost(NULL));
    SHOW(cudaMallocHost(&pinned, 64));
    SHOW(cudaFree(pinned));
    SHOW(cudaHostGetDevicePointer(&p, host, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostRegister(host, sizeof host, 0));
    SHOW(cudaHostRegister(host + 1, 4, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaMallocPitch(&p, &pitch, 100, 3));
    VALUE(pitch);
    SHOW(cudaFree(p));
    SHOW(cudaFree(p));
    SHOW(cudaMemAdvise(d, 4, cudaMemAdviseSetReadMostly, {}));
}

static void copies()
{
    int *e, *managed;
    cudaMalloc(&e, 400);
    cudaMallocManaged(&managed, 400);
    SHOW(cudaMemcpy(d, host, 401, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, d + 1, 400, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, d, 400, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, host, 400, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(d, e, 400, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, e, 400, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(d, host, 400, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(host, d, 400, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(d, host, 400, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(host, d, 400, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(host, host + 100, 400, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, host + 100, 400, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(managed, d, 400, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(managed, host, 401, cudaMemcpyDefault));
    SHOW(cudaMemcpy(d, host, 400, (cudaMemcpyKind)9));
    SHOW(cudaMemcpy(d, NULL, 400, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, host, 400, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(d, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(d, 100, host, 16, 16, 5, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(d, 0, 401));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemset(NULL, 0, 0));
    SHOW(cudaMemset2D(d, 8, 0, 16, 2));
    SHOW(cudaMemcpyToSymbol(table, host, 17));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 16));
    SHOW(cudaMemcpyToSymbol(host, host, 4));
    SHOW(cudaMemcpyToSymbol("table", host, 4));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
    cudaFree(e);
    SHOW(cudaMemcpy(e, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, e, 4, cudaMemcpyDeviceToHost));
}

static void launches()
{
    LAUNCH(idle<<<0, 1>>>());
    LAUNCH(idle<<<1, 0>>>());
    LAUNCH(idle<<<1, 1025>>>());
    LAUNCH(idle<<<1, dim3(32, 33)>>>());
    LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(idle<<<dim3(1, 65536), 1>>>());
    LAUNCH(idle<<<1, 1, 49152>>>());
    LAUNCH(idle<<<1, 1, 49153>>>());
    LAUNCH(bounded<<<1, 129>>>());
    LAUNCH(tiled<<<1, 1, 32769>>>(d));
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 216065));
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 216064));
    cudaGetLastError();
    LAUNCH(tiled<<<1, 1, 216064>>>(d));
    SHOW(cudaLaunchKernel((void *)host, 1, 1, NULL, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void *)idle, 100000, 1024, NULL, 0, 0));
    SHOW(cudaDeviceSynchronize());

    cudaFuncAttributes attributes;
    SHOW(cudaFuncGetAttributes(&attributes, (void *)host));
    SHOW(cudaFuncGetAttributes(&attributes, bounded));
    VALUE(attributes.maxThreadsPerBlock);
    VALUE(attributes.maxDynamicSharedSizeBytes);
    VALUE(attributes.ptxVersion);
    int blocks;
    for (int threads : {0, 1, 96, 1024, 1025})
        for (int shared : {0, 20000, 60000}) {
            blocks = -1;
            int error =
                cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, threads, shared);
            printf("%d threads, %d bytes: %d blocks, error %d\n", threads, shared, blocks, error);
        }
}

static void limits()
{
    size_t value;
    int least, greatest;
    for (cudaLimit limit : {cudaLimitStackSize, cudaLimitMallocHeapSize}) {
        SHOW(cudaDeviceGetLimit(&value, limit));
        VALUE(value);
    }
    SHOW(cudaDeviceGetLimit(&value, (cudaLimit)99));
    SHOW(cudaDeviceGetAttribute(&least, (cudaDeviceAttr)999, 0));
    SHOW(cudaDeviceGetAttribute(&least, cudaDevAttrWarpSize, 64));
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    VALUE(greatest - least);
    SHOW(cudaDeviceCanAccessPeer(&least, 0, 0));
    VALUE(least);
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
}

static void events()
{
    cudaEvent_t start, end, untimed;
    cudaStream_t stream;
    float ms;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    SHOW(cudaStreamCreateWithFlags(&stream, 8));
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventElapsedTime(&ms, start, end));
    SHOW(cudaEventRecord(NULL));
    SHOW(cudaStreamDestroy(0));
    cudaEventRecord(start);
    cudaEventRecord(untimed);
    cudaDeviceSynchronize();
    SHOW(cudaEventElapsedTime(&ms, start, untimed));
}

static void captures()
{
    cudaStream_t stream, other;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaStreamCreate(&stream);
    cudaStreamCreate(&other);
    cudaEventCreate(&event);
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(stream, &graph));
    for (int slip = 0; slip < 5; slip++) {
        SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        if (slip == 0)
            SHOW(cudaStreamSynchronize(stream));
        if (slip == 1)
            SHOW(cudaMemcpy(host, d, 4, cudaMemcpyDeviceToHost));
        if (slip == 2)
            SHOW(cudaDeviceSynchronize());
        if (slip == 3)
            SHOW(cudaMalloc((void **)host, 4));
        if (slip == 4) {
            SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
            cudaEventRecord(event, stream);
            cudaStreamWaitEvent(other, event);
            idle<<<1, 1, 0, other>>>();
        }
        SHOW(cudaMemsetAsync(d, 0, 4, stream));
        SHOW(cudaStreamEndCapture(stream, &graph));
    }
}

static void textures()
{
    cudaArray_t array;
    cudaChannelFormatDesc three = {32, 32, 32, 0, cudaChannelFormatKindFloat};
    cudaChannelFormatDesc whole = cudaCreateChannelDesc<int>();
    SHOW(cudaMallocArray(&array, &three, 4, 4));
    SHOW(cudaMallocArray(&array, &whole, 200000, 4));
    SHOW(cudaMallocArray(&array, &whole, 4, 4));
    SHOW(cudaMemcpy2DToArray(array, 4, 0, host, 16, 16, 4, cudaMemcpyHostToDevice));
    cudaResourceDesc resource = {};
    resource.res.array.array = array;
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    sampling.filterMode = cudaFilterModeLinear;
    SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
    sampling = {};
    sampling.readMode = cudaReadModeNormalizedFloat;
    SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
}

static void sticky()
{
    int count;
    cudaFuncAttributes attributes;
    cudaEvent_t event;
    cudaEventCreate(&event);
    LAUNCH(fail<<<1, 1>>>(0, NULL));
    SHOW(cudaMemcpy(host, d, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetDeviceCount(&count));
    SHOW(cudaGetDevice(&count));
    SHOW(cudaSetDevice(0));
    SHOW(cudaDeviceGetAttribute(&count, cudaDevAttrWarpSize, 0));
    SHOW(cudaFuncGetAttributes(&attributes, fail));
    SHOW(cudaEventRecord(event));
    SHOW(cudaEventDestroy(event));
    SHOW(cudaFree(d));
    SHOW(cudaMalloc(&d, 4));
    LAUNCH(idle<<<1, 1>>>());
    SHOW(cudaDeviceReset());
}

static void misaligned()
{
    LAUNCH(fail<<<1, 1>>>(0, (int *)((char *)d + 1)));
    SHOW(cudaStreamSynchronize(0));
}

static void asserted()
{
    LAUNCH(fail<<<1, 1>>>(1, d));
    SHOW(cudaFree(d));
}

static void trapped()
{
    LAUNCH(fail<<<1, 1>>>(2, d));
    SHOW(cudaDeviceSynchronize());
}

static void reset()
{
    cudaMemcpyToSymbol(table, &(host[0] = 7), 4);
    SHOW(cudaDeviceReset());
    SHOW(cudaMemset(d, 0, 4));
    SHOW(cudaMemcpyFromSymbol(host, table, 4));
    VALUE(host[0]);
}

static void printing()
{
    greet<<<1, 1>>>(1);
    puts("launched");
    cudaDeviceSynchronize();
    puts("waited");
}

int main()
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("CUDA %d\n", CUDART_VERSION / 1000);
    for (auto group : {last_error, allocations, copies, launches, limits, events, captures,
                       textures, sticky, misaligned, asserted, trapped, reset, printing}) {
        if (fork() == 0) {
            cudaMalloc(&d, 400);
            cudaMemset(d, 0, 400);
            group();
            return 0;
        }
        int status;
        wait(&status);
        printf("status %d\n\n", status);
    }
}
