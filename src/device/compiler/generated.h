/* Compiles source that Lockstep generated with nvcc, for a machine that has no NVRTC. */
#pragma once

#include "device/runtime-compiler.h"

/* As runtime_compile(), but `source->kernels` is passed over. Fails with LOCKSTEP_ERROR_UNAVAILABLE
 * if there is no nvcc, or none that works. */
RuntimeProgram *nvcc_compile_generated(const RuntimeSource *source, int capability, GError **error);
