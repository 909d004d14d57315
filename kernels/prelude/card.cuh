// Stands in for the C library's headers, which NVRTC does not have.
#pragma once

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef unsigned long long uintptr_t;
typedef long ssize_t;

#ifndef NULL
#define NULL 0
#endif
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#define FLT_MAX 3.40282347e+38f
#define FLT_MIN 1.17549435e-38f
#define FLT_EPSILON 1.19209290e-7f
#define DBL_MAX 1.7976931348623157e+308
#define DBL_EPSILON 2.2204460492503131e-16
#define INFINITY __int_as_float(0x7F800000)
#define NAN __int_as_float(0x7FFFFFFF)

namespace std
{
using ::abs, ::ceil, ::fabs, ::floor, ::fma, ::fmaf, ::max, ::min, ::sqrt;
using ::int32_t, ::int64_t, ::ptrdiff_t, ::size_t, ::uint32_t, ::uint64_t;
} // namespace std

#define PRELUDE_DYNAMIC_SHARED(type, name)                                                         \
    extern __shared__ __align__(16) unsigned char dynamic_shared_bytes[];                          \
    type *name = reinterpret_cast<type *>(dynamic_shared_bytes)

#include "common.cuh"
