// Included before a built-in kernel when it is compiled to PTX for test-kernels-from-ptx. It makes
// the PTX say which of its mangled names each exported kernel has.
#pragma once

#include "kernel.cuh"

#undef EXPORT_KERNEL
#define EXPORT_KERNEL(name, ...)                                                                   \
    __device__ const void *entry_of_##name = reinterpret_cast<const void *>(__VA_ARGS__)
