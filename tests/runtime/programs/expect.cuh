/* Checks for programs that test a CUDA runtime. They pass on NVIDIA's too. */
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition);              \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

#define OK(...) EXPECT((__VA_ARGS__) == 0)

template <typename T> T fetch(const T *on_device)
{
    T value;
    OK(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

template <typename T> T *zeros(size_t count)
{
    T *on_device;
    OK(cudaMalloc(&on_device, count * sizeof(T)));
    OK(cudaMemset(on_device, 0, count * sizeof(T)));
    OK(cudaDeviceSynchronize());
    return on_device;
}
