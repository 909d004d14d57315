// Gets operands ready for the tensor kernels: cuts floats into halves, and pads odd rows.
#include "tensor-common.cuh"

#ifdef __CUDACC__

#include <cuda_fp16.h>

// Below this, after scaling, f16 is subnormal and the two halves begin to lose bits.
constexpr float LEAST_WHOLE = 0x1p-14f;
// Above this scale a sum may overflow, and below the other it may underflow as it is unscaled.
constexpr float LARGEST_SAFE_SCALE = 0x1p32f, LEAST_SAFE_SCALE = 0x1p-90f;

// Four neighbours from one row; zeros past the matrix's ends.
static __device__ __forceinline__ float4 fetch_four(const SplitOperand &operand, int row,
                                                    int column)
{
    const float *from = operand.whole + (size_t)row * operand.columns + column;
    int count = row < operand.rows ? operand.columns - column : 0;
    if (operand.columns % 4 == 0 && count > 0)
        return *reinterpret_cast<const float4 *>(from);
    return make_float4(count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                       count > 3 ? from[3] : 0);
}

// A block takes a square of 64×64, and a thread 4×4 of it. This combines what the threads have for
// their four lines, rows of A or columns of B, over the whole square.
template <bool IsA, typename Combine>
static __device__ __forceinline__ void combine_along_lines(float (&values)[4], Combine combine)
{
#pragma unroll
    for (int i = 0; i < 4; i++)
        for (int distance = IsA ? 8 : 16; distance >= (IsA ? 1 : 16); distance /= 2)
            values[i] = combine(values[i], __shfl_xor_sync(0xFFFFFFFF, values[i], distance));
    if (IsA)
        return;
    __shared__ float4 of_warps[PREPARE_THREADS / 32][16];
    if (threadIdx.x % 32 < 16)
        of_warps[threadIdx.x / 32][threadIdx.x % 16] = {values[0], values[1], values[2], values[3]};
    __syncthreads();
#pragma unroll
    for (int warp = 0; warp < PREPARE_THREADS / 32; warp++) {
        float4 four = of_warps[warp][threadIdx.x % 16];
        float others[] = {four.x, four.y, four.z, four.w};
#pragma unroll
        for (int i = 0; i < 4; i++)
            values[i] = warp == 0 ? others[i] : combine(values[i], others[i]);
    }
}

// Returns what is lost of a number too small for its halves. Its low half is then large beside it,
// and so the product of low halves, which split leaves out, counts as lost too.
static __device__ __forceinline__ float cut(float value, float shrink, __half &high, __half &low)
{
    float scaled = value * shrink;
    high = __float2half(scaled);
    float rest = (scaled - __half2float(high)) * LOW_SCALE;
    low = __float2half(rest);
    if (value == 0 || fabsf(scaled) >= LEAST_WHOLE)
        return 0;
    float lost = (fabsf(rest - __half2float(low)) + fabsf(rest) / LOW_SCALE) / LOW_SCALE;
    return fabsf(scaled) < 0x1p-100f ? 0x1p-100f : lost; // or the loss itself would underflow
}

// Leaves in `gaps` the count for each of the thread's lines, and returns whether one has many. If
// none has, any row and column have at least half of their terms in common.
template <bool IsA>
static __device__ __forceinline__ bool count_gaps(float (&gaps)[4], const float (&values)[4][4],
                                                  const float (&largest)[4], int lines_left,
                                                  int terms_left)
{
    int own_terms_left = terms_left - (IsA ? threadIdx.x % 16 : threadIdx.x / 16) * 4;
#pragma unroll
    for (int i = 0; i < 16; i++) {
        int line = i / 4, term = i % 4;
        float size = fabsf(IsA ? values[line][term] : values[term][line]);
        gaps[line] +=
            line < lines_left && term < own_terms_left && size <= largest[line] * GAP_RATIO;
    }
    if (!__syncthreads_or(gaps[0] + gaps[1] + gaps[2] + gaps[3] > 0))
        return false;
    combine_along_lines<IsA>(gaps, [](float one, float other) { return one + other; });
    return 4 * fmaxf(fmaxf(gaps[0], gaps[1]), fmaxf(gaps[2], gaps[3])) >
           min(terms_left, SPLIT_SPAN);
}

static __device__ __forceinline__ void store_four(float *to, const float (&four)[4])
{
    *reinterpret_cast<float4 *>(to) = {four[0], four[1], four[2], four[3]};
}

template <bool IsA>
static __device__ __forceinline__ void cut_square(const SplitOperand &operand, unsigned square,
                                                  unsigned *doubted, unsigned stamp)
{
    unsigned across = (operand.columns - 1) / SPLIT_SPAN + 1;
    int x = threadIdx.x % 16 * 4, y = threadIdx.x / 16 * 4;
    int row = square / across * SPLIT_SPAN + y, column = square % across * SPLIT_SPAN + x;
    float values[4][4], largest[4] = {}, scales[4], shrinks[4], losses[4] = {}, gaps[4] = {};
#pragma unroll
    for (int i = 0; i < 4; i++)
        *reinterpret_cast<float4 *>(values[i]) = fetch_four(operand, row + i, column);
#pragma unroll
    for (int i = 0; i < 16; i++)
        largest[IsA ? i / 4 : i % 4] =
            fmaxf(largest[IsA ? i / 4 : i % 4], fabsf(values[i / 4][i % 4]));
    combine_along_lines<IsA>(largest, [](float one, float other) { return fmaxf(one, other); });

    bool has_doubts = false;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        int exponent = max((__float_as_int(largest[i]) >> 23) - 14, 1); // with its bias of 127
        scales[i] = __int_as_float(exponent << 23);
        shrinks[i] = __int_as_float((2 * 127 - exponent) << 23);
        // What add_unscaled() may round away from each of two steps, as a loss to these numbers.
        if (IsA && x == 0 && largest[i] > 0 && scales[i] < LEAST_SAFE_SCALE)
            losses[i] = 0x1p-126f * shrinks[i] * 0x1p-38f;
        has_doubts |= scales[i] > LARGEST_SAFE_SCALE;
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
        __align__(8) __half high[4], low[4];
#pragma unroll
        for (int j = 0; j < 4; j++)
            losses[IsA ? i : j] += cut(values[i][j], shrinks[IsA ? i : j], high[j], low[j]);
        size_t at = (size_t)(row + i) * operand.pitch + column;
        if (row + i < operand.rows && column < operand.pitch) {
            *reinterpret_cast<uint2 *>(operand.high + at) = *reinterpret_cast<uint2 *>(high);
            *reinterpret_cast<uint2 *>(operand.low + at) = *reinterpret_cast<uint2 *>(low);
        }
    }

    int lines_left = IsA ? operand.rows - row : operand.columns - column;
    int terms_left = IsA ? operand.columns - (column - x) : operand.rows - (row - y);
    has_doubts |= count_gaps<IsA>(gaps, values, largest, lines_left, terms_left);

    // A NaN among the numbers makes their loss one too.
    if (__syncthreads_or(has_doubts || losses[0] + losses[1] + losses[2] + losses[3] != 0)) {
        combine_along_lines<IsA>(losses, [](float one, float other) { return one + other; });
        if (threadIdx.x == 0)
            *doubted = stamp;
    }
    if ((IsA ? x : y) == 0) {
        size_t at =
            (size_t)((IsA ? column : row) / SPLIT_SPAN) * operand.lines + (IsA ? row : column);
        store_four(operand.scales + at, scales);
        store_four(operand.losses + at, losses);
        store_four(operand.gaps + at, gaps);
    }
}

// The first `squares_of_a` blocks take A, and the rest B.
__global__ void __launch_bounds__(PREPARE_THREADS)
    matmul_cut(SplitOperand A, SplitOperand B, unsigned squares_of_a, SplitFlags *flags,
               unsigned stamp)
{
    admit_next_kernel();
    if (blockIdx.x < squares_of_a)
        cut_square<true>(A, blockIdx.x, &flags->doubted, stamp);
    else
        cut_square<false>(B, blockIdx.x - squares_of_a, &flags->doubted, stamp);
}

// Copies a 16-bit matrix into rows of `pitch` numbers, eight numbers to a thread. blockIdx.y
// chooses A or B.
__global__ void __launch_bounds__(PREPARE_THREADS) matmul_pad(PaddedOperand A, PaddedOperand B)
{
    const PaddedOperand operand = blockIdx.y == 0 ? A : B;
    size_t group = (size_t)blockIdx.x * PREPARE_THREADS + threadIdx.x,
           row = group / (operand.pitch / 8);
    int column = (int)(group * 8 - row * operand.pitch);
    admit_next_kernel();
    if (row >= (size_t)operand.rows)
        return;
    const uint16_t *from = operand.from + row * operand.columns + column;
    uint4 *to = reinterpret_cast<uint4 *>(operand.to) + group;
    if (operand.columns % 8 == 0) {
        *to = column < operand.columns ? *reinterpret_cast<const uint4 *>(from) : uint4{};
        return;
    }
    __align__(16) uint16_t eight[8];
#pragma unroll
    for (int i = 0; i < 8; i++)
        eight[i] = column + i < operand.columns ? from[i] : 0;
    *to = *reinterpret_cast<uint4 *>(eight);
}

#endif

EXPORT_GPU_KERNEL(matmul_cut_code, matmul_cut);
EXPORT_GPU_KERNEL(matmul_pad_code, matmul_pad);
