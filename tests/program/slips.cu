// Slips with arrays, NaNs and results that are left out. The argument chooses one, and "sound"
// after it chooses a form that must raise no alarm.
#include <cmath>
#include <cstdio>
#include <cstring>

struct Body {
    float x, v[2];
};

__constant__ float weights[4] = {1, 2, 3, 4};
const int COUNT = 100;

__global__ void local(float *out, int last)
{
    float sums[4] = {}, next[4] = {};
    for (int i = 0; i <= last; i++)
        sums[i] += 1; // local
    out[threadIdx.x] = sums[0] + next[threadIdx.x % 4];
}

__device__ __noinline__ float fetch(const float *values, int i)
{
    return values[i]; // passed
}

__device__ float descend(int depth, int last)
{
    float own[2] = {1, 2};
    return (depth ? descend(depth - 1, last) : 0) + fetch(own, last - 2);
}

__global__ void passed(float *out, int last)
{
    out[threadIdx.x] = descend(2, last);
}

__global__ void fixed(float *out, int last)
{
    float a[4] = {}, b[4] = {};
    a[threadIdx.x % 4] = b[threadIdx.x % 4] = 1;
    out[threadIdx.x] = b[0] + a[3];
    if (last == 4)
        out[threadIdx.x] = a[4]; // fixed
}

__global__ void constant(float *out, int last)
{
    out[threadIdx.x] = weights[last]; // constant
}

__global__ void rows(float *out, int last)
{
    __shared__ float tile[4][3], after[8];
    if (threadIdx.x == 0)
        after[0] = tile[last][1] = 1; // rows
    out[threadIdx.x] = 0;
}

__global__ void member(float *out, int last)
{
    out[threadIdx.x] = 0;
}

__global__ void push(Body *bodies, int last)
{
    bodies[last].v[1] += 1; // member
}

__global__ void named(float *out, int last)
{
    float totals[2];
    totals[0] = 0;
    if (last == 3)
        totals[1] = 0;
    for (int i = 0; i < 4; i++)
        totals[i % 2] += i; // named
    out[threadIdx.x] = totals[1];
}

// The sound form makes a NaN too, and throws it away.
__global__ void root(float *out, int last)
{
    __shared__ float roots[32];
    float value = sqrtf(2.0f - threadIdx.x); // root
    roots[threadIdx.x] = last == 4 || threadIdx.x <= 2 ? value : 0;
    __syncthreads();
    out[threadIdx.x] = __shfl_xor_sync(~0u, roots[31 - threadIdx.x], 1) + 1;
}

// Minus infinity is the program's own mask, and no slip.
__global__ void softmax(float *out, int last)
{
    float score = threadIdx.x == 0 ? -INFINITY : last == 4 ? 100 : 10;
    float weight = expf(score); // overflow
    out[threadIdx.x] = weight / (weight + 1); // softmax
}

__global__ void infinite(float *out, int last)
{
    out[threadIdx.x] = last == 4 ? 1.0f / threadIdx.x : INFINITY; // infinite
}

__global__ void doubled(const float *in, float *out, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = 2 * in[i]; // doubled
}

__global__ void inner(const float *in, float *out, int count)
{
    int i = threadIdx.x;
    if (i > 0 && i < count - 1)
        out[i] = in[i - 1] + in[i + 1];
}

__global__ void halves(const float *in, float *out, int count)
{
    __shared__ float part[COUNT];
    int t = threadIdx.x;
    part[t] = in[t];
    __syncthreads();
    for (int half = count / 2; half > 0; half /= 2) {
        if (t < half)
            part[t] += part[t + half]; // halves
        __syncthreads();
    }
    out[t] = part[0];
}

__global__ void first_only(float *out)
{
    if (threadIdx.x == 0)
        out[0] += out[1];
}

int main(int argc, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    bool sound = argc > 2;
    int last = sound ? 3 : 4, count = 32;
    float host[COUNT], *in, *out;
    for (float &value : host)
        value = 1;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);

#define WARP(kernel) if (is(#kernel)) kernel<<<1, 32>>>(out, last)
    WARP(local);
    WARP(passed);
    WARP(fixed);
    WARP(constant);
    WARP(rows);
    WARP(named);
    WARP(root);
    WARP(softmax);
    WARP(infinite);
    WARP(member);
    if (is("member")) {
        Body some[4] = {}, *bodies;
        cudaMalloc(&bodies, sizeof some);
        cudaMemset(bodies, 0, sizeof some);
        push<<<1, 1>>>(bodies, last);
        cudaMemcpy(some, bodies, sizeof some, cudaMemcpyDeviceToHost);
        cudaFree(bodies);
    }

    if (is("rounded"))
        doubled<<<(COUNT + (sound ? 31 : 0)) / 32, 32>>>(in, out, COUNT); // rounded
    if (is("border"))
        inner<<<1, COUNT>>>(in, out, COUNT);
    if (is("short") && cudaMemset(out, 0, sizeof host) == cudaSuccess)
        doubled<<<1, COUNT>>>(in, out, COUNT - 10);
    if (is("halves"))
        halves<<<1, COUNT>>>(in, out, COUNT);
    for (int step = 0; is("steps") && step < 3; step++)
        doubled<<<1, COUNT>>>(in, out, COUNT); // steps
    // The output has room to spare, so a failure says nothing about the entries that are left out.
    if (is("roomy") || is("two-pass"))
        count = COUNT, infinite<<<1, 32>>>(out, 3);
    if (is("two-pass"))
        first_only<<<1, 32>>>(out);
    if (is("rounded") || is("border") || is("short") || is("halves") || is("steps"))
        count = COUNT;

    cudaMemcpy(host, out, count * sizeof *host, cudaMemcpyDeviceToHost); // border
    cudaFree(in);
    cudaFree(out);
    if (is("border"))
        printf("%g\n", host[sound ? 1 : 0]);
    if (is("roomy") || is("two-pass"))
        return 1;
    // These three are the same in both forms, but for whether the program complains.
    return !sound && (is("short") || is("halves") || is("steps"));
}
