// Every built-in kernel includes this. Each is compiled twice: by nvcc for the card, and by the
// host's C++ compiler for the emulated GPU.
//
//   EXPORT_KERNEL(name, function)      defines `const KernelCode name` for both devices
//   EXPORT_GPU_KERNEL(name, function)  the same for a kernel that only hardware can run
//   DYNAMIC_SHARED(type, name)         the block's dynamic shared memory
#pragma once

#include "kernel-code.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__

#define EXPORT_KERNEL(name, ...)                                                                   \
    extern "C" const void *const name##_compiled = reinterpret_cast<const void *>(__VA_ARGS__)
#define EXPORT_GPU_KERNEL EXPORT_KERNEL
#define DYNAMIC_SHARED(type, name)                                                                 \
    extern __shared__ __align__(16) unsigned char dynamic_shared_bytes[];                          \
    type *name = reinterpret_cast<type *>(dynamic_shared_bytes)

#else

#include "emulated-cuda.cuh"

#ifdef HAVE_CUDA
#define EXPORT_CODE(name, emulated)                                                                \
    extern "C" const void *const name##_compiled;                                                  \
    extern "C" const KernelCode name = {#name, emulated, &name##_compiled, nullptr}
#else
#define EXPORT_CODE(name, emulated)                                                                \
    extern "C" const KernelCode name = {#name, emulated, nullptr, nullptr}
#endif

#define EXPORT_KERNEL(name, ...) EXPORT_CODE(name, (emulated::run_thread<__VA_ARGS__>))
#define EXPORT_GPU_KERNEL(name, ...) EXPORT_CODE(name, nullptr)
#define DYNAMIC_SHARED(type, name) type *name = static_cast<type *>(emulator_dynamic_shared)

#endif
