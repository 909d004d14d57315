// Sums that break no rule, and mostly check nothing. The argument chooses one.
#include <cstdio>
#include <cstring>

const int THREADS = 32, MOST = 100;

__global__ void add(const int *in, int *total, int count)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        atomicAdd(total, in[i]); // add
}

__global__ void add_in_warp(const int *in, int *total)
{
    int sum = in[threadIdx.x];
    for (int distance = 16; distance > 1; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x == 0)
        *total = sum;
}

int main(int argc, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    bool in_warp = strncmp(argv[1], "warp", 4) == 0;
    int count = in_warp ? THREADS : is("spare") ? 3 * THREADS : MOST;
    int ones[MOST], gpu, *in, *total;
    for (int &one : ones)
        one = 1;
    cudaMalloc(&in, sizeof ones);
    cudaMalloc(&total, sizeof gpu);
    cudaMemcpy(in, ones, (in_warp ? THREADS : MOST) * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(total, 0, sizeof gpu);
    int blocks = count / THREADS;
    if (in_warp)
        add_in_warp<<<1, THREADS>>>(in, total);
    else
        add<<<blocks, THREADS>>>(in, total, count);
    cudaMemcpy(&gpu, total, sizeof gpu, cudaMemcpyDeviceToHost);
    cudaFree(in), cudaFree(total);
    if (is("rest-on-host"))
        gpu += count % THREADS;
    printf("Sum: %d\n", gpu);
    if (is("warp-prints"))
        printf("Expected: %d\n", count);
    if (is("warp-is-not-the-cause"))
        printf("Expected: %d\n", count + 1);
    if (is("rest-on-host"))
        printf(gpu == count ? "PASSED\n" : "FAILED\n");
}
