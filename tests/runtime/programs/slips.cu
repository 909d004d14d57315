/* Does the one thing that its argument names, for the journal to tell of. Tests find a line by the
 * mark in its comment. */
#include <cstdio>
#include <cstring>

template <typename T, int step> __global__ void count_up(T *values, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] += step * i; /* @store */
}

/* Optimising moves the load inside the guard. */
__global__ void load_early(const int *values, int *out, int count)
{
    int value = values[threadIdx.x]; /* @early */
    if (threadIdx.x < count)
        *out = value & 0;
}

__global__ void spin(volatile int *flag)
{
    while (*flag == 0) { /* @spin */
    }
}

__global__ void wait_apart()
{
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;");
    else
        asm volatile("bar.sync 2, 64;");
}

__global__ void churn(float *values, int rounds)
{
    float value = 1;
    for (int i = 0; i < rounds; i++)
        value = value * 0.5f + i;
    values[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void copy_slowly(float *out, const volatile float *in)
{
    for (int i = 0; i < 100; i++)
        out[threadIdx.x] = *in;
}

__global__ void use_hopper()
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;"); /* @hopper */
}

__global__ void greet()
{
    printf("hello\n");
}

__global__ void read_clock(long long *when)
{
    *when = clock64() + (1LL << 62);
}

static float *d, host[100];

static void ordinary()
{
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemcpy(d + 1, host, 8, cudaMemcpyHostToDevice); /* @copy */
    count_up<float, 2><<<4, 25, 0, stream>>>(d, 100);   /* @launch */
    count_up<float, 2><<<1, 1>>>(d, 0);
    cudaFree(d); /* @free */
    printf("%p\n", d);
}

static void refusals()
{
    for (int i = 0; i < 3; i++)
        count_up<float, 2><<<1, dim3(32, 33)>>>(d, 0); /* @unasked */
    count_up<float, 2><<<dim3(1, 70000), 1>>>(d, 0);
    cudaGetLastError();
    cudaMemcpy(d + 1, host, 400, cudaMemcpyHostToDevice);
    cudaMemcpy(host, d, 400, cudaMemcpyHostToDevice);
    cudaFree(d);
    cudaFree(d);
}

/* Repeats that change nothing may be skipped, and no others. */
static void timed()
{
    float *in, sum = 0;
    cudaMallocManaged(&in, sizeof(float));
    for (int i = 0; i < 12; i++) {
        *in = i / 4;
        copy_slowly<<<1, 32>>>(d, in);
        cudaMemcpy(host, d, sizeof(float), cudaMemcpyDeviceToHost);
        sum += host[0];
    }
    for (int i = 0; i < 5; i++)
        greet<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("%g\n", sum);
}

static void many()
{
    for (int i = 0; i < 3000; i++)
        count_up<float, 2><<<1, 1>>>(d, 1);
    float *late;
    for (int i = 0; i < 1500; i++)
        cudaMalloc(&late, 4);
    count_up<float, 2><<<1, 2>>>(late, 2);
}

int main(int, char **arguments)
{
    auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    cudaMalloc(&d, sizeof host); /* @allocate */
    cudaMemset(d, 0, sizeof host);
    if (is("ordinary"))
        ordinary();
    if (is("refusals"))
        refusals();
    if (is("timed"))
        timed();
    if (is("many"))
        many();
    if (is("overrun"))
        count_up<float, 2><<<4, 32>>>(d, 102);
    if (is("hidden"))
        load_early<<<1, 101>>>((int *)d, (int *)d, 100);
    if (is("host-pointer"))
        count_up<float, 2><<<1, 1>>>(host, 1);
    if (is("freed") && cudaFree(d) == cudaSuccess)
        count_up<float, 2><<<1, 1>>>(d + 3, 1);
    if (is("crash"))
        return d[5]; /* @crash */
    if (is("spin"))
        spin<<<1, 1>>>((int *)d);
    if (is("deadlock"))
        wait_apart<<<1, 64>>>();
    if (is("large") && cudaMalloc(&d, 4 * 32 * 3000) == cudaSuccess)
        churn<<<3000, 32>>>(d, 3000);
    if (is("hopper"))
        use_hopper<<<1, 128>>>();
    if (is("clock"))
        read_clock<<<1, 1>>>((long long *)d);
    if (is("unprinted")) {
        greet<<<1, 2>>>();
        return 0;
    }
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1; /* @wait */
}
