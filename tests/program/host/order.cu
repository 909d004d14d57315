// Slips in the order of work. The first argument names one, and a second asks for its sound twin.
// Tests find lines by their last comments.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <sys/time.h>
#include <thread>

const int N = 64;
const size_t BYTES = N * sizeof(int);
bool slip;
int *data, *result, *managed, *pinned;
cudaStream_t first, second, apart;
cudaEvent_t before, after;
volatile double sink;
__managed__ int total;

__global__ void fill(int *to, int step) { to[threadIdx.x * step] = step; } // fill
__global__ void move(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; } // move
__global__ void count(int *counter) { atomicAdd(counter, 1); }
__global__ void raise_flag(int *value, volatile int *flag) { *value = 1, __threadfence_system(), *flag = 1; }
__global__ void __launch_bounds__(32) bounded(int *to) { to[threadIdx.x] = 1; }
__global__ void roomy(int *to)
{
    __shared__ int fixed[8192];
    fixed[threadIdx.x] = 1;
    __syncthreads();
    *to = fixed[0];
}

bool is(const char *name, const char *wanted = nullptr)
{
    static const char *chosen = wanted;
    return strcmp(chosen, name) == 0;
}

void host_and_gpu()
{
    if (is("managed")) {
        fill<<<1, N>>>(managed, 1);
        if (!slip) cudaDeviceSynchronize();
        for (int i = 0; i < N; i++) sink = managed[i]; // managed
    }
    if (is("variable")) {
        count<<<1, N>>>(&total);
        if (!slip) cudaMemcpy(pinned, data, BYTES, cudaMemcpyDeviceToHost);
        printf("%d\n", total); // variable
    }
    if (is("fetched")) {
        cudaMemcpyAsync(pinned, data, BYTES, cudaMemcpyDeviceToHost, first);
        cudaStreamSynchronize(slip ? second : first);
        int copy[N];
        memcpy(copy, pinned, BYTES - slip); // fetched
    }
    if (is("refilled")) {
        cudaMemcpyAsync(data, pinned, BYTES, cudaMemcpyHostToDevice, first);
        cudaEventRecord(after, first);
        sink = pinned[0];
        if (!slip) while (cudaEventQuery(after) != cudaSuccess) {}
        pinned[5] = 1; // refilled
    }
    if (is("between")) {
        fill<<<1, N / 2>>>(managed, 2);
        managed[slip ? 2 : 3] = 1; // between
    }
    if (is("repeated")) {
        for (int i = 0; i < 3000; i++) fill<<<1, N>>>(managed, 1), i == 2990 && cudaDeviceSynchronize();
        if (!slip) std::thread(cudaDeviceSynchronize).join();
        sink = managed[0]; // repeated
    }
    if (is("flag")) {
        raise_flag<<<1, 1>>>(pinned, pinned + 8);
        if (!slip) while (!((volatile int *)pinned)[8]) {}
        sink = pinned[0]; // flag
    }
    if (is("callback")) {
        fill<<<1, N, 0, first>>>(managed, 1);
        cudaLaunchHostFunc(slip ? second : first, [](void *) { sink = managed[0]; }, nullptr); // callback
    }
}

void streams()
{
    if (is("kernels")) {
        fill<<<1, N, 0, first>>>(data, 1); // producer
        cudaEventRecord(after, first);
        if (!slip) cudaStreamWaitEvent(second, after);
        move<<<1, N, 0, second>>>(result, data); // kernels
    }
    if (is("early-event")) {
        if (slip) cudaEventRecord(after, first);
        cudaMemcpyAsync(data, pinned, BYTES, cudaMemcpyHostToDevice, first);
        if (!slip) cudaEventRecord(after, first);
        cudaStreamWaitEvent(second, after);
        move<<<1, N, 0, second>>>(result, data); // early-event
    }
    if (is("copies")) {
        cudaMemcpyAsync(data, pinned, BYTES / 2 + slip, cudaMemcpyHostToDevice, first);
        cudaMemcpyAsync(pinned + N / 2, data + N / 2, BYTES / 2, cudaMemcpyDeviceToHost, second); // copies
    }
    if (is("columns")) {
        cudaMemset2DAsync(data, 32, 1, 16 + slip, 8, first);
        cudaMemset2DAsync(data + 4, 32, 2, 16, 8, second); // columns
    }
    if (is("non-blocking")) {
        fill<<<1, N, 0, slip ? apart : first>>>(data, 1);
        cudaMemcpy(pinned, data, BYTES, cudaMemcpyDeviceToHost); // non-blocking
    }
    if (is("legacy")) {
        fill<<<1, N, 0, first>>>(data, 1);
        if (!slip) cudaEventRecord(after);
        move<<<1, N, 0, second>>>(result, data); // legacy
    }
    if (is("per-thread")) {
        std::thread([] { fill<<<1, N, 0, cudaStreamPerThread>>>(data, 1); }).join();
        move<<<1, N, 0, slip ? cudaStreamPerThread : cudaStreamLegacy>>>(result, data); // per-thread
    }
    if (is("freeing")) {
        int *spare;
        cudaMalloc(&spare, BYTES);
        fill<<<1, N, 0, first>>>(data, 1);
        if (!slip) cudaFree(spare);
        move<<<1, N, 0, apart>>>(result, data); // freeing
        if (slip) cudaFree(spare);
    }
    if (is("pool")) {
        int *scratch;
        cudaMallocAsync(&scratch, BYTES, first);
        fill<<<1, N, 0, first>>>(scratch, 1);
        cudaFreeAsync(scratch, slip ? second : first); // pool
    }
    if (is("atomics")) {
        count<<<1, N, 0, first>>>(data);
        if (slip) fill<<<1, 1, 0, second>>>(data, 1); // atomics
        else count<<<1, N, 0, second>>>(data);
    }
    if (is("same-work")) for (cudaStream_t in : {first, slip ? second : first}) fill<<<1, N, 0, in>>>(data, 1); // same-work
    if (is("graph")) {
        cudaGraph_t graph;
        cudaGraphExec_t runnable;
        cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
        cudaEventRecord(before, first);
        fill<<<1, N, 0, first>>>(data, 1);
        if (!slip) cudaEventRecord(before, first);
        cudaStreamWaitEvent(second, before);
        move<<<1, N, 0, second>>>(result, data); // graph
        cudaEventRecord(after, second);
        cudaStreamWaitEvent(first, after);
        cudaStreamEndCapture(first, &graph);
        cudaGraphInstantiate(&runnable, graph, 0);
        for (cudaStream_t in : {first, apart}) cudaGraphLaunch(runnable, in);
    }
}

double seconds()
{
    timeval now;
    gettimeofday(&now, nullptr);
    return now.tv_sec + now.tv_usec * 1e-6;
}

void timers()
{
    if (is("clock")) {
        clock_t start = clock();
        fill<<<1, N>>>(data, 1);
        if (!slip) cudaDeviceSynchronize();
        sink = clock() - start; // clock
    }
    if (is("chrono")) {
        auto asked = std::chrono::steady_clock::now();
        fill<<<1, N>>>(data, 1);
        auto launched = std::chrono::steady_clock::now(); // chrono
        cudaDeviceSynchronize();
        sink = (launched - asked).count();
        if (!slip) sink = (std::chrono::steady_clock::now() - launched).count();
    }
    if (is("helper")) {
        double t0 = seconds();
        fill<<<1, N>>>(data, 1);
        if (!slip) cudaStreamSynchronize(0);
        double t1 = seconds(); // helper
        sink = t1 - t0;
    }
    if (is("overlap")) {
        double set_up = seconds();
        fill<<<1, N>>>(data, 1);
        double begun = seconds();
        double ended = seconds();
        sink = set_up, sink = ended - begun;
    }
    if (is("events")) {
        float milliseconds;
        cudaEventRecord(before);
        fill<<<1, N>>>(data, 1);
        cudaEventRecord(after);
        cudaEventSynchronize(slip ? before : after);
        cudaEventElapsedTime(&milliseconds, before, after); // events
    }
}

int main(int argc, char **argv)
{
    is("", argv[1]);
    slip = argc == 2;
    cudaMalloc(&data, BYTES);
    cudaMalloc(&result, BYTES);
    cudaMallocManaged(&managed, BYTES);
    cudaMallocHost(&pinned, BYTES);
    memset(pinned, 0, BYTES);
    for (int *array : {data, result}) cudaMemcpy(array, pinned, BYTES, cudaMemcpyHostToDevice);
    cudaStreamCreate(&first), cudaStreamCreate(&second);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEventCreate(&before), cudaEventCreate(&after);

    host_and_gpu(), streams(), timers();
    if (is("bounds")) bounded<<<1, 32 + slip>>>(data); // bounds
    if (is("shared")) roomy<<<1, 1, 16384 + slip>>>(data); // shared
    if (is("block")) count<<<1, dim3(32, 32 + slip)>>>(data); // block

    cudaDeviceSynchronize();
    for (int *array : {data, result}) cudaMemcpy(pinned, array, BYTES, cudaMemcpyDeviceToHost);
    cudaFree(data), cudaFree(result), cudaFree(managed), cudaFreeHost(pinned);
}
