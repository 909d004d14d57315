// Follows split's product of halves, and nearly always leaves at once.
//
// The halves lose bits of a number that is 2²⁸ times smaller than the largest in its span. Mostly
// that does no harm, as the loss is far below the rounding of any sum that the number goes into.
// But a tiny number may meet a huge one. And two halves hold only 23 of any float's 24 bits, which
// shows in a sum with so few terms other than 0 that it would hardly round.
//
// So where anything was lost, or a row or column has many gaps, each entry of C is put to a test.
// The most that the losses can have done to it must be under one rounding of Σ|aᵢbᵢ|, and its sum
// must have enough terms. An entry that fails, or is not finite, is computed again in doubles. A
// tile with many suspects is instead computed again as `tuned` does it.
#define TUNED_IS_INCLUDED
#include "tuned.cu"

#include "tensor-common.cuh"

#ifdef __CUDACC__

using Shape = TunedShape<2, 1, 2, 2, 16, 8>;
static_assert(Shape::ROWS == MEND_SIDE && Shape::COLUMNS == MEND_SIDE &&
                  Shape::THREADS == MEND_THREADS && MEND_THREADS == 2 * MEND_SIDE,
              "the launch has another shape");

constexpr int SAMPLES = 4, MOST_SUSPECTS = MEND_THREADS;

// Neighbouring spans of a line, none of them empty, and none a mere gap beside the next.
struct Stretch {
    int first, end, gaps; // in terms
    float scale;          // the largest
};

// Takes a line's spans in their order, and keeps the stretch that has its largest numbers.
struct StretchFinder {
    Stretch largest = {}, present = {};
    float last_scale = 0;

    __device__ __forceinline__ void add(int first, int terms, int gaps, float scale)
    {
        if (gaps == terms)
            scale = 0;
        if (fminf(scale, last_scale) <= fmaxf(scale, last_scale) * GAP_RATIO)
            present = {first, first, 0, 0};
        present = {present.first, first + terms, present.gaps + gaps, fmaxf(present.scale, scale)};
        if (present.scale >= largest.scale)
            largest = present;
        last_scale = scale;
    }
};

// A row of A or a column of B, measured against a bound on its numbers.
struct __align__(16) Line
{
    float samples[SAMPLES]; // a few of its numbers
    float shrink;           // one over the bound
    float loss;             // of all its halves, in roundings
    Stretch stretch;
};

template <bool IsA>
static __device__ __forceinline__ Line survey(const SplitOperand &operand, int line)
{
    int terms = IsA ? operand.columns : operand.rows;
    line = min(line, (IsA ? operand.rows : operand.columns) - 1);
    Line found;
#pragma unroll
    for (int i = 0; i < SAMPLES; i++) {
        // Odd places, which do not keep time with a wave.
        size_t term = i == 0 ? 0 : min(terms / 7 * 2 * i + 1, terms - 1);
        found.samples[i] =
            operand.whole[IsA ? (size_t)line * terms + term : term * operand.columns + line];
    }
    double loss = 0;
    float scale = 0;
    StretchFinder finder;
#pragma unroll 16
    for (int span = 0; span <= (terms - 1) / SPLIT_SPAN; span++) {
        size_t at = (size_t)span * operand.lines + line;
        loss += (double)operand.scales[at] * operand.losses[at];
        scale = fmaxf(scale, operand.scales[at]);
        int first = span * SPLIT_SPAN;
        finder.add(first, min(terms - first, SPLIT_SPAN), (int)operand.gaps[at],
                   operand.scales[at]);
    }
    found.stretch = finder.largest;
    found.shrink = 1 / scale / SCALED_LIMIT;
    found.loss = loss == 0 ? 0 : fmaxf((float)(loss * found.shrink * 0x1p24), 0x1p-126f);
#pragma unroll
    for (int i = 0; i < SAMPLES; i++)
        found.samples[i] = i > 0 && terms < 7 ? 0 : fabsf(found.samples[i]) * found.shrink;
    return found;
}

// Σ|aᵢbᵢ| is not known, but it is no less than the entry itself, or than a few of its terms. And
// underflow may cost any kernel a rounding of the least normal number, for each term.
static __device__ __forceinline__ float least_size(const Line &a, const Line &b, float entry, int K)
{
    float sampled = 0;
#pragma unroll
    for (int i = 0; i < SAMPLES; i++)
        sampled = fmaf(a.samples[i], b.samples[i], sampled);
    return fmaxf(fmaxf(fabsf(entry), K * 0x1p-126f) * a.shrink * b.shrink, sampled);
}

// At worst, no two gaps fall on the same term. A sum that has no terms at all is an exact 0.
static __device__ __forceinline__ bool has_enough_terms(const Stretch &a, const Stretch &b,
                                                        float entry, int least_terms)
{
    int shared = min(a.end, b.end) - max(a.first, b.first);
    return ((long long)shared - a.gaps - b.gaps >= least_terms) | (entry == 0);
}

// A closer look: a loss can meet only the numbers of its own span.
static __device__ __forceinline__ bool is_sound(const SplitOperand &A, const SplitOperand &B,
                                                int row, int column, float entry)
{
    double harm = 0;
#pragma unroll 16
    for (int span = 0; span <= (A.columns - 1) / SPLIT_SPAN; span++) {
        size_t a = (size_t)span * A.lines + row, b = (size_t)span * B.lines + column;
        harm += (double)A.scales[a] * B.scales[b] * (A.losses[a] + B.losses[b]);
    }
    return harm * SCALED_LIMIT * 0x1p24 <= fabsf(entry) && isfinite(entry);
}

// Computes `count` entries of the tile again, all at once. The block's threads share them evenly.
static __device__ __forceinline__ void compute_entries(const SplitOperand &A, const SplitOperand &B,
                                                       float *C, const int *places, int count)
{
    int N = B.columns, K = A.columns;
    int sharers = MEND_THREADS / count, entry = threadIdx.x / sharers;
    int first = threadIdx.x % sharers, place = places[min(entry, count - 1)];
    size_t row = blockIdx.y * MEND_SIDE + place / MEND_SIDE;
    size_t column = blockIdx.x * MEND_SIDE + place % MEND_SIDE;
    double sum = 0;
#pragma unroll 16
    for (int term = first; term < K; term += sharers)
        sum += (double)A.whole[row * K + term] * B.whole[(size_t)term * N + column];

    __shared__ double shares[MEND_THREADS];
    shares[threadIdx.x] = sum;
    for (int half = MEND_THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (entry < count && first < half && first + half < sharers)
            shares[threadIdx.x] = sum += shares[threadIdx.x + half];
    }
    if (entry < count && first == 0)
        C[row * N + column] = (float)sum;
}

__global__ void __launch_bounds__(MEND_THREADS, 4)
    matmul_split_mend(SplitOperand A, SplitOperand B, float *C, int least_terms, SplitFlags *flags,
                      unsigned stamp)
{
    await_earlier_kernels();
    if (flags->doubted != stamp)
        return;

    // A thread tests half of a column of the tile.
    constexpr int EACH = MEND_SIDE / 2;
    int M = A.rows, N = B.columns, K = A.columns;
    int top = blockIdx.y * MEND_SIDE, left = blockIdx.x * MEND_SIDE;
    int x = threadIdx.x % MEND_SIDE, first = threadIdx.x / MEND_SIDE * EACH;
    float entries[EACH];
#pragma unroll
    for (int i = 0; i < EACH; i++)
        entries[i] = C[(size_t)min(top + first + i, M - 1) * N + min(left + x, N - 1)];

    __shared__ Line rows[MEND_SIDE], columns[MEND_SIDE];
    __shared__ int suspects[MOST_SUSPECTS], suspect_count, spoiled[MOST_SUSPECTS], spoiled_count;
    if (threadIdx.x < MEND_SIDE)
        rows[x] = survey<true>(A, top + x);
    else
        columns[x] = survey<false>(B, left + x);
    if (threadIdx.x == 0)
        suspect_count = spoiled_count = 0;
    __syncthreads();

    unsigned failed = 0;
    Line b = columns[x];
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        Line a = rows[first + i];
        bool passes = isfinite(entries[i]) & (a.loss + b.loss <= least_size(a, b, entries[i], K)) &
                      has_enough_terms(a.stretch, b.stretch, entries[i], least_terms);
        failed |= (unsigned)(!passes & (top + first + i < M) & (left + x < N)) << i;
    }
    for (; failed; failed &= failed - 1) {
        int place = atomicAdd(&suspect_count, 1);
        if (place < MOST_SUSPECTS)
            suspects[place] = (first + __ffs(failed) - 1) * MEND_SIDE + x;
    }
    __syncthreads();

    if (suspect_count > MOST_SUSPECTS) {
        __shared__ TunedTiles<Shape> tiles[STAGES];
        flags->handed_over = 1;
        multiply_tile(tiles, A.whole, B.whole, C, M, N, K);
        return;
    }
    if ((int)threadIdx.x < suspect_count) {
        int place = suspects[threadIdx.x];
        int down = place / MEND_SIDE, across = place % MEND_SIDE;
        float entry = C[(size_t)(top + down) * N + left + across];
        if (!has_enough_terms(rows[down].stretch, columns[across].stretch, entry, least_terms) ||
            !is_sound(A, B, top + down, left + across, entry))
            spoiled[atomicAdd(&spoiled_count, 1)] = place;
    }
    __syncthreads();
    if (spoiled_count > 0) {
        flags->handed_over = 1;
        compute_entries(A, B, C, spoiled, spoiled_count);
    }
}

#endif

EXPORT_GPU_KERNEL(matmul_split_mend_code, matmul_split_mend);
