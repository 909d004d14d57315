// A large launch in which one thread goes outside an array. The arguments say which array, and how
// much work each thread does.
#include <cstdio>
#include <cstdlib>
#include <cstring>

const int COUNT = 1 << 20, THREADS = 256, ODD_ONE = 2741 * THREADS + 7;
__device__ unsigned table[16], blocks_done;
__constant__ unsigned step;

__global__ void work(const unsigned *in, unsigned *out, int turns, int after, int before, int beyond)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    bool is_odd = i == ODD_ONE;
    unsigned value = in[is_odd && before ? -1 : i];     // before
    value += table[is_odd && beyond ? beyond : i % 16]; // table
    for (int turn = 0; turn < turns; turn++)
        value = value * value % 1009;
    out[is_odd && after ? COUNT : i] += value + step; // after
    if (threadIdx.x == 0)
        atomicAdd(&blocks_done, 1);
    if (turns < 0)
        printf("%u\n", value);
}

int main(int argc, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    static unsigned got[COUNT];
    unsigned *in, *out, one = 1, done, wrong = 0;
    cudaMalloc(&in, sizeof got);
    cudaMalloc(&out, sizeof got);
    cudaMemset(in, 0, sizeof got);
    cudaMemset(out, 0, sizeof got);
    cudaMemcpyToSymbol(step, &one, sizeof one);
    work<<<COUNT / THREADS, THREADS>>>(in, out, atoi(argv[2]), is("after"), is("before"), 16 * is("table"));
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaMemcpyFromSymbol(&done, blocks_done, sizeof done);
    for (unsigned value : got)
        wrong += value != 1;
    if (is("sound"))
        printf("%u wrong, %u blocks\n", wrong, done);
}
