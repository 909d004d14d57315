// The headers that include this one are C that also compiles as CUDA, so that the CPU, the
// emulator, nvcc and NVRTC all work from one definition.
#pragma once

#ifdef __CUDACC__
#define PORTABLE static __device__ __forceinline__
#else
#define PORTABLE static inline
#endif

#ifdef __CUDACC_RTC__
#define INFINITY __int_as_float(0x7F800000)
#else
#include <math.h>
#endif
