// Slips that have a mechanical fix. The argument chooses one.
#include <cassert>
#include <cstdio>
#include <cstring>

const int COUNT = 100;

__global__ void mirror(int *out)
{
    __shared__ int tile[COUNT];
    tile[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = tile[COUNT - 1 - threadIdx.x];
}

__global__ void tally(int *out)
{
    out[threadIdx.x % 4] += 2;
}

__global__ void number(int *out, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i;
}

__global__ void guarded(int *out, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = i;
}

__global__ void add(int *out)
{
    out[threadIdx.x] += 1;
}

__global__ void total(int *out, int count)
{
    int sum;
    for (int i = 0; i < count; i++)
        sum += i;
    out[threadIdx.x] = sum;
}

__global__ void last_warp(int *out)
{
    __shared__ int part[64];
    int t = threadIdx.x;
    part[t] = t;
    __syncthreads();
    if (t < 32) {
        part[t] += part[t + 32];
        part[t] += part[t + 16];
        for (int step = 8; step > 0; step /= 2)
            part[t] += part[t + step];
    }
    if (t == 0)
        out[COUNT - 1] = part[0];
}

__global__ void padded(int *data, int count)
{
    __shared__ int part[128];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    part[t] = data[i];
    __syncthreads();
    if (i == 0)
        for (int k = 0; k < 128; k++)
            data[0] += part[k];
}

__global__ void largest(int *out)
{
    int mine = blockIdx.x * blockDim.x + threadIdx.x;
    if (mine > out[COUNT - 1]) {
        out[COUNT - 1] = mine;
    }
}

__global__ void count_ones(const int *ones, int *out, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicAdd(&out[COUNT - 1], ones[i]);
}

__global__ void count_twice(int *first, int *second)
{
    atomicAdd(&first[0], 1);
    atomicAdd(&second[0], 1);
}

// Every thread stores to one place, which no barrier or atomic mends.
__global__ void collide(int *out)
{
    out[0] = threadIdx.x;
}

int main(int argc, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    int host[COUNT], *out, *fresh;
    cudaMalloc(&out, sizeof host);
    cudaMemset(out, 0, sizeof host);
    cudaMalloc(&fresh, sizeof host);
    if (is("barrier"))
        mirror<<<1, COUNT>>>(out);
    if (is("atomic"))
        tally<<<2, 32>>>(out);
    if (is("guard"))
        number<<<4, 32>>>(out, COUNT);
    if (is("zero"))
        total<<<1, COUNT>>>(out, 5);
    if (is("warp"))
        last_warp<<<1, 64>>>(out);
    if (is("padding"))
        padded<<<1, 128>>>(out, COUNT);
    if (is("none"))
        collide<<<1, 32>>>(out);
    if (is("memset"))
        add<<<1, COUNT>>>(fresh);
    if (is("grid"))
        guarded<<<COUNT / 32, 32>>>(fresh, COUNT);
    if (is("largest"))
        largest<<<2, 64>>>(out);
    bool counts = is("ceil") || is("reset") || is("running");
    if (counts) {
        for (int &one : host)
            one = 1;
        cudaMemcpy(fresh, host, sizeof host, cudaMemcpyHostToDevice);
    }
    for (int turn = 0; turn < 2 && (is("reset") || is("running")); turn++) {
        count_ones<<<1, COUNT>>>(fresh, out, COUNT);
    }
    if (is("both") || is("second")) {
        int first, second;
        cudaMemset(fresh, 0, sizeof host);
        for (int turn = 0; turn < 2; turn++) {
            count_twice<<<1, COUNT>>>(out, fresh);
        }
        cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
        cudaMemcpy(&second, fresh, sizeof second, cudaMemcpyDeviceToHost);
        assert(first == (is("both") ? COUNT : 2 * COUNT) && second == COUNT);
    }
    if (is("wait")) {
        int *both, sum = 0;
        cudaMallocManaged(&both, sizeof host);
        guarded<<<1, COUNT>>>(both, COUNT);
        for (int i = 0; i < COUNT; i++)
            sum += both[i];
        printf("%d\n", sum);
    }
    if (is("ceil")) {
        int blocks = ceil(COUNT / 16);
        count_ones<<<blocks, 16>>>(fresh, out, COUNT);
    }
    cudaMemcpy(host, is("memset") || is("grid") ? fresh : out, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d\n", host[COUNT - 1]);
    FILE *log = fopen("log.txt", "a");
    fprintf(log, "%d\n", host[COUNT - 1]);
    fclose(log);
    assert(!counts || host[COUNT - 1] == COUNT);
    return is("running"); // it fails whatever the total is
}
