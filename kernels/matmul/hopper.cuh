// Hopper's own machinery, for tensor-hopper.cu and split-hopper.cu.
//
// A block has three warpgroups of 128 threads. In the first, one thread tells the copy engine (TMA)
// which tiles to fetch. The other two each multiply 64 rows, straight out of shared memory (wgmma).
// They meet at a ring of stages. Blocks come in pairs, one above the other in C: both need the same
// tile of B, so each fetches half of it for both. A pair stays on its multiprocessors and takes one
// tile of C after another, so that the next is being fetched while the last is stored.
#pragma once

#include "tensor-common.cuh"

#ifdef __CUDACC__

#include <type_traits>

constexpr unsigned BOX_BYTES = HOPPER_BOX * HOPPER_BOX * 2;
constexpr unsigned A_TILE_BYTES = 2 * BOX_BYTES;

// The driver's description of a matrix, for the copy engine.
struct __align__(64) TensorMap
{
    char opaque[128];
};

static __device__ __forceinline__ void sync_pair()
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Each stage has two barriers: one opens when its tiles have arrived, and one when all 16
// multiplying warps of the pair have finished with them. Every thread keeps its own place.
template <int Stages, unsigned StageBytes> struct Ring {
    static_assert(Stages * StageBytes + 2048 <= HOPPER_SHARED_BYTES, "the launch reserves less");
    unsigned base, stage = 0, lap = 0;

    // The copy engine's swizzle repeats every 1,024 bytes.
    __device__ __forceinline__ Ring(const void *shared)
        : base((shared_address(shared) + 1023) & ~1023u)
    {
        for (int each = 0; threadIdx.x == 0 && each < Stages; each++) {
            asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(arrived(each)));
            asm volatile("mbarrier.init.shared::cta.b64 [%0], 16;" ::"r"(freed(each)));
        }
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
        sync_pair();
    }

    __device__ __forceinline__ unsigned arrived(unsigned which) const
    {
        return base + Stages * StageBytes + 16 * which;
    }

    __device__ __forceinline__ unsigned freed(unsigned which) const
    {
        return arrived(which) + 8;
    }

    __device__ __forceinline__ unsigned tiles() const
    {
        return base + stage * StageBytes;
    }

    __device__ __forceinline__ void advance()
    {
        lap ^= stage == Stages - 1;
        stage = stage == Stages - 1 ? 0 : stage + 1;
    }

    static __device__ __forceinline__ void await(unsigned barrier, unsigned parity)
    {
        asm volatile(
            "{ .reg .pred open; again: mbarrier.try_wait.parity.shared::cta.b64 open, [%0], %1;"
            "@!open bra again; }" ::"r"(barrier),
            "r"(parity)
            : "memory");
    }

    __device__ __forceinline__ void await_room() const
    {
        await(freed(stage), lap ^ 1);
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(arrived(stage)),
                     "n"(StageBytes)
                     : "memory");
    }

    __device__ __forceinline__ void await_tiles() const
    {
        await(arrived(stage), lap);
    }

    // Lanes 0 and 1 each tell one block of the pair.
    __device__ __forceinline__ void free_previous() const
    {
        if (threadIdx.x % 32 < 2)
            asm volatile("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
                         "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(
                             freed(stage == 0 ? Stages - 1 : stage - 1)),
                         "r"(threadIdx.x % 32)
                         : "memory");
    }

    // 128 rows of A. Whatever lies outside a matrix arrives as zeros.
    __device__ __forceinline__ void fetch_a(unsigned offset, const TensorMap &A, int row,
                                            int term) const
    {
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                     "[%0], [%1, {%3, %4}], [%2];" ::"r"(tiles() + offset),
                     "l"(&A), "r"(arrived(stage)), "r"(term), "r"(row)
                     : "memory");
    }

    // This block's half of a tile of B, into both blocks.
    template <int Columns>
    __device__ __forceinline__ void fetch_b(unsigned offset, const TensorMap &B, int column,
                                            int term) const
    {
#pragma unroll
        for (int pair = 0; pair < Columns / HOPPER_BOX; pair += 2) {
            int box = pair + blockIdx.x % 2;
            asm volatile(
                "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                ".multicast::cluster [%0], [%1, {%3, %4}], [%2], %5;" ::"r"(tiles() + offset +
                                                                            box * BOX_BYTES),
                "l"(&B), "r"(arrived(stage)), "r"(column + box * HOPPER_BOX), "r"(term),
                "h"((uint16_t)3)
                : "memory");
        }
    }
};

constexpr int BAND = 8; // pairs of tiles, one above the other

// Calls `visit` with the corner of each tile of C that is this block's. Tiles are dealt out down
// the columns of a band, so that those in work at one time share their operands in the L2 cache.
template <int Columns, typename Visit>
static __device__ __forceinline__ void for_each_tile(int M, int N, Visit visit)
{
    int down = (M - 1) / (2 * TENSOR_TILE_ROWS) + 1, across = (N - 1) / Columns + 1;
    for (int tile = blockIdx.x / 2; tile < down * across; tile += gridDim.x / 2) {
        int top = tile / (BAND * across) * BAND, height = min(BAND, down - top);
        int within = tile - top * across;
        visit((2 * (top + within % height) + blockIdx.x % 2) * TENSOR_TILE_ROWS,
              within / height * Columns);
    }
}

// The fetching warpgroup gives its registers to the other two.
static __device__ __forceinline__ void become_fetcher()
{
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
}

static __device__ __forceinline__ void become_multiplier()
{
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
}

// Where wgmma finds 16 terms of a tile: an address, two strides and the 128-byte swizzle.
static __device__ __forceinline__ uint64_t describe(unsigned address, uint64_t to_next_box)
{
    return (address & 0x3FFFF) >> 4 | to_next_box >> 4 << 16 | uint64_t{1024 >> 4} << 32 |
           uint64_t{1} << 62;
}

static __device__ __forceinline__ uint64_t terms_of_a(unsigned tile, int term)
{
    return describe(tile + (threadIdx.x / 128 - 1) * BOX_BYTES + term * 2, 16);
}

static __device__ __forceinline__ uint64_t terms_of_b(unsigned tile, int term)
{
    return describe(tile + term * HOPPER_BOX * 2, BOX_BYTES);
}

// wgmma names every one of its 64 or 128 sums.
// clang-format off
#define FIRST_64 \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, " \
    "%14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, " \
    "%28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, " \
    "%42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, " \
    "%56, %57, %58, %59, %60, %61, %62, %63"
#define SECOND_64 \
    "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, " \
    "%78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, " \
    "%92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, " \
    "%106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, " \
    "%120, %121, %122, %123, %124, %125, %126, %127"
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)
#define WGMMA(shape, type, registers, a_and_b, flag, ...) \
    asm volatile("{ .reg .pred keep; setp.ne.b32 keep, " flag ", 0;" \
                 "wgmma.mma_async.sync.aligned." shape ".f32." type "." type \
                 " {" registers "}, " a_and_b ", keep, 1, 1, 0, 1; }" \
                 : __VA_ARGS__ : "l"(a), "l"(b), "r"((int)keep))

// Starts to add 16 terms to 64×128 or 64×256 sums. Unless `keep`, the sums start from zero.
template <typename Input, int Count>
static __device__ __forceinline__ void start_multiply(float (&sums)[Count], uint64_t a, uint64_t b, bool keep)
{
    if constexpr (Count == 64)
        WGMMA("m64n128k16", "f16", FIRST_64, "%64, %65", "%66", SUMS_64(0));
    else if constexpr (std::is_same_v<Input, Half>)
        WGMMA("m64n256k16", "f16", FIRST_64 ", " SECOND_64, "%128, %129", "%130", SUMS_64(0), SUMS_64(64));
    else
        WGMMA("m64n256k16", "bf16", FIRST_64 ", " SECOND_64, "%128, %129", "%130", SUMS_64(0), SUMS_64(64));
}
// clang-format on

// Multiplications run in the background, and are waited for in batches, oldest first.
static __device__ __forceinline__ void begin_batch()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

static __device__ __forceinline__ void end_batch()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int Unfinished> static __device__ __forceinline__ void await_batches()
{
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Unfinished) : "memory");
}

// Keeps the compiler from reading sums before the wait that finishes them.
template <int Count> static __device__ __forceinline__ void settle(float (&sums)[Count])
{
#pragma unroll
    for (int i = 0; i < Count; i++)
        asm volatile("" : "+f"(sums[i])::"memory");
}

template <int Count>
static __device__ __forceinline__ void store_tile(const float (&sums)[Count], float *C, int row,
                                                  int column, int M, int N)
{
    int top = row + (threadIdx.x / 32 - 4) * 16, lane = threadIdx.x % 32;
    if (N % 2 == 0 && top + 16 <= M && column + 2 * Count <= N) {
        float2 *to =
            reinterpret_cast<float2 *>(C + (size_t)(top + lane / 4) * N + column) + lane % 4;
#pragma unroll
        for (int i = 0; i < Count; i += 4) {
            to[i] = make_float2(sums[i], sums[i + 1]);
            to[i + 4 * (size_t)N] = make_float2(sums[i + 2], sums[i + 3]);
        }
        return;
    }
#pragma unroll
    for (int i = 0; i < Count; i += 4)
        store_piece(&sums[i], C, top, column + 2 * i, M, N);
}

#endif
