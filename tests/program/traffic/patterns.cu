// Ways of using memory and of branching, one launch each. nsight-compute.json has what a card made
// of them, by line: after any change here, measure again as tools/compare_nsight.py says.
#define BLOCKS 2
#define THREADS 64
#define SIDE 64
#define TILE 16
#define SCATTERS 96

__device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Global memory.

template <class T, int STRIDE, int OFFSET> __global__ void copy(const T *in, T *out)
{
    int i = thread_number();
    T value = in[i * STRIDE + OFFSET];
    out[i] = value;
}

template <int STRIDE> __global__ void spread(const float *in, float *out)
{
    out[thread_number() * STRIDE] = 1;
}

__global__ void reversed(const float *in, float *out)
{
    out[thread_number()] = in[BLOCKS * THREADS - 1 - thread_number()];
}

__global__ void shuffled(const float *in, float *out)
{
    out[thread_number()] = in[thread_number() * 2654435761u >> 22];
}

template <int COUNT> __global__ void guarded(const float *in, float *out)
{
    int i = thread_number();
    if (i < COUNT)
        out[i] = in[i];
}

__global__ void small_block(const float *in, float *out)
{
    out[thread_number()] = in[thread_number()];
}

__global__ void structures(const float3 *in, float *out)
{
    float3 point = in[thread_number()];
    out[thread_number()] = point.x + point.y + point.z;
}

__global__ void read_only(const float *__restrict__ in, float *out)
{
    out[thread_number()] = __ldg(in + 3 * thread_number());
}

__global__ void grid_stride(const float *in, float *out, int count)
{
    for (int i = thread_number(); i < count; i += BLOCKS * THREADS)
        out[i] = 2 * in[i];
}

__global__ void own_chunk(const float *in, float *out, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += in[thread_number() * count + i];
    out[thread_number()] = sum;
}

template <int STRIDE> __global__ void add_atomically(const int *in, int *out)
{
    atomicAdd(out + thread_number() * STRIDE, 2);
}

__global__ void exchange(const int *in, int *out)
{
    int old = atomicExch(out + 1024 + 2 * thread_number(), 1);
    out[thread_number()] = old;
}

__global__ void global_histogram(const int *in, int *out)
{
    atomicAdd(out + thread_number() % 5 * 8, 1);
}

// Shared memory.

template <class T, int STRIDE, int SHARERS> __global__ void banks(const T *in, T *out)
{
    __shared__ T part[THREADS * 33];
    int t = threadIdx.x;
    T value = in[t];
    part[t * (STRIDE ? STRIDE : 1)] = value;
    __syncthreads();
    value = part[(t ^ 32) / SHARERS * STRIDE];
    out[thread_number()] = value;
}

// Each warp takes its own pattern of lanes and places. The reading warp only copies what it reads.
template <class T, bool WRITES> __global__ void scatter(const int *places, T *out)
{
    __shared__ T part[256];
    int place = places[threadIdx.x];
    T value = out[threadIdx.x];
    if (place >= 0 && WRITES)
        part[place] = value;
    __syncthreads();
    if (place >= 0)
        out[threadIdx.x] = part[WRITES ? 0 : place];
}

template <int BINS, int STRIDE> __global__ void shared_histogram(const int *in, int *out)
{
    __shared__ int bins[THREADS * STRIDE];
    bins[threadIdx.x * STRIDE] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % BINS * STRIDE], threadIdx.x);
    __syncthreads();
    out[thread_number()] = bins[threadIdx.x * STRIDE];
}

__global__ void shared_float_sum(const float *in, float *out)
{
    __shared__ float sums[THREADS];
    sums[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&sums[threadIdx.x % 4], 1.0f);
    __syncthreads();
    out[thread_number()] = sums[threadIdx.x];
}

__global__ void neighbours(const float *in, float *out)
{
    __shared__ float part[2 * THREADS];
    part[threadIdx.x] = in[threadIdx.x];
    part[THREADS + threadIdx.x] = 1;
    __syncthreads();
    out[thread_number()] = part[2 * threadIdx.x] + part[2 * threadIdx.x + 1];
}

__global__ void stencil(const float *in, float *out)
{
    extern __shared__ float row[];
    int t = threadIdx.x;
    row[t + 1] = in[thread_number() + 1];
    if (t < 2)
        row[t * (THREADS + 1)] = in[blockIdx.x * THREADS + t * (THREADS + 1)];
    __syncthreads();
    out[thread_number()] = row[t] + row[t + 1] + row[t + 2];
}

// The textbook's kernels.

__global__ void plain_transpose(const float *in, float *out)
{
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    out[x * SIDE + y] = in[y * SIDE + x];
}

template <int PADDING> __global__ void tiled_transpose(const float *in, float *out)
{
    __shared__ float tile[32][32 + PADDING];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[(blockIdx.y * 32 + y) * SIDE + blockIdx.x * 32 + x];
    __syncthreads();
    out[(blockIdx.x * 32 + y) * SIDE + blockIdx.y * 32 + x] = tile[x][y];
}

template <int WAY> __global__ void reduce(const float *in, float *out)
{
    __shared__ float part[256];
    int t = threadIdx.x;
    part[t] = in[thread_number()];
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        int half = blockDim.x / 2 / step;
        if (WAY == 0 && t % (2 * step) == 0)
            part[t] += part[t + step];
        if (WAY == 1 && 2 * step * t < blockDim.x)
            part[2 * step * t] += part[2 * step * t + step];
        if (WAY == 2 && t < half)
            part[t] += part[t + half];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}

__global__ void plain_product(const float *in, float *out, int n)
{
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[row * n + k] * in[n * n + k * n + column];
    out[row * n + column] = sum;
}

__global__ void tiled_product(const float *in, float *out, int n)
{
    __shared__ float a[TILE][TILE], b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a[y][x] = in[row * n + start + x];
        b[y][x] = in[n * n + (start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

// Branches.

template <int RUN> __global__ void two_ways(const float *in, float *out, int count)
{
    float value = in[thread_number()];
    if (threadIdx.x / RUN % 2) {
#pragma unroll 1
        for (int i = 0; i < count; i++)
            value = value * value + 1;
    } else {
#pragma unroll 1
        for (int i = 0; i < count; i++)
            value = value * 3 - i;
    }
    out[thread_number()] = value;
}

__global__ void uneven_loop(const float *in, float *out)
{
    float value = in[thread_number()];
#pragma unroll 1
    for (int i = 0; i < threadIdx.x % 8; i++)
        value = value * value + 1;
    out[thread_number()] = value;
}

__global__ void collatz(const int *in, int *out)
{
    int steps = 0;
    for (unsigned n = thread_number() + 1; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    out[thread_number()] = steps;
}

__global__ void short_if(const float *in, float *out)
{
    if (threadIdx.x % 2)
        out[BLOCKS * THREADS + thread_number()] = 1;
    out[thread_number()] = 2;
}

__global__ void selection(const float *in, float *out)
{
    float value = in[thread_number()];
    out[thread_number()] = threadIdx.x % 2 ? value + 1 : value * 3;
}

static void *in, *out;

template <class In, class Out, class... More>
static void launch(dim3 grid, dim3 block, void (*kernel)(const In *, Out *, More...), More... more)
{
    kernel<<<grid, block, 4 * (THREADS + 2)>>>((const In *)in, (Out *)out, more...);
}

template <class In, class Out, class... More>
static void run(void (*kernel)(const In *, Out *, More...), More... more)
{
    launch(BLOCKS, THREADS, kernel, more...);
}

template <class T> static void run_widths()
{
    run(copy<T, 1, 0>), run(copy<T, 3, 1>);
    run(banks<T, 1, 1>), run(banks<T, 2, 1>), run(banks<T, 1, 2>), run(banks<T, 0, 1>);
}

static unsigned draw(unsigned below)
{
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 16) % below;
}

// Places drawn from few or many, shared by lanes in several ways, with some lanes left out.
template <class T, bool WRITES> static void run_scatters(int count)
{
    static const unsigned sharing[] = {0, 1, 2, 3, 4, 16, 5, 8}, ranges[] = {4, 16, 64, 256};
    static const unsigned masks[] = {~0u, ~0u, ~0u, 0xffff, 0xff, 0x55555555, 0x00ff00ff, 0xff0000ff,
                                     0x11111111, 0x99999999, 0x01010101, 0xffffff00};
    for (int i = 0; i < count; i++) {
        unsigned same = sharing[i % 8], range = ranges[draw(4)], mask = masks[draw(12)];
        unsigned other = draw(4) ? same : sharing[draw(4)];
        int places[32];
        for (int lane = 0; lane < 32; lane++) {
            int leader = lane & ~(lane < 16 ? same : other);
            places[lane] = leader == lane ? draw(range) : places[leader];
        }
        for (int lane = 0; lane < 32; lane++)
            places[lane] = mask >> lane & 1 ? places[lane] : -1;
        cudaMemcpy(in, places, sizeof places, cudaMemcpyHostToDevice);
        launch(1, 32, scatter<T, WRITES>);
    }
}

int main()
{
    cudaMalloc(&in, 1 << 16), cudaMalloc(&out, 1 << 16);
    cudaMemset(in, 0, 1 << 16), cudaMemset(out, 0, 1 << 16);
    run_widths<char>(), run_widths<short>(), run_widths<float>(), run_widths<double>();
    run_widths<float4>();
    run(copy<float, 1, 1>), run(copy<float, 2, 0>), run(copy<float, 32, 0>), run(copy<float, 0, 0>);
    run(copy<float2, 1, 1>), run(copy<double, 0, 0>), run(copy<float4, 0, 0>);
    run(spread<2>), run(spread<32>), run(reversed), run(shuffled), run(structures), run(read_only);
    run(guarded<77>), run(guarded<96>), launch(3, 20, small_block);
    run(grid_stride, 1000), run(own_chunk, 8);
    run(add_atomically<0>), run(add_atomically<1>), run(add_atomically<8>);
    run(exchange), run(global_histogram);

    run(banks<float, 3, 1>), run(banks<float, 8, 1>), run(banks<float, 32, 1>);
    run(banks<float, 33, 1>), run(banks<float, 32, 4>), run(banks<double, 16, 1>);
    run(banks<float4, 8, 1>), run(banks<float4, 1, 8>);
    run(shared_histogram<64, 1>), run(shared_histogram<4, 1>), run(shared_histogram<8, 16>);
    run(shared_float_sum), run(neighbours), run(stencil);

    launch({2, 2}, {32, 32}, plain_transpose);
    launch({2, 2}, {32, 32}, tiled_transpose<0>), launch({2, 2}, {32, 32}, tiled_transpose<1>);
    launch(2, 256, reduce<0>), launch(2, 256, reduce<1>), launch(2, 256, reduce<2>);
    launch({2, 2}, {TILE, TILE}, plain_product, 32), launch({2, 2}, {TILE, TILE}, tiled_product, 32);
    run(two_ways<1>, 3), run(two_ways<32>, 3), run(uneven_loop), run(collatz), run(short_if);
    run(selection);

    run_scatters<float, false>(SCATTERS / 4), run_scatters<float, true>(SCATTERS / 4);
    run_scatters<double, false>(SCATTERS), run_scatters<double, true>(SCATTERS / 2);
    run_scatters<float4, false>(SCATTERS), run_scatters<float4, true>(SCATTERS / 2);
    return cudaDeviceSynchronize();
}
