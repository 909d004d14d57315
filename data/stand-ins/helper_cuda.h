/* Lockstep's stand-in for the header of this name in NVIDIA's samples. */
#pragma once

#include <helper_string.h>
#include <lockstep-checks.h>
#include <stdint.h>

#define checkCudaErrors(call) LOCKSTEP_CHECK(call)
#define getLastCudaError(what) LOCKSTEP_CHECK_LAST(what)

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

inline void printLastCudaError(const char *what)
{
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess)
        fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(error));
}

inline const char *_cudaGetErrorEnum(cudaError_t error)
{
    return cudaGetErrorName(error);
}

/* Float lanes in a multiprocessor, for the cards that CUDA 12 and later run on. */
inline int _ConvertSMVer2Cores(int major, int minor)
{
    return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}

inline int gpuGetMaxGflopsDeviceId()
{
    return 0;
}

inline int gpuDeviceInit(int device)
{
    checkCudaErrors(cudaSetDevice(device));
    return device;
}

inline int findCudaDevice(int argc, const char **argv)
{
    return gpuDeviceInit(getCmdLineArgumentInt(argc, argv, "device"));
}

inline bool checkCudaCapabilities(int major, int minor)
{
    cudaDeviceProp device;
    checkCudaErrors(cudaGetDeviceProperties(&device, 0));
    return device.major > major || (device.major == major && device.minor >= minor);
}
