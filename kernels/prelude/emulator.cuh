// The CUDA that users' kernels need of the emulator beyond what Lockstep's own kernels do.
#pragma once

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <type_traits>
#include <utility>

// An intrinsic has to be inlined for the tracer to see the line that called it.
#define inline inline __attribute__((always_inline))
#include "../emulated-cuda.cuh"

extern "C" {
extern int emulator_constants[];
void *emulator_shared_array(int key, size_t bytes, size_t element_bytes, size_t row_bytes,
                            const char *name);
[[noreturn]] void emulator_assert_failed(const char *condition);
}

#undef __global__
#undef __forceinline__
#define __global__
#define __forceinline__
#define __noinline__
#define __managed__
#define __builtin_assume(condition)

// Lockstep turns each __shared__ declaration into a typedef followed by one of these.
#define EMULATED_SHARED(name, key, bytes)                                                          \
    name##_shared_type &name = *static_cast<name##_shared_type *>(                                 \
        emulator_shared_array(key, bytes, sizeof(std::remove_all_extents_t<name##_shared_type>),   \
                              sizeof(std::remove_extent_t<name##_shared_type>), #name))
#define EMULATED_STATIC_SHARED(name) EMULATED_SHARED(name, __COUNTER__, sizeof(name##_shared_type))
#define EMULATED_DYNAMIC_SHARED(name) EMULATED_SHARED(name, -1, 0)
#define PRELUDE_DYNAMIC_SHARED(type, name)                                                         \
    type *name =                                                                                   \
        static_cast<type *>(emulator_shared_array(-1, 0, sizeof(type), sizeof(type), #name))

#define assert(condition) ((condition) ? (void)0 : emulator_assert_failed(#condition))
#define __trap() emulator_assert_failed("__trap()")

// These are one-line definitions, and read best as a table.
// clang-format off
struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
};
struct float3 { float x, y, z; };
struct int3 { int x, y, z; };
inline float3 make_float3(float x, float y, float z) { return {x, y, z}; }
inline int3 make_int3(int x, int y, int z) { return {x, y, z}; }

namespace emulated
{
inline void copy_bytes(void *to, const void *from, size_t bytes)
{ for (size_t i = 0; i < bytes; i++) static_cast<char *>(to)[i] = static_cast<const char *>(from)[i]; }
inline void set_bytes(void *to, int byte, size_t bytes)
{ for (size_t i = 0; i < bytes; i++) static_cast<char *>(to)[i] = byte; }
} // namespace emulated

inline unsigned __activemask() { return ~0u; }
inline void __threadfence_system() { __threadfence(); }
inline void __nanosleep(unsigned) {}
inline long long clock64() { static thread_local long long ticks; return ticks += 1000; }
inline int __mul24(int a, int b) { return a * b; }
inline unsigned __umul24(unsigned a, unsigned b) { return a * b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __frcp_rn(float a) { return 1 / a; }
inline float __fsqrt_rn(float a) { return sqrtf(a); }
inline float rsqrtf(float a) { return 1 / sqrtf(a); }
inline float __saturatef(float a) { return fminf(fmaxf(a, 0), 1); }
inline float __int2float_rn(int a) { return a; }
inline int __float2int_rn(float a) { return lrintf(a); }
inline int __float2int_rz(float a) { return a; }
inline float __double2float_rn(double a) { return a; }
inline unsigned atomicInc(unsigned *address, unsigned last)
{ return emulated::update(address, [=](unsigned old) { return old >= last ? 0 : old + 1; }); }
template <typename T> inline T __ldca(const T *address) { return *address; }
template <typename T> inline T __ldcg(const T *address) { return *address; }
template <typename T> inline T __ldcs(const T *address) { return *address; }
template <typename T> inline void __stcg(T *address, T value) { *address = value; }
template <typename T> inline void __stcs(T *address, T value) { *address = value; }
template <typename T> inline void __stwt(T *address, T value) { *address = value; }
namespace std { using ::min, ::max; }

// An asynchronous copy that has already finished is one that any wait would allow.
inline void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0)
{ emulated::copy_bytes(to, from, bytes - zeros); emulated::set_bytes((char *)to + bytes - zeros, 0, zeros); }
inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(size_t) {}
// clang-format on

#include "common.cuh"
#include "groups.cuh"
#include "halves.cuh"

#undef inline
// The C library's own would hide their accesses from the tracer.
#define memcpy emulated::copy_bytes
#define memset emulated::set_bytes
#define atomicAdd_block atomicAdd
#define __expf expf
#define __logf logf
#define __powf powf
