// Reductions that fail their own check, and break no rule. The argument chooses one.
#include <chrono>
#include <cstdio>
#include <cstring>

const int COUNT = 50;

__global__ void add(const float *in, float *total) { atomicAdd(total, in[threadIdx.x]); }

__global__ void find_max(const float *in, float *largest)
{
    float best = 0;
    for (int i = 0; i < COUNT; i++)
        best = fmaxf(best, in[i]);
    *largest = best;
}

int main(int argc, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    float host[COUNT], sum = 0, gpu, *in, *out;
    for (int i = 0; i < COUNT; i++)
        sum += host[i] = -1 - i / 13.0f;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof gpu);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    for (int turn = 0; turn < 2; turn++) {
        if (turn == 0 || !is("table"))
            cudaMemset(out, 0, sizeof gpu);
        if (is("zero"))
            find_max<<<1, 1>>>(in, out);
        else
            add<<<1, COUNT>>>(in, out); // add
        cudaMemcpy(&gpu, out, sizeof gpu, cudaMemcpyDeviceToHost);
    }
    double now = std::chrono::steady_clock::now().time_since_epoch().count() * 1e-9;
    if (is("times"))
        printf("      CPU  GPU\nmean  %.9f  %.9f\n", now, now * 0.9);
    else
        printf(is("table") ? "      CPU  GPU\nmean  %f  %f\n" : "cpu %f gpu %f\n",
               is("zero") ? host[0] : sum / COUNT, is("zero") ? gpu : gpu / COUNT);
    cudaFree(in), cudaFree(out);
    return 1;
}
