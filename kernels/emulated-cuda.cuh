// CUDA's language and intrinsics for a host C++ compiler.
#pragma once

#include "emulator-runtime.h"

#include <math.h>
#include <stddef.h>
#include <string.h>
#include <type_traits>
#include <utility>

// Static, so that a kernel does not clash with nvcc's build of the same file.
#define __global__ static
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// A block runs on one host thread from start to end.
#define __shared__ thread_local

constexpr int warpSize = 32;

namespace emulated
{
template <typename To, typename From> inline To reinterpret(From from)
{
    To to{};
    memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

template <typename... Parameters, size_t... Index>
inline void call(void (*kernel)(Parameters...), void **arguments, std::index_sequence<Index...>)
{
    kernel(*static_cast<Parameters *>(arguments[Index])...);
}

template <typename... Parameters> constexpr auto indices(void (*)(Parameters...))
{
    return std::index_sequence_for<Parameters...>();
}

template <auto Kernel> void run_thread(void **arguments)
{
    call(Kernel, arguments, indices(Kernel));
}

inline int lane()
{
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize;
}

// `source` counts within the caller's group of `width` lanes; outside it a lane keeps its value.
template <typename T> inline T shuffle(unsigned mask, T value, int source, int width)
{
    const WarpExchange *warp = emulator_warp_exchange(mask, reinterpret<uint64_t>(value));
    if (source < 0 || source >= width)
        return value;
    return reinterpret<T>(warp->values[lane() / width * width + source]);
}

// Blocks run on several cores at once, so atomics have to be real ones.
template <typename T, typename Change> inline T update(T *address, Change change)
{
    T old, next;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    do
        next = change(old);
    while (
        !__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
    return old;
}
} // namespace emulated

#define EMULATED_VECTORS(name, T)                                                                  \
    struct alignas(2 * sizeof(T)) name##2                                                          \
    {                                                                                              \
        T x, y;                                                                                    \
    };                                                                                             \
    struct alignas(16) name##4                                                                     \
    {                                                                                              \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    inline name##2 make_##name##2(T x, T y)                                                        \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    inline name##4 make_##name##4(T x, T y, T z, T w)                                              \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }
EMULATED_VECTORS(float, float)
EMULATED_VECTORS(double, double)
EMULATED_VECTORS(int, int)
EMULATED_VECTORS(uint, unsigned)

// The intrinsics below are one-line definitions, and read best as a table.
// clang-format off
inline void __syncthreads() { emulator_block_barrier(0); }
inline int __syncthreads_count(int vote) { return emulator_block_barrier(vote); }
inline int __syncthreads_or(int vote) { return emulator_block_barrier(vote) != 0; }
inline int __syncthreads_and(int vote) { return emulator_block_barrier(!vote) == 0; }
inline void __syncwarp(unsigned mask = ~0u) { emulator_warp_exchange(mask, 0); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_block() {}

template <typename T> inline T __shfl_sync(unsigned mask, T value, int lane, int width = 32)
{ return emulated::shuffle(mask, value, lane & (width - 1), width); }
template <typename T> inline T __shfl_up_sync(unsigned mask, T value, int by, int width = 32)
{ return emulated::shuffle(mask, value, emulated::lane() % width - by, width); }
template <typename T> inline T __shfl_down_sync(unsigned mask, T value, int by, int width = 32)
{ return emulated::shuffle(mask, value, emulated::lane() % width + by, width); }
template <typename T> inline T __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32)
{ return emulated::shuffle(mask, value, (emulated::lane() % width) ^ flip, width); }

inline unsigned __ballot_sync(unsigned mask, int vote)
{
    const WarpExchange *warp = emulator_warp_exchange(mask, vote != 0);
    unsigned votes = 0;
    for (int lane = 0; lane < warpSize; lane++)
        votes |= (unsigned)(warp->values[lane] & 1) << lane;
    return votes & warp->present & mask;
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

#define EMULATED_ATOMIC(name, result) \
    template <typename T> inline T name(T *address, std::common_type_t<T> value) \
    { return emulated::update(address, [value](T old) -> T { return result; }); }
EMULATED_ATOMIC(atomicAdd, old + value)
EMULATED_ATOMIC(atomicSub, old - value)
EMULATED_ATOMIC(atomicAnd, old & value)
EMULATED_ATOMIC(atomicOr, old | value)
EMULATED_ATOMIC(atomicXor, old ^ value)
EMULATED_ATOMIC(atomicMin, old < value ? old : value)
EMULATED_ATOMIC(atomicMax, old > value ? old : value)
EMULATED_ATOMIC(atomicExch, ((void)old, value))
template <typename T>
inline T atomicCAS(T *address, std::common_type_t<T> expected, std::common_type_t<T> value)
{ return emulated::update(address, [=](T old) { return old == expected ? value : old; }); }

template <typename A, typename B> inline auto min(A a, B b)
{ using T = std::common_type_t<A, B>; return (T)a < (T)b ? (T)a : (T)b; }
template <typename A, typename B> inline auto max(A a, B b)
{ using T = std::common_type_t<A, B>; return (T)a > (T)b ? (T)a : (T)b; }
template <typename T> inline T __ldg(const T *address) { return *address; }

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __clz(unsigned bits) { return bits ? __builtin_clz(bits) : 32; }
inline int __clzll(unsigned long long bits) { return bits ? __builtin_clzll(bits) : 64; }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline unsigned __umulhi(unsigned a, unsigned b) { return (uint64_t)a * b >> 32; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)
{ return ((uint64_t)high << 32 | low) << (shift & 31) >> 32; }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{ return ((uint64_t)high << 32 | low) >> (shift & 31); }

inline unsigned __float_as_uint(float value) { return emulated::reinterpret<unsigned>(value); }
inline int __float_as_int(float value) { return emulated::reinterpret<int>(value); }
inline float __uint_as_float(unsigned bits) { return emulated::reinterpret<float>(bits); }
inline float __int_as_float(int bits) { return emulated::reinterpret<float>(bits); }
inline long long __double_as_longlong(double value) { return emulated::reinterpret<long long>(value); }
inline double __longlong_as_double(long long bits) { return emulated::reinterpret<double>(bits); }

inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __ddiv_rn(double a, double b) { return a / b; }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
// clang-format on
