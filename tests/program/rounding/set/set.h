// What the programs of the set share. Each fails its own check by rounding alone, and has a comment
// "slip: OLD => NEW" that says how to plant a small error on that line.
#include <cmath>
#include <cstdio>
#include <cstdlib>

// The same on every machine, and in floats and doubles alike.
static inline float uniform(float from = 0, float to = 1)
{
    static unsigned state = 1;
    state = state * 1664525u + 1013904223u;
    return from + (to - from) * ((state >> 8) / 16777216.0f);
}

template <class T> T *zeros_on_gpu(int count)
{
    T *memory;
    cudaMalloc(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    return memory;
}

template <class T> T *to_gpu(const T *values, int count)
{
    T *memory = zeros_on_gpu<T>(count);
    cudaMemcpy(memory, values, count * sizeof(T), cudaMemcpyHostToDevice);
    return memory;
}

template <class T> void from_gpu(T *values, const T *memory, int count)
{
    cudaMemcpy(values, memory, count * sizeof(T), cudaMemcpyDeviceToHost);
}

// Prints no number, so the CPU's answer has to be found in memory.
template <class T, class U> int check(const T *gpu, const U *cpu, int count, double tolerance)
{
    int bad = 0;
    for (int i = 0; i < count; i++)
        bad += fabs((double)gpu[i] - cpu[i]) > tolerance * fabs((double)cpu[i]);
    puts(bad ? "FAILED" : "PASSED");
    return bad != 0;
}

#define THREAD (int)(blockIdx.x * blockDim.x + threadIdx.x)
