/* A warp's 32 threads, which the emulator runs together: a register is an array with an element
 * for each lane, and a predicate, like any set of lanes, is a word with a bit for each. */
#pragma once

#include <glib.h>

#define PTX_WARP_SIZE 32
#define PTX_ALL_LANES 0xffffffffU

typedef guint32 PtxLanes;

#define FOR_EACH_LANE(lane) for (guint lane = 0; lane < PTX_WARP_SIZE; lane++)
/* For loops that cannot be vectors, since each lane has an address of its own. */
#define FOR_EACH_LANE_UNROLLED(lane) _Pragma("GCC unroll 32") FOR_EACH_LANE (lane)
#define FOR_LANES_IN(lane, lanes)                                                                  \
    for (guint lane##_left = (lanes), lane = 0;                                                    \
         lane##_left && (lane = ptx_first_lane(lane##_left), TRUE);                                \
         lane##_left &= lane##_left - 1)

/* Compiles a function once for each width of vector, and takes the widest that the CPU has. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&                \
    !defined(__SANITIZE_THREAD__)
#define PTX_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define PTX_VECTORIZED
#endif

/* A helper is only vectorized with its caller if it is inlined. */
#define PTX_INLINE static inline __attribute__((always_inline))

/* Loops over a table vectorize on every CPU, and loops that shift by the lane do not. */
static const PtxLanes ptx_lane_bits[PTX_WARP_SIZE] = {
    1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
    1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
    1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
    1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31,
};

PTX_INLINE gboolean ptx_has_lane(PtxLanes lanes, guint lane)
{
    return (lanes & ptx_lane_bits[lane]) != 0;
}

/* All ones if the lane is among them, and else 0. */
PTX_INLINE gint32 ptx_lane_filter(PtxLanes lanes, guint lane)
{
    return -(gint32)ptx_has_lane(lanes, lane);
}

PTX_INLINE guint ptx_first_lane(PtxLanes lanes)
{
    return (guint)__builtin_ctz(lanes);
}

PTX_INLINE guint ptx_count_lanes(PtxLanes lanes)
{
    return (guint)__builtin_popcount(lanes);
}

/* These three change only `lanes` of a register. */
PTX_INLINE void ptx_put_32(void *restrict target, const void *restrict values, PtxLanes lanes)
{
    guint32 *to = target;
    const guint32 *from = values;
    if (lanes == PTX_ALL_LANES) {
        FOR_EACH_LANE (lane)
            to[lane] = from[lane];
    } else {
        FOR_EACH_LANE (lane)
            to[lane] ^= (to[lane] ^ from[lane]) & (guint32)ptx_lane_filter(lanes, lane);
    }
}

PTX_INLINE void ptx_put_64(void *restrict target, const void *restrict values, PtxLanes lanes)
{
    guint64 *to = target;
    const guint64 *from = values;
    if (lanes == PTX_ALL_LANES) {
        FOR_EACH_LANE (lane)
            to[lane] = from[lane];
    } else {
        FOR_EACH_LANE (lane)
            to[lane] ^= (to[lane] ^ from[lane]) & (guint64)(gint64)ptx_lane_filter(lanes, lane);
    }
}

PTX_INLINE void ptx_put_predicate(void *target, PtxLanes values, PtxLanes lanes)
{
    PtxLanes *to = target;
    *to = (*to & ~lanes) | (values & lanes);
}
