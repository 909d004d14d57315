// `split` in one launch, for products too small or too thin to repay cutting them beforehand.
//
// Each warp cuts floats as it reads them, into halves of the type TF32. Tensor cores take those at
// half the speed of f16, but they have a float's range, and so need no scales. The few numbers that
// they cannot hold, near underflow or overflow, send their pair of tiles to the FP32 cores. So does
// a row or column that is half 0, whose sums may round too little to hide the halves' error.
//
// A small tile of C has no work for eight warps side by side. So they also stand one behind the
// other, each with its own 16 terms of every stage, and add up their sums at the end.
#define TUNED_IS_INCLUDED
#include "tuned.cu"

#include "tensor-common.cuh"

#ifdef __CUDACC__

// A warp computes Rows×32 entries.
template <int Rows, int WarpsAcross> struct __align__(16) DirectTiles
{
    static constexpr int WARPS_DEEP = DIRECT_THREADS / 32 / WarpsAcross;
    static constexpr int ROWS = Rows, COLUMNS = 32 * WarpsAcross;
    static constexpr int DEPTH = 16 * WARPS_DEEP;
    static constexpr int A_COPIES = ROWS * DEPTH / 4 / DIRECT_THREADS;
    static constexpr int B_COPIES = DEPTH * COLUMNS / 4 / DIRECT_THREADS;

    // The spare places, and the order of B's terms, keep a warp's reads in different banks.
    float a[WARPS_DEEP][ROWS + 1][16];
    float b[DEPTH][COLUMNS + 8];

    __device__ __forceinline__ Quad &of_a(unsigned row, unsigned term)
    {
        return *reinterpret_cast<Quad *>(&a[term / 16][row][term % 16]);
    }

    __device__ __forceinline__ Quad &of_b(unsigned term, unsigned column)
    {
        return *reinterpret_cast<Quad *>(&b[term / 16 * 16 + term % 4 * 4 + term / 4 % 4][column]);
    }

    // Where the i-th Quad that this thread copies lies in its tile.
    template <int Width> struct Own {
        static constexpr int STEP = 4 * DIRECT_THREADS / Width;
        unsigned y, x;

        __device__ __forceinline__ Own(int i)
            : y(threadIdx.x / (Width / 4) + i * STEP), x(threadIdx.x % (Width / 4) * 4)
        {
        }
    };
    using OwnOfA = Own<DEPTH>;
    using OwnOfB = Own<COLUMNS>;

    __device__ __forceinline__ Quad &own_of_a(int i)
    {
        return (&of_a(OwnOfA(0).y, OwnOfA(0).x))[i * OwnOfA::STEP * 4];
    }

    __device__ __forceinline__ Quad &own_of_b(int i)
    {
        int term = i * OwnOfB::STEP;
        return (
            &of_b(OwnOfB(0).y, OwnOfB(0).x))[(term / 16 * 16 + term % 16 / 4) * (COLUMNS + 8) / 4];
    }
};

#if __CUDA_ARCH__ >= 800

// Of the four floats, `count` exist.
template <bool Aligned>
static __device__ __forceinline__ void start_quad(Quad &to, const float *from, int count)
{
    if (Aligned)
        start_copy<Quad>(to.value, from, count > 0);
#pragma unroll
    for (int i = 0; i < 4 && !Aligned; i++)
        start_copy<float>(to.value + i, from + i, i < count);
}

// Below the one, a number's low half would underflow. Above the other, its cutting would overflow.
constexpr float LEAST_FIT = 0x1p-102f, LARGEST_FIT = 0x1p114f;
// Of fewer terms, at the end of K, there is no telling whether one stands alone.
constexpr int LEAST_JUDGED = 3;

// Of four numbers in one row of A, or in one column of B.
static __device__ __forceinline__ bool are_ordinary(float a, float b, float c, float d)
{
    float least = fminf(fminf(fabsf(a), fabsf(b)), fminf(fabsf(c), fabsf(d)));
    float largest = fmaxf(fmaxf(fabsf(a), fabsf(b)), fmaxf(fabsf(c), fabsf(d)));
    return (least > fmaxf(largest * GAP_RATIO, LEAST_FIT)) & (largest <= LARGEST_FIT);
}

// A glance at what this thread copied, of which `columns` of B exist. Dense data stops here.
template <typename Tiles>
static __device__ __forceinline__ bool has_odd_number(Tiles &tiles, int columns)
{
    static_assert(Tiles::B_COPIES == 4, "a thread has four terms of each of its columns");
    bool has_odd = false;
#pragma unroll
    for (int i = 0; i < Tiles::A_COPIES; i++) {
        Quad a = tiles.own_of_a(i);
        has_odd |= !are_ordinary(a.value[0], a.value[1], a.value[2], a.value[3]);
    }
    Quad b[] = {tiles.own_of_b(0), tiles.own_of_b(1), tiles.own_of_b(2), tiles.own_of_b(3)};
#pragma unroll
    for (int i = 0; i < 4; i++)
        has_odd |= (i < columns) &
                   !are_ordinary(b[0].value[i], b[1].value[i], b[2].value[i], b[3].value[i]);
    return has_odd;
}

// Of a warp's 16 numbers from one row or column, the first `terms` exist, and the rest are 0.
static __device__ __forceinline__ bool suit_tensor_cores(const Quad (&quads)[4], int terms)
{
    float largest = 0;
#pragma unroll
    for (int i = 0; i < 16; i++)
        largest = fmaxf(largest, fabsf(quads[i / 4].value[i % 4]));
    bool are_fit = largest <= LARGEST_FIT;
    int filled = 0;
#pragma unroll
    for (int i = 0; i < 16; i++) {
        float size = fabsf(quads[i / 4].value[i % 4]);
        are_fit &= !(size > 0 && size < LEAST_FIT);
        filled += size > largest * GAP_RATIO;
    }
    // With just half, a row's numbers could all fall in a column's gaps.
    return are_fit && 2 * filled > min(terms, 16);
}

// A closer look at a whole stage, shared among the threads. `terms` and `columns` of it exist.
template <typename Tiles>
static __device__ __forceinline__ bool has_unfit_line(Tiles &tiles, int terms, int columns)
{
    constexpr int LINES = Tiles::ROWS + Tiles::COLUMNS;
    bool has_unfit = false;
#pragma unroll 1
    for (int each = threadIdx.x; each < LINES * Tiles::WARPS_DEEP; each += DIRECT_THREADS) {
        int line = each % LINES, column = line - Tiles::ROWS, first = each / LINES * 16;
        Quad quads[4];
        if (line < Tiles::ROWS) {
#pragma unroll
            for (int i = 0; i < 4; i++)
                quads[i] = tiles.of_a(line, first + 4 * i);
        } else {
#pragma unroll
            for (int i = 0; i < 16; i++)
                quads[i / 4].value[i % 4] = tiles.b[first + i][column];
        }
        has_unfit |= column < columns && terms - first >= LEAST_JUDGED &&
                     !suit_tensor_cores(quads, terms - first);
    }
    return has_unfit;
}

// Adding 2¹³ times a float to it rounds its last 13 bits away.
struct Halves {
    unsigned high, low;

    __device__ __forceinline__ void cut(float value)
    {
        float rounded = fmaf(value, -0x1p13f, fmaf(value, 0x1p13f, value));
        high = __float_as_uint(rounded);
        low = __float_as_uint(value - rounded);
    }
};

// 8 terms of a 16×8 piece. A lane gives two terms of two rows, and the same two of one column.
template <unsigned Halves::*OfA, unsigned Halves::*OfB>
static __device__ __forceinline__ void multiply_add(float (&sums)[4], const Halves *upper,
                                                    const Halves *lower, const Halves *b)
{
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(upper[0].*OfA), "r"(lower[0].*OfA), "r"(upper[1].*OfA), "r"(lower[1].*OfA),
          "r"(b[0].*OfB), "r"(b[1].*OfB));
}

// A lane has 8 neighbouring entries in every eighth row. Any order of terms and of columns will do
// for the tensor cores, and this one lets each read take four floats.
template <int Rows> struct WarpSums {
    Quad sums[Rows / 8][2] = {};
    unsigned column, first_term; // of the warp

    template <typename Tiles> __device__ __forceinline__ void add_on_tensor_cores(Tiles &tiles)
    {
        constexpr auto HIGH = &Halves::high, LOW = &Halves::low;
        unsigned line = threadIdx.x % 32 / 4, term = first_term + threadIdx.x % 4 * 4;
        Halves b[4][4]; // by piece and term
#pragma unroll
        for (int t = 0; t < 4; t++) {
            Quad quad = tiles.of_b(term + t, column + 4 * line);
#pragma unroll
            for (int j = 0; j < 4; j++)
                b[j][t].cut(quad.value[j]);
        }
#pragma unroll
        for (int i = 0; i < Rows / 8; i += 2) {
            Quad quads[] = {tiles.of_a(8 * i + line, term), tiles.of_a(8 * i + 8 + line, term)};
            Halves upper[4], lower[4];
#pragma unroll
            for (int t = 0; t < 4; t++) {
                upper[t].cut(quads[0].value[t]);
                lower[t].cut(quads[1].value[t]);
            }
#pragma unroll
            for (int j = 0; j < 4; j++) {
                // The small products come first, while there is nothing large to truncate them to.
                float piece[4] = {};
#pragma unroll
                for (int t = 0; t < 4; t += 2) {
                    multiply_add<HIGH, LOW>(piece, upper + t, lower + t, b[j] + t);
                    multiply_add<LOW, HIGH>(piece, upper + t, lower + t, b[j] + t);
                }
                multiply_add<HIGH, HIGH>(piece, upper, lower, b[j]);
                multiply_add<HIGH, HIGH>(piece, upper + 2, lower + 2, b[j] + 2);
#pragma unroll
                for (int each = 0; each < 4; each++)
                    sums[i + each / 2][each % 2].value[j] += piece[each];
            }
        }
    }

    // Four terms at a time. Those past the last are 0.
    template <typename Tiles>
    __device__ __forceinline__ void add_on_fp32_cores(Tiles &tiles, int terms)
    {
#pragma unroll 1
        for (unsigned term = first_term; term < first_term + terms; term += 4) {
            Quad b[4][2];
#pragma unroll
            for (int t = 0; t < 8; t++)
                b[t / 2][t % 2] =
                    tiles.of_b(term + t / 2, column + threadIdx.x % 4 * 8 + t % 2 * 4);
#pragma unroll
            for (int i = 0; i < Rows / 8; i++) {
                Quad a = tiles.of_a(8 * i + threadIdx.x % 32 / 4, term);
#pragma unroll
                for (int each = 0; each < 32; each++) {
                    int t = each / 8, j = each % 8;
                    float &sum = sums[i][j / 4].value[j % 4];
                    sum = fmaf(a.value[t], b[t][j / 4].value[j % 4], sum);
                }
            }
        }
    }
};

// Adds up the sums of the warps that stand one behind the other, in their order, and stores them.
template <typename Tiles, int Rows>
static __device__ __forceinline__ void store_sums(void *shared, const WarpSums<Rows> &warp,
                                                  float *C, int M, int N)
{
    constexpr int ACROSS = Tiles::COLUMNS / 4;
    auto layers = static_cast<Quad(*)[Tiles::ROWS][ACROSS + 1]>(shared);
#pragma unroll
    for (int i = 0; i < Rows / 4; i++)
        layers[warp.first_term / 16][i / 2 * 8 + threadIdx.x % 32 / 4]
              [warp.column / 4 + threadIdx.x % 4 * 2 + i % 2] = warp.sums[i / 2][i % 2];
    __syncthreads();
#pragma unroll
    for (int down = 0; down < Tiles::ROWS; down += DIRECT_THREADS / ACROSS) {
        int y = down + threadIdx.x / ACROSS, x = threadIdx.x % ACROSS;
        Quad sum = layers[0][y][x];
#pragma unroll
        for (int i = 4; i < 4 * Tiles::WARPS_DEEP; i++)
            sum.value[i % 4] += layers[i / 4][y][x].value[i % 4];
        int row = blockIdx.y * Tiles::ROWS + y, column = blockIdx.x * Tiles::COLUMNS + 4 * x;
        float *to = C + (size_t)row * N + column;
        if (N % 4 == 0 && row < M && column < N)
            *reinterpret_cast<Quad *>(to) = sum;
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (N % 4 != 0 && row < M && column + i < N)
                to[i] = sum.value[i];
    }
}

template <bool Aligned, typename Tiles> struct DirectFetcher {
    const float *from_a[Tiles::A_COPIES], *from_b;
    int N, terms_left, columns_left;

    // Rows past the edge begin again from the first, and their sums are never stored. If they all
    // repeated one row, its reads would queue up at the L2 cache.
    __device__ __forceinline__ DirectFetcher(const float *A, const float *B,
                                             const MatmulTarget &target, Part part)
        : N(target.N), terms_left(part.end - part.first)
    {
#pragma unroll
        for (int i = 0; i < Tiles::A_COPIES; i++) {
            typename Tiles::OwnOfA own(i);
            size_t row = (blockIdx.y * Tiles::ROWS + own.y) % target.M;
            from_a[i] = A + row * target.K + part.first + own.x;
        }
        typename Tiles::OwnOfB own(0);
        columns_left = N - (int)(blockIdx.x * Tiles::COLUMNS + own.x);
        from_b = B + (size_t)(part.first + own.y) * N + (N - columns_left);
    }

    __device__ __forceinline__ void fetch(Tiles &tiles)
    {
#pragma unroll
        for (int i = 0; i < Tiles::A_COPIES; i++) {
            start_quad<Aligned>(tiles.own_of_a(i), from_a[i],
                                terms_left - (int)typename Tiles::OwnOfA(i).x);
            from_a[i] += Tiles::DEPTH;
        }
#pragma unroll
        for (int i = 0; i < Tiles::B_COPIES; i++) {
            bool exists = (int)typename Tiles::OwnOfB(i).y < terms_left;
            start_quad<Aligned>(tiles.own_of_b(i), from_b, exists ? columns_left : 0);
            from_b += (size_t)Tiles::OwnOfB::STEP * N;
        }
        terms_left -= Tiles::DEPTH;
        end_copies();
    }
};

template <bool Aligned, int Stages, typename Tiles, int Rows>
static __device__ __forceinline__ void add_terms(WarpSums<Rows> &warp, Tiles *stages,
                                                 const float *A, const float *B,
                                                 const MatmulTarget &target, SplitFlags *flags)
{
    Part part(target, blockIdx.z);
    DirectFetcher<Aligned, Tiles> fetcher(A, B, target, part);
    int columns = target.N - blockIdx.x * Tiles::COLUMNS;
#pragma unroll
    for (int i = 0; i < Stages - 1; i++)
        fetcher.fetch(stages[i]);
    for (int start = part.first, now = 0, spent = Stages - 1; start < part.end;
         start += Tiles::DEPTH, spent = now, now = now == Stages - 1 ? 0 : now + 1) {
        await_copies<Stages - 2>();
        bool is_odd = __syncthreads_or(has_odd_number(stages[now], fetcher.columns_left));
        fetcher.fetch(stages[spent]);
        bool is_unfit =
            is_odd && __syncthreads_or(has_unfit_line(stages[now], part.end - start, columns));
        if (is_unfit)
            flags->handed_over = 1;
        int terms = min(max(part.end - start - (int)warp.first_term, 0), 16);
        if (is_unfit || terms < LEAST_JUDGED)
            warp.add_on_fp32_cores(stages[now], terms);
        else
            warp.add_on_tensor_cores(stages[now]);
    }
}

#endif

template <int Rows, int WarpsAcross, int Stages>
__global__ void __launch_bounds__(DIRECT_THREADS, 1)
    matmul_split_direct(const float *A, const float *B, MatmulTarget target, SplitFlags *flags)
{
#if __CUDA_ARCH__ >= 800
    using Tiles = DirectTiles<Rows, WarpsAcross>;
    static_assert(sizeof(Tiles) == DIRECT_STAGE_BYTES(Tiles::ROWS, Tiles::COLUMNS, Tiles::DEPTH),
                  "the launch reserves another size");
    static_assert(Tiles::WARPS_DEEP * Tiles::ROWS * (Tiles::COLUMNS + 4) * sizeof(float) <=
                      Stages * sizeof(Tiles),
                  "the sums do not fit where the tiles were");
    DYNAMIC_SHARED(Tiles, stages);
    unsigned index = threadIdx.x / 32;
    WarpSums<Rows> warp;
    warp.column = index % WarpsAcross * 32;
    warp.first_term = index / WarpsAcross * 16;

    if (target.N % 4 == 0 && target.K % 4 == 0)
        add_terms<true, Stages>(warp, stages, A, B, target, flags);
    else
        add_terms<false, Stages>(warp, stages, A, B, target, flags);
    admit_next_kernel();
    await_copies<0>();
    __syncthreads();
    store_sums<Tiles>(stages, warp, Part(target, blockIdx.z).C, target.M, target.N);
#endif
}

#endif

#define EXPORT_SHAPE(name, rows, across, stages, speed)                                            \
    EXPORT_GPU_KERNEL(matmul_direct_##name##_f32, matmul_split_direct<rows, across, stages>);
DIRECT_SHAPES(EXPORT_SHAPE)
