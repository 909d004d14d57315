// Kernels that a card runs without complaint. The argument chooses one, and each comes in a faulty
// form and, with "sound" after its name, in a form that must raise no alarm.
#include <cooperative_groups.h>
#include <cstdio>
#include <cstring>
#include <mma.h>

__device__ int flag, lock, arrivals;

__global__ void tree(int *out, bool sound)
{
    __shared__ int part[128];
    int t = threadIdx.x;
    part[t] = 1;
    __syncthreads();
    for (int half = 64; half > 0; half /= 2) {
        if (t < half)
            part[t] += part[t + half]; // tree
        if (sound)
            __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}

// Every tile holds the same numbers, so no order can show in the result.
__global__ void reuse(int *out, bool sound)
{
    __shared__ char tile[128];
    int sum = 0;
    for (int step = 0; step < 2; step++) {
        tile[threadIdx.x] = 1; // reuse
        __syncthreads();
        sum += tile[127 - threadIdx.x];
        if (sound)
            __syncthreads();
    }
    out[blockIdx.x * 128 + threadIdx.x] = sum;
}

__global__ void vote(int *out, bool sound)
{
    __shared__ int words[128];
    words[threadIdx.x] = threadIdx.x;
    if (sound)
        __syncwarp(threadIdx.x & 16 ? 0xffff0000 : 0xffff);
    else
        __all_sync(~0u, true);
    out[blockIdx.x * 128 + threadIdx.x] = words[threadIdx.x ^ 1]; // vote
}

__global__ void last_block(int *out, bool sound)
{
    __shared__ bool is_last;
    out[blockIdx.x * 128 + threadIdx.x] = 1;
    if (sound)
        __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicAdd(&arrivals, 1) == gridDim.x - 1;
    __syncthreads();
    if (is_last)
        out[256 + threadIdx.x] = out[127 - threadIdx.x] + out[255 - threadIdx.x]; // last_block
}

__global__ void locked(int *out, bool sound)
{
    while (atomicCAS(&lock, 0, 1) != 0)
        ;
    if (sound)
        __threadfence();
    out[0] += 1; // locked
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void cleared(int *out, bool sound)
{
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    if (sound)
        __syncthreads();
    atomicAdd(&total, 1); // cleared
    __syncthreads();
    // The programming guide's own way to make an atomic begins with a plain read.
    for (int old = out[0], seen = old + 1; old != seen;)
        seen = old, old = atomicCAS(out, seen, max(seen, total));
}

__global__ void whole_grid(int *out, bool sound)
{
    int i = blockIdx.x * 128 + threadIdx.x;
    out[i] = i;
    if (sound)
        cooperative_groups::this_grid().sync();
    out[256 + i] = out[255 - i]; // whole_grid
}

__global__ void found(int *out, bool sound)
{
    if (!sound || (threadIdx.x == 0 && blockIdx.x == 0))
        flag = 1; // found
}

__global__ void in_step(int *out, bool sound)
{
    __shared__ volatile int part[160];
    int t = threadIdx.x;
    part[t] = 1;
    __syncthreads();
    for (int half = 16; t < 32 && half > 0; half /= 2) {
        int other = part[t + half];
        if (sound)
            __syncwarp();
        part[t] += other; // in_step
        if (sound)
            __syncwarp();
    }
}

__global__ void sum(int *out, bool sound)
{
    int total;
    if (sound)
        total = 0;
    for (int i = 0; i < blockDim.x / 32; i++)
        total += i; // sum
    out[blockIdx.x * 128 + threadIdx.x] = total;
}

struct Padded {
    char tag;
    double value;
};

// Copying unset bytes, and computing with ones that are thrown away, is no fault.
__global__ void halo(int *out, bool sound)
{
    __shared__ int tile[130];
    __shared__ Padded copies[128];
    int t = threadIdx.x;
    Padded mine;
    mine.tag = 1;
    mine.value = t;
    copies[t] = mine;
    tile[t + 1] = t;
    __syncthreads();
    int left = tile[t] * 2; // halo
    Padded other = copies[127 - t];
    out[blockIdx.x * 128 + t] = (t > 0 || !sound ? left : 0) + other.tag + (int)other.value;
}

__global__ void lookup(int *out, bool sound)
{
    if (out[sound ? 511 : 512] > 0) // lookup
        out[blockIdx.x * 128 + threadIdx.x] = 1;
}

__global__ void absent(int *out, bool sound)
{
    if (threadIdx.x >= 20 && !sound)
        return;
    int value = 1;
    for (int step = 16; step > 0; step /= 2)
        value += __shfl_down_sync(~0u, value, step); // absent
    if (threadIdx.x == 0)
        out[blockIdx.x] = value;
}

__global__ void split(int *out, bool sound)
{
    if (threadIdx.x < 64 || sound)
        __syncthreads(); // split
    else
        __syncthreads();
}

__global__ void left(int *out, bool sound)
{
    if (threadIdx.x < 100 || sound)
        __syncthreads(); // left
}

__global__ void mask(int *out, bool sound)
{
    if (threadIdx.x < 16 || !sound)
        __syncwarp(0xffff); // mask
}

__global__ void divide(int *out, bool sound)
{
    out[blockIdx.x * 128 + threadIdx.x] = 100 / (threadIdx.x + sound); // divide
}

// Half of a pair is unset, the heap hands one block round, and a warp stores a matrix as one.
__global__ void shared_tools(int *out, bool sound)
{
    using namespace nvcuda::wmma;
    __shared__ __align__(32) float sums[4][256];
    __half2 pair;
    pair.x = __float2half(1);
    int *own = (int *)malloc(sizeof(int));
    *own = __low2float(__hadd2(pair, pair));
    fragment<accumulator, 16, 16, 16, float> tile;
    fill_fragment(tile, *own);
    free(own);
    store_matrix_sync(sums[threadIdx.x / 32], tile, 16, mem_row_major);
    int warp = (threadIdx.x / 32 + !sound) % 4;
    out[blockIdx.x * 128 + threadIdx.x] = sums[warp][threadIdx.x]; // shared_tools
}

#define KERNEL(name) {#name, name}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*kernel)(int *, bool);
    } kernels[] = {KERNEL(tree),   KERNEL(reuse),      KERNEL(vote),   KERNEL(last_block),
                   KERNEL(locked), KERNEL(cleared),    KERNEL(found),  KERNEL(in_step),
                   KERNEL(sum),    KERNEL(whole_grid), KERNEL(halo),   KERNEL(lookup),
                   KERNEL(absent), KERNEL(split),      KERNEL(left),   KERNEL(mask),
                   KERNEL(divide), KERNEL(shared_tools)};
    int *out, back[512];
    bool sound = argc > 2;
    void *arguments[] = {&out, &sound};
    cudaMalloc(&out, 2 * sizeof back);
    cudaMemset(out, 0, sizeof back);
    for (auto &each : kernels) {
        if (strcmp(each.name, argv[1]) != 0)
            continue;
        cudaLaunchCooperativeKernel((void *)each.kernel, 2, 128, arguments);
        return cudaMemcpy(back, out, sizeof back, cudaMemcpyDeviceToHost);
    }
    return 1;
}
