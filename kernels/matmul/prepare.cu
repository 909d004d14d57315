// Gets operands ready for the tensor kernels. In each, blockIdx.y chooses A or B.
#include "tensor-common.cuh"

#ifdef __CUDACC__

#include <cuda_fp16.h>
#include <initializer_list>

// Below this, after scaling, f16 is subnormal and the two halves begin to lose bits.
constexpr float LEAST_WHOLE = 0x1p-14f;
constexpr float MAY_LOSE = 0x1p-22f, MAY_NEVER_LOSE = 0x1p-18f;

// Four neighbours from one row; zeros past its end.
static __device__ __forceinline__ float4 fetch_four(const SplitOperand &operand, size_t row,
                                                    int column)
{
    const float *from = operand.whole + row * operand.columns + column;
    int count = operand.columns - column;
    if (operand.columns % 4 == 0 && count > 0)
        return *reinterpret_cast<const float4 *>(from);
    return make_float4(count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                       count > 3 ? from[3] : 0);
}

// Calls `visit` for every group of four in a matrix, with the groups dealt out to all threads.
template <typename Visit>
static __device__ __forceinline__ void for_each_four(int rows, int pitch, Visit visit)
{
    unsigned per_row = pitch / 4, first = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned stride = gridDim.x * blockDim.x, down = stride / per_row, across = stride % per_row;
#pragma unroll 4
    for (unsigned row = first / per_row, group = first % per_row; row < rows;) {
        visit(row, 4 * group);
        group += across;
        row += down + (group >= per_row);
        group -= group >= per_row ? per_row : 0;
    }
}

// As unsigned numbers, magnitudes keep their order, and infinity and NaN come last.
__global__ void matmul_survey(SplitOperand A, SplitOperand B, SplitSurvey *survey)
{
    const SplitOperand operand = blockIdx.y == 0 ? A : B;
    unsigned largest = 0;
    for_each_four(operand.rows, operand.pitch, [&](size_t row, int column) {
        float4 four = fetch_four(operand, row, column);
        for (float value : {four.x, four.y, four.z, four.w})
            largest = max(largest, __float_as_uint(value) & 0x7FFFFFFF);
    });
    for (int distance = 16; distance > 0; distance /= 2)
        largest = max(largest, __shfl_down_sync(0xFFFFFFFF, largest, distance));

    __shared__ unsigned in_warp[PREPARE_THREADS / 32];
    if (threadIdx.x % 32 == 0)
        in_warp[threadIdx.x / 32] = largest;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned each : in_warp)
            largest = max(largest, each);
        atomicMax(&survey->largest[blockIdx.y], largest);
    }
}

// Random data always has a stray number or two so near zero that its halves lose a few bits. More
// than a few such numbers, or any that loses more, and the product is for the FP32 cores.
static __device__ __forceinline__ unsigned cut(float value, float scale, __half &high, __half &low)
{
    float scaled = value * scale;
    high = __float2half(scaled);
    float rest = (scaled - __half2float(high)) * LOW_SCALE;
    low = __float2half(rest);
    if (value == 0 || (fabsf(scaled) >= LEAST_WHOLE && isfinite(value)))
        return 0;
    float lost = fabsf((rest - __half2float(low)) / (scaled * LOW_SCALE));
    return lost <= MAY_LOSE ? 0 : lost <= MAY_NEVER_LOSE ? 1 : SPLIT_TOO_DOUBTFUL;
}

__global__ void matmul_cut(SplitOperand A, SplitOperand B, SplitSurvey *survey)
{
    const SplitOperand operand = blockIdx.y == 0 ? A : B;
    float scale = power_of_two(scale_exponent(survey->largest[blockIdx.y]));
    unsigned doubts = 0;
    for_each_four(operand.rows, operand.pitch, [&](size_t row, int column) {
        float4 four = fetch_four(operand, row, column);
        __align__(8) __half high[4], low[4];
        doubts += cut(four.x, scale, high[0], low[0]) + cut(four.y, scale, high[1], low[1]) +
                  cut(four.z, scale, high[2], low[2]) + cut(four.w, scale, high[3], low[3]);
        size_t at = row * operand.pitch + column;
        *reinterpret_cast<uint2 *>(operand.high + at) = *reinterpret_cast<uint2 *>(high);
        *reinterpret_cast<uint2 *>(operand.low + at) = *reinterpret_cast<uint2 *>(low);
    });
    if (doubts > 0)
        atomicAdd(&survey->doubts, min(doubts, (unsigned)SPLIT_TOO_DOUBTFUL));
}

// Copies one 16-bit matrix into rows of `pitch` numbers.
__global__ void matmul_pad(const uint16_t *from, uint16_t *to, int rows, int columns, int pitch)
{
    for_each_four(rows, pitch, [&](size_t row, int column) {
        __align__(8) uint16_t four[4];
        for (int i = 0; i < 4; i++)
            four[i] = column + i < columns ? from[row * columns + column + i] : 0;
        *reinterpret_cast<uint2 *>(to + row * pitch + column) = *reinterpret_cast<uint2 *>(four);
    });
}

#endif

EXPORT_GPU_KERNEL(matmul_survey_code, matmul_survey);
EXPORT_GPU_KERNEL(matmul_cut_code, matmul_cut);
EXPORT_GPU_KERNEL(matmul_pad_code, matmul_pad);
