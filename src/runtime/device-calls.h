/* The device's settings, for the rest of the runtime. Within a call. */
#pragma once

#include "runtime/abi.h"

gsize device_get_limit(CudaLimit limit);
CudaError cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
