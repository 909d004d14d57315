/* Every way to start work: launches, streams, events, callbacks, graphs and threads. */
#include "expect.cuh"

#include <cooperative_groups.h>
#include <thread>
#include <vector>

struct Mixed {
    char tag;
    double scale;
};

__global__ void append_digit(int *number, int digit)
{
    *number = *number * 10 + digit;
}

__global__ void take_arguments(char small, Mixed mixed, double *out)
{
    *out = small + mixed.tag * mixed.scale;
}

__global__ void sum_blocks(int *values)
{
    values[1 + blockIdx.x] = blockIdx.x + 1;
    cooperative_groups::this_grid().sync();
    for (unsigned i = 0; blockIdx.x == 0 && i < gridDim.x; i++)
        values[0] += values[1 + i];
}

static cudaStream_t new_stream()
{
    cudaStream_t stream;
    OK(cudaStreamCreate(&stream));
    return stream;
}

static void launch_forms()
{
    int *number = zeros<int>(1), digit = 2, *values = zeros<int>(5);
    void *arguments[] = {&number, &digit}, *cooperative_arguments[] = {&values};
    append_digit<<<1, 1>>>(number, 1);
    OK(cudaLaunchKernel((void *)append_digit, 1, 1, arguments, 0, cudaStreamPerThread));
    cudaLaunchConfig_t config = {};
    OK(cudaLaunchKernelEx(&config, append_digit, number, 3));
    EXPECT(fetch(number) == 123);
    OK(cudaLaunchCooperativeKernel((void *)sum_blocks, 4, 1, cooperative_arguments, 0, 0));
    EXPECT(fetch(values) == 10);
    double *out = zeros<double>(1);
    take_arguments<<<1, 1>>>(1, {3, 0.5}, out);
    EXPECT(fetch(out) == 2.5);
}

static void streams_and_events()
{
    cudaStream_t first = new_stream(), second;
    OK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -100));
    int *number = zeros<int>(1), *seen, priority, greatest;
    OK(cudaStreamGetPriority(second, &priority));
    OK(cudaDeviceGetStreamPriorityRange(NULL, &greatest));
    EXPECT(priority == greatest);

    cudaEvent_t start, done;
    OK(cudaMallocHost(&seen, sizeof(int)));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&done));
    OK(cudaEventRecord(start, first));
    append_digit<<<1, 1, 0, first>>>(number, 4);
    OK(cudaEventRecord(done, first));
    OK(cudaStreamWaitEvent(second, done));
    OK(cudaMemcpyAsync(seen, number, sizeof(int), cudaMemcpyDeviceToHost, second));
    OK(cudaLaunchHostFunc(
        second, [](void *data) { *(int *)data += 1; }, seen));
    OK(cudaStreamAddCallback(
        second, [](cudaStream_t, cudaError_t, void *data) { *(int *)data *= 2; }, seen, 0));
    OK(cudaStreamSynchronize(second));
    float milliseconds;
    OK(cudaEventElapsedTime(&milliseconds, start, done));
    EXPECT(*seen == 10 && milliseconds > 0);
    OK(cudaStreamDestroy(first));
    OK(cudaEventDestroy(done));
}

static cudaGraph_t capture_digits(int *number, int last)
{
    cudaStream_t origin = new_stream(), side = new_stream();
    cudaEvent_t event;
    cudaGraph_t graph;
    OK(cudaEventCreate(&event));
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    OK(cudaMemsetAsync(number, 0, sizeof(int), origin));
    OK(cudaEventRecord(event, origin));
    OK(cudaStreamWaitEvent(side, event));
    append_digit<<<1, 1, 0, side>>>(number, 1);
    OK(cudaEventRecord(event, side));
    OK(cudaStreamWaitEvent(origin, event));
    append_digit<<<1, 1, 0, origin>>>(number, last);
    OK(cudaStreamEndCapture(origin, &graph));
    return graph;
}

static void captured_graphs()
{
    int *number = zeros<int>(1);
    cudaGraph_t graph = capture_digits(number, 2), empty;
    size_t count;
    OK(cudaGraphGetNodes(graph, NULL, &count));
    EXPECT(count == 3 && fetch(number) == 0);

    cudaGraphExec_t exec;
    cudaGraphExecUpdateResultInfo update;
    OK(cudaGraphInstantiate(&exec, graph, 0));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphLaunch(exec, 0));
    EXPECT(fetch(number) == 12);
    OK(cudaGraphExecUpdate(exec, capture_digits(number, 7), &update));
    OK(cudaGraphLaunch(exec, 0));
    EXPECT(fetch(number) == 17);
    OK(cudaGraphCreate(&empty, 0));
    EXPECT(cudaGraphExecUpdate(exec, empty, &update) == cudaErrorGraphExecUpdateFailure);
    EXPECT(update.result == cudaGraphExecUpdateErrorTopologyChanged && cudaGetLastError());
    OK(cudaGraphExecDestroy(exec));
}

static void built_graphs()
{
    int *number = zeros<int>(1), digit = 1;
    void *arguments[] = {&number, &digit};
    cudaKernelNodeParams kernel = {(void *)append_digit, 1, 1, 0, arguments, NULL};
    cudaGraph_t graph, clone, outer;
    cudaGraphNode_t later, earlier, child;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddKernelNode(&later, graph, NULL, 0, &kernel));
    digit = 2;
    OK(cudaGraphAddKernelNode(&earlier, graph, NULL, 0, &kernel));
#if CUDART_VERSION >= 13000
    OK(cudaGraphAddDependencies(graph, &earlier, &later, NULL, 1));
#else
    OK(cudaGraphAddDependencies(graph, &earlier, &later, 1));
#endif
    cudaGraphExec_t exec;
    OK(cudaGraphInstantiate(&exec, graph, 0));
    OK(cudaGraphLaunch(exec, 0));
    digit = 3;
    OK(cudaGraphExecKernelNodeSetParams(exec, later, &kernel));
    OK(cudaGraphNodeSetEnabled(exec, earlier, 0));
    OK(cudaGraphLaunch(exec, 0));
    EXPECT(fetch(number) == 213);

    OK(cudaGraphClone(&clone, graph));
    OK(cudaGraphCreate(&outer, 0));
    OK(cudaGraphAddChildGraphNode(&child, outer, NULL, 0, clone));
    OK(cudaGraphInstantiate(&exec, outer, 0));
    OK(cudaGraphLaunch(exec, 0));
    EXPECT(fetch(number) == 21321);
}

static void graph_memory()
{
    cudaStream_t stream = new_stream();
    int *scratch, *result = zeros<int>(1);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMallocAsync(&scratch, sizeof(int), stream));
    OK(cudaMemcpyAsync(scratch, result, sizeof(int), cudaMemcpyDeviceToDevice, stream));
    append_digit<<<1, 1, 0, stream>>>(scratch, 5);
    OK(cudaMemcpyAsync(result, scratch, sizeof(int), cudaMemcpyDeviceToDevice, stream));
    OK(cudaFreeAsync(scratch, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&exec, graph, 0));
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaGraphLaunch(exec, stream));
    EXPECT(fetch(result) == 55);
}

static void host_threads()
{
    std::vector<std::thread> threads;
    for (int digit = 1; digit <= 4; digit++)
        threads.emplace_back([digit] {
            cudaStream_t stream = new_stream();
            for (int round = 0; round < 20; round++) {
                int *number = zeros<int>(1);
                for (int i = 0; i < 3; i++)
                    append_digit<<<1, 1, 0, stream>>>(number, digit);
                EXPECT(fetch(number) == 111 * digit);
                OK(cudaFree(number));
            }
            EXPECT(cudaSetDevice(64) == cudaErrorInvalidDevice); /* stays this thread's own */
        });
    for (std::thread &thread : threads)
        thread.join();
}

static int attribute(cudaDeviceAttr which)
{
    int value;
    OK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

/* Members from all along the structure, so that any slip in its layout shows. */
static void properties()
{
    struct {
        cudaDeviceProp device;
        int guard = 7;
    } filled;
    OK(cudaGetDeviceProperties(&filled.device, 0));
    const cudaDeviceProp &device = filled.device;
    EXPECT(filled.guard == 7 && device.totalGlobalMem >= 1u << 30);
    EXPECT(device.sharedMemPerBlock == 49152 && device.maxGridSize[2] == 65535);
    EXPECT(device.major == attribute(cudaDevAttrComputeCapabilityMajor));
    EXPECT(device.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
    EXPECT(device.maxTexture2DLinear[2] == attribute(cudaDevAttrMaxTexture2DLinearPitch));
    EXPECT(device.surfaceAlignment == 512);
    EXPECT(device.l2CacheSize == attribute(cudaDevAttrL2CacheSize));
    EXPECT(device.regsPerMultiprocessor == 65536 && device.cooperativeLaunch == 1);
    EXPECT((int)device.sharedMemPerBlockOptin ==
           attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    EXPECT(device.accessPolicyMaxWindowSize == attribute(cudaDevAttrMaxAccessPolicyWindowSize));
    EXPECT(device.memoryPoolsSupported == 1);
    int version;
    OK(cudaRuntimeGetVersion(&version));
    EXPECT(version / 1000 == CUDART_VERSION / 1000);
}

int main()
{
    properties();
    launch_forms();
    streams_and_events();
    captured_graphs();
    built_graphs();
    graph_memory();
    host_threads();
    OK(cudaGetLastError());
}
