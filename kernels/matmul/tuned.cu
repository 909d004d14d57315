// The FP32 cores at full stretch. Every sum is still taken first term to last, so the bits are
// those of the naive kernel. Over `registers` it adds one idea: nothing ever waits for a load.
//
//   - While a block multiplies one pair of tiles, the next two pairs are on their way from global
//     memory into other shared buffers.
//   - While a thread adds one term to its 16×8 sums, it is already reading the next term's factors.
//   - Those reads take four floats each, and a warp's lanes lie 4×8 so that none conflict.
#include "matmul.cuh"

// Terms in a tile. tuned-deep.cu doubles it, for cards with the shared memory.
#ifndef DEPTH
#define DEPTH 8
#endif

constexpr int STAGES = 3;
constexpr int ROW_GROUPS = 4, COLUMN_GROUPS = 2; // a thread owns groups of 4 rows and of 4 columns
constexpr int WARPS_DOWN = 2, WARPS_ACROSS = 4;
constexpr int THREADS = 32 * WARPS_DOWN * WARPS_ACROSS;
constexpr int ROWS = 16 * ROW_GROUPS * WARPS_DOWN, COLUMNS = 32 * COLUMN_GROUPS * WARPS_ACROSS;

struct __align__(16) Tiles
{
    float a[DEPTH][ROWS + 4]; // transposed, so that a thread's rows lie side by side
    float b[DEPTH][COLUMNS];
};

struct __align__(16) Quad
{
    float value[4];
};

// Starts a copy from global to shared memory, or writes zeros if there is nothing to copy. From
// Ampere on, it passes through no register and nothing waits for it.
template <typename Value>
static __device__ __forceinline__ void start_copy(float *to, const float *from, bool exists)
{
#if __CUDA_ARCH__ >= 800
    unsigned address = (unsigned)__cvta_generic_to_shared(to), bytes = exists ? sizeof(Value) : 0;
    if (sizeof(Value) == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                     "r"(bytes));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address), "l"(from),
                     "r"(bytes));
#else
    *reinterpret_cast<Value *>(to) = exists ? *reinterpret_cast<const Value *>(from) : Value{};
#endif
}

static __device__ __forceinline__ void end_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;");
#endif
}

// Waits for the oldest pair of tiles that is on its way.
static __device__ __forceinline__ void await_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
#endif
    __syncthreads();
}

// One thread's share of each pair of tiles. B goes in Units: Quads if its rows are aligned.
template <typename Unit> struct Fetcher {
    static constexpr int WIDTH = sizeof(Unit) / sizeof(float), A_COPIES = ROWS * DEPTH / THREADS;
    static constexpr int PER_TERM = THREADS / DEPTH, B_COPIES = COLUMNS / WIDTH / PER_TERM;
    const float *from_a[A_COPIES], *from_b;
    int a_row, a_term, b_term, b_column, columns_left;

    __device__ __forceinline__ Fetcher(const float *A, const float *B, int M, int N, int K)
    {
        a_row = threadIdx.x / DEPTH;
        a_term = threadIdx.x % DEPTH;
        b_term = threadIdx.x / PER_TERM;
        b_column = threadIdx.x % PER_TERM * WIDTH;
        columns_left = N - (int)blockIdx.x * COLUMNS - b_column;
        from_b = B + (size_t)b_term * N + (N - columns_left);

        // Rows past the edge repeat the last one. Their sums are never stored.
#pragma unroll
        for (int i = 0; i < A_COPIES; i++)
            from_a[i] =
                A + (size_t)min((int)blockIdx.y * ROWS + a_row + i * PER_TERM, M - 1) * K + a_term;
    }

    __device__ __forceinline__ void fetch(Tiles &tiles, int terms_left, int N)
    {
#pragma unroll
        for (int i = 0; i < A_COPIES; i++) {
            start_copy<float>(&tiles.a[a_term][a_row + i * PER_TERM], from_a[i],
                              a_term < terms_left);
            from_a[i] += DEPTH;
        }
#pragma unroll
        for (int i = 0; i < B_COPIES; i++) {
            int offset = i * PER_TERM * WIDTH;
            start_copy<Unit>(&tiles.b[b_term][b_column + offset], from_b + offset,
                             b_term < terms_left && offset < columns_left);
        }
        from_b += (size_t)DEPTH * N;
        end_copies();
    }
};

// The factors of one term, for all of a thread's entries.
struct Factors {
    Quad a[ROW_GROUPS], b[COLUMN_GROUPS];

    __device__ __forceinline__ void read(const Tiles &tiles, int term, int row, int column)
    {
#pragma unroll
        for (int i = 0; i < ROW_GROUPS; i++)
            a[i] = *reinterpret_cast<const Quad *>(&tiles.a[term][row + 16 * i]);
#pragma unroll
        for (int j = 0; j < COLUMN_GROUPS; j++)
            b[j] = *reinterpret_cast<const Quad *>(&tiles.b[term][column + 32 * j]);
    }

    __device__ __forceinline__ void add_to(Quad (&sums)[4 * ROW_GROUPS][COLUMN_GROUPS]) const
    {
#pragma unroll
        for (int i = 0; i < 4 * ROW_GROUPS; i++) {
#pragma unroll
            for (int step = 0; step < 4 * COLUMN_GROUPS; step++) {
                // To and fro, so that each instruction shares a factor with the one before.
                int j = i % 2 ? 4 * COLUMN_GROUPS - 1 - step : step;
                float &sum = sums[i][j / 4].value[j % 4];
                sum = fmaf(a[i / 4].value[i % 4], b[j / 4].value[j % 4], sum);
            }
        }
    }
};

template <typename Unit>
static __device__ __forceinline__ void multiply(Tiles *tiles, const float *A, const float *B,
                                                float *C, int M, int N, int K)
{
    constexpr bool aligned = sizeof(Unit) == sizeof(Quad);
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int row = warp / WARPS_ACROSS * 16 * ROW_GROUPS + (lane / 16 * 2 + lane % 2) * 4;
    int column = warp % WARPS_ACROSS * 32 * COLUMN_GROUPS + lane / 2 % 8 * 4;
    Quad sums[4 * ROW_GROUPS][COLUMN_GROUPS] = {};
    Factors factors[2];

    Fetcher<Unit> fetcher(A, B, M, N, K);
#pragma unroll
    for (int stage = 0; stage < STAGES - 1; stage++)
        fetcher.fetch(tiles[stage], K - stage * DEPTH, N);
    await_copies();
    factors[0].read(tiles[0], 0, row, column);

    for (int terms_left = K, current = 0, spent = STAGES - 1; terms_left > 0; terms_left -= DEPTH) {
#pragma unroll
        for (int term = 0; term < DEPTH; term++) {
            if (term == DEPTH - 1) {
                spent = current;
                current = current == STAGES - 1 ? 0 : current + 1;
                await_copies();
            }
            factors[(term + 1) % 2].read(tiles[current], (term + 1) % DEPTH, row, column);
            if (term == 0)
                fetcher.fetch(tiles[spent], terms_left - (STAGES - 1) * DEPTH, N);
            factors[term % 2].add_to(sums);
        }
    }

#pragma unroll
    for (int i = 0; i < 4 * ROW_GROUPS; i++) {
#pragma unroll
        for (int j = 0; j < COLUMN_GROUPS; j++) {
            int y = blockIdx.y * ROWS + row + i / 4 * 16 + i % 4;
            int x = blockIdx.x * COLUMNS + column + 32 * j;
            if (aligned && y < M && x < N)
                *reinterpret_cast<Quad *>(&C[(size_t)y * N + x]) = sums[i][j];
#pragma unroll
            for (int each = 0; each < 4; each++)
                if (!aligned && y < M && x + each < N)
                    C[(size_t)y * N + x + each] = sums[i][j].value[each];
        }
    }
}

static __device__ __forceinline__ void multiply_tile(const float *A, const float *B, float *C,
                                                     int M, int N, int K)
{
#if DEPTH > 8
    DYNAMIC_SHARED(Tiles, tiles);
#else
    __shared__ Tiles tiles[STAGES];
#endif
    if (N % 4 == 0)
        multiply<Quad>(tiles, A, B, C, M, N, K);
    else
        multiply<float>(tiles, A, B, C, M, N, K);
}

// Two other kernels include this file for the function above.
#ifndef TUNED_IS_INCLUDED

__global__ void __launch_bounds__(THREADS, 1)
    matmul_tuned(const float *A, const float *B, float *C, int M, int N, int K)
{
    multiply_tile(A, B, C, M, N, K);
}

EXPORT_KERNEL(matmul_tuned_f32, matmul_tuned);

#endif
