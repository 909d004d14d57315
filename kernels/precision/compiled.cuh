// What the source that is generated for a compiler builds on: the types that C lacks, and ways into
// and out of a Slot that no compiler option can change.
#pragma once

#include "double-single.h"
#include "scan.h"

// A plain conversion would flush a subnormal under --use_fast_math, and so hide who did.
PORTABLE float to_float(double value)
{
    float narrow;
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(narrow) : "d"(value));
    return narrow;
}

PORTABLE double to_double(float value)
{
    double wide;
    asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(value));
    return wide;
}

template <int Type> struct Narrow {
    unsigned short bits;
};
typedef Narrow<TYPE_F16> Half;
typedef Narrow<TYPE_BF16> BFloat16;

// TF32 has no arithmetic of its own: it is a float with 13 bits rounded off.
template <> struct Narrow<TYPE_TF32> {
    float value;
};
typedef Narrow<TYPE_TF32> Tf32;

template <int Type> PORTABLE Narrow<Type> narrow(double value)
{
    float rounded = to_float(round_narrow(Type, value));
    Narrow<Type> result;
    if constexpr (Type == TYPE_F16)
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(rounded));
    else if constexpr (Type == TYPE_BF16)
        result.bits = __float_as_uint(rounded) >> 16;
    else
        result.value = rounded;
    return result;
}

template <int Type> PORTABLE float widen(Narrow<Type> value)
{
    float wide;
    if constexpr (Type == TYPE_F16)
        asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value.bits));
    else if constexpr (Type == TYPE_BF16)
        wide = __uint_as_float((unsigned)value.bits << 16);
    else
        wide = value.value;
    return wide;
}

// The instructions behind the operators of __half and __nv_bfloat16, where the card has them.
// They name no rounding mode, which leaves the assembler free to fuse them.
#define NARROW_OPERATOR(sign, instruction)                                                         \
    template <int Type> PORTABLE Narrow<Type> operator sign(Narrow<Type> a, Narrow<Type> b)        \
    {                                                                                              \
        if constexpr (Type == TYPE_F16)                                                            \
            asm(instruction ".f16 %0, %1, %2;" : "=h"(a.bits) : "h"(a.bits), "h"(b.bits));         \
        else if constexpr (Type == TYPE_BF16 && __CUDA_ARCH__ >= 900)                              \
            asm(instruction ".bf16 %0, %1, %2;" : "=h"(a.bits) : "h"(a.bits), "h"(b.bits));        \
        else                                                                                       \
            a = narrow<Type>(to_double(widen(a) sign widen(b)));                                   \
        return a;                                                                                  \
    }
NARROW_OPERATOR(+, "add")
NARROW_OPERATOR(-, "sub")
NARROW_OPERATOR(*, "mul")

// clang-format off
PORTABLE Slot store(double value) { return slot_of(value); }
PORTABLE Slot store(float value) { return slot_of(to_double(value)); }
PORTABLE Slot store(int value) { return slot_of_whole(value); }
PORTABLE Slot store(unsigned value) { return slot_of_whole(value); }
PORTABLE Slot store(long long value) { return slot_of_whole(value); }
PORTABLE Slot store(Pair value) { return {to_double(value.high), to_double(value.low)}; }
template <int Type> PORTABLE Slot store(Narrow<Type> value) { return store(widen(value)); }

PORTABLE Pair load_pair(Slot slot) { return {to_float(slot.high), to_float(slot.low)}; }

// Reads a value back in such a way that the compiler cannot tell where it came from.
PORTABLE Slot reload(const volatile Slot &slot) { return {slot.high, slot.low, slot.whole}; }
// clang-format on
