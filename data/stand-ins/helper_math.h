/* Lockstep's stand-in for the header of this name in NVIDIA's samples: arithmetic on float2 and
 * its kin, channel by channel. */
#pragma once

#include <cuda_runtime.h>
#include <math.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#define LOCKSTEP_BOTH inline __host__ __device__

/* `each(channel, …)` for every channel, between commas. */
#define LOCKSTEP_EACH_2(each, ...) each(x, __VA_ARGS__), each(y, __VA_ARGS__)
#define LOCKSTEP_EACH_3(each, ...) LOCKSTEP_EACH_2(each, __VA_ARGS__), each(z, __VA_ARGS__)
#define LOCKSTEP_EACH_4(each, ...) LOCKSTEP_EACH_3(each, __VA_ARGS__), each(w, __VA_ARGS__)
#define LOCKSTEP_MAP(T, n, ...)                                                                    \
    {                                                                                              \
        return make_##T##n(LOCKSTEP_EACH_##n(__VA_ARGS__));                                        \
    }

#define LOCKSTEP_A_B(c, op) a.c op b.c
#define LOCKSTEP_A_S(c, op) a.c op s
#define LOCKSTEP_S_A(c, op) s op a.c
#define LOCKSTEP_S(c, op) s
#define LOCKSTEP_F_A(c, f) f(a.c)
#define LOCKSTEP_F_A_B(c, f) f(a.c, b.c)
#define LOCKSTEP_F_A_S_T(c, f) f(a.c, s, t)

#define LOCKSTEP_OPERATOR(T, n, op)                                                                \
    LOCKSTEP_BOTH T##n operator op(T##n a, T##n b) LOCKSTEP_MAP(T, n, LOCKSTEP_A_B, op)            \
        LOCKSTEP_BOTH T##n                                                                         \
        operator op(T##n a, T s) LOCKSTEP_MAP(T, n, LOCKSTEP_A_S, op) LOCKSTEP_BOTH T##n           \
        operator op(T s, T##n a) LOCKSTEP_MAP(T, n, LOCKSTEP_S_A, op) LOCKSTEP_BOTH void           \
        operator op##=(T##n &a, T##n b)                                                            \
    {                                                                                              \
        a = a op b;                                                                                \
    }                                                                                              \
    LOCKSTEP_BOTH void operator op##=(T##n &a, T s)                                                \
    {                                                                                              \
        a = a op s;                                                                                \
    }

#define LOCKSTEP_VECTOR(T, n)                                                                      \
    LOCKSTEP_OPERATOR(T, n, +)                                                                     \
    LOCKSTEP_OPERATOR(T, n, -) LOCKSTEP_OPERATOR(T, n, *) LOCKSTEP_OPERATOR(T, n, /)               \
        LOCKSTEP_BOTH T##n make_##T##n(T s) LOCKSTEP_MAP(T, n, LOCKSTEP_S, ) LOCKSTEP_BOTH T##n    \
        operator-(T##n a) LOCKSTEP_MAP(T, n, LOCKSTEP_F_A, -) LOCKSTEP_BOTH T##n                   \
        clamp(T##n a, T s, T t) LOCKSTEP_MAP(T, n, LOCKSTEP_F_A_S_T, clamp)

#define LOCKSTEP_VECTORS(T)                                                                        \
    LOCKSTEP_BOTH T clamp(T a, T low, T high)                                                      \
    {                                                                                              \
        return a < low ? low : a > high ? high : a;                                                \
    }                                                                                              \
    LOCKSTEP_VECTOR(T, 2)                                                                          \
    LOCKSTEP_VECTOR(T, 3) LOCKSTEP_VECTOR(T, 4) LOCKSTEP_BOTH T dot(T##2 a, T##2 b)                \
    {                                                                                              \
        return a.x * b.x + a.y * b.y;                                                              \
    }                                                                                              \
    LOCKSTEP_BOTH T dot(T##3 a, T##3 b)                                                            \
    {                                                                                              \
        return a.x * b.x + a.y * b.y + a.z * b.z;                                                  \
    }                                                                                              \
    LOCKSTEP_BOTH T dot(T##4 a, T##4 b)                                                            \
    {                                                                                              \
        return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                                      \
    }                                                                                              \
    LOCKSTEP_BOTH T##2 make_##T##2(T##3 a)                                                         \
    {                                                                                              \
        return make_##T##2(a.x, a.y);                                                              \
    }                                                                                              \
    LOCKSTEP_BOTH T##3 make_##T##3(T##4 a)                                                         \
    {                                                                                              \
        return make_##T##3(a.x, a.y, a.z);                                                         \
    }                                                                                              \
    LOCKSTEP_BOTH T##3 make_##T##3(T##2 a, T z = 0)                                                \
    {                                                                                              \
        return make_##T##3(a.x, a.y, z);                                                           \
    }                                                                                              \
    LOCKSTEP_BOTH T##4 make_##T##4(T##3 a, T w = 0)                                                \
    {                                                                                              \
        return make_##T##4(a.x, a.y, a.z, w);                                                      \
    }

LOCKSTEP_VECTORS(int)
LOCKSTEP_VECTORS(uint)
LOCKSTEP_VECTORS(float)

#define LOCKSTEP_FLOAT_VECTOR(n)                                                                   \
    LOCKSTEP_BOTH float##n make_float##n(int##n a) LOCKSTEP_MAP(float, n, LOCKSTEP_F_A, float)     \
        LOCKSTEP_BOTH int##n make_int##n(float##n a) LOCKSTEP_MAP(int, n, LOCKSTEP_F_A, int)       \
            LOCKSTEP_BOTH float##n                                                                 \
            fminf(float##n a, float##n b) LOCKSTEP_MAP(float, n, LOCKSTEP_F_A_B, fminf)            \
                LOCKSTEP_BOTH float##n                                                             \
                fmaxf(float##n a, float##n b) LOCKSTEP_MAP(float, n, LOCKSTEP_F_A_B, fmaxf)        \
                    LOCKSTEP_BOTH float##n                                                         \
                    floorf(float##n a) LOCKSTEP_MAP(float, n, LOCKSTEP_F_A, floorf)                \
                        LOCKSTEP_BOTH float##n                                                     \
                        fabs(float##n a) LOCKSTEP_MAP(float, n, LOCKSTEP_F_A, fabsf)               \
                            LOCKSTEP_BOTH float##n                                                 \
                            lerp(float##n a, float##n b, float t)                                  \
    {                                                                                              \
        return a + t * (b - a);                                                                    \
    }                                                                                              \
    LOCKSTEP_BOTH float length(float##n a)                                                         \
    {                                                                                              \
        return sqrtf(dot(a, a));                                                                   \
    }                                                                                              \
    LOCKSTEP_BOTH float##n normalize(float##n a)                                                   \
    {                                                                                              \
        return a / length(a);                                                                      \
    }

LOCKSTEP_FLOAT_VECTOR(2)
LOCKSTEP_FLOAT_VECTOR(3)
LOCKSTEP_FLOAT_VECTOR(4)

LOCKSTEP_BOTH float3 cross(float3 a, float3 b)
{
    return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

LOCKSTEP_BOTH float3 reflect(float3 incoming, float3 normal)
{
    return incoming - 2 * dot(normal, incoming) * normal;
}
