// CUDA's 16-bit floats for the emulator. Each operation rounds once, as on a card.
#pragma once

extern "C" {
uint16_t emulator_narrow(double value, int is_bfloat);
float emulator_widen(uint16_t bits, int is_bfloat);
}

// clang-format off
namespace emulated
{
template <int IsBFloat> struct Narrow {
    uint16_t bits;

    Narrow() = default;
    inline Narrow(double value) : bits(emulator_narrow(value, IsBFloat)) {}
    inline operator float() const { return emulator_widen(bits, IsBFloat); }
    inline Narrow operator-() const { return -double(*this); }
#define EMULATED_NARROW_OPERATOR(symbol) \
    template <typename T, typename = std::enable_if_t<std::is_same_v<T, Narrow>>> \
    inline Narrow operator symbol(T other) const { return double(*this) symbol double(other); } \
    inline Narrow &operator symbol##=(Narrow other) { return *this = *this symbol other; }
    EMULATED_NARROW_OPERATOR(+)
    EMULATED_NARROW_OPERATOR(-)
    EMULATED_NARROW_OPERATOR(*)
    EMULATED_NARROW_OPERATOR(/)
};
} // namespace emulated

typedef emulated::Narrow<0> __half, half;
typedef emulated::Narrow<1> __nv_bfloat16, nv_bfloat16;
typedef struct alignas(4) { __half x, y; } __half2, half2;

inline float __half2float(__half value) { return value; }
inline __half __float2half(float value) { return value; }
inline __half __float2half_rn(float value) { return value; }
inline __half __double2half(double value) { return value; }
inline float __bfloat162float(__nv_bfloat16 value) { return value; }
inline __nv_bfloat16 __float2bfloat16(float value) { return value; }
inline __nv_bfloat16 __float2bfloat16_rn(float value) { return value; }
inline float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
inline __half2 __half2half2(__half value) { return {value, value}; }
inline float __low2float(__half2 pair) { return pair.x; }
inline float __high2float(__half2 pair) { return pair.y; }
template <typename T> inline T __hadd(T a, T b) { return a + b; }
template <typename T> inline T __hsub(T a, T b) { return a - b; }
template <typename T> inline T __hmul(T a, T b) { return a * b; }
template <typename T> inline T __hfma(T a, T b, T c) { return double(a) * double(b) + double(c); }
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c)
{ return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
// clang-format on
