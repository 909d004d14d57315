// `split` as Hopper does it. split.cu has the idea, and hopper.cuh the roles. Three sets of sums
// have to fit in registers, so a block's tile of C is only 128×128.
#include "hopper.cuh"

#ifdef __CUDACC__

constexpr int COLUMNS = HOPPER_SPLIT_COLUMNS;
constexpr unsigned A_HIGH = 0, A_LOW = A_TILE_BYTES, B_HIGH = 2 * A_TILE_BYTES,
                   B_LOW = 3 * A_TILE_BYTES;
using SplitRing = Ring<3, 4 * A_TILE_BYTES>;

struct SplitMaps {
    TensorMap a_high, a_low, b_high, b_low;
};

static __device__ __forceinline__ void
multiply_tile(SplitRing &ring, int K, float (&sums)[COLUMNS / 2], float (&corrections)[COLUMNS / 2])
{
    float short_sums[COLUMNS / 2] = {};
    for (int start = 0; start < K; start += HOPPER_BOX, ring.advance()) {
        unsigned tiles = ring.tiles();
        ring.await_tiles();
        settle(short_sums);
        begin_batch();
#pragma unroll
        for (int term = 0; term < HOPPER_BOX; term += 16)
            start_multiply<Half>(short_sums, terms_of_a(tiles + A_HIGH, term),
                                 terms_of_b(tiles + B_HIGH, term), term > 0);
        end_batch();
#pragma unroll
        for (int term = 0; term < HOPPER_BOX; term += 16) {
            start_multiply<Half>(corrections, terms_of_a(tiles + A_HIGH, term),
                                 terms_of_b(tiles + B_LOW, term), true);
            start_multiply<Half>(corrections, terms_of_a(tiles + A_LOW, term),
                                 terms_of_b(tiles + B_HIGH, term), true);
        }
        end_batch();

        // The FP32 cores add the short sums while the tensor cores are busy with the corrections.
        await_batches<1>();
        settle(short_sums);
        if (start > 0)
            ring.free_previous();
#pragma unroll
        for (int i = 0; i < COLUMNS / 2; i++)
            sums[i] += short_sums[i];
    }
    await_batches<0>();
    settle(corrections);
    ring.free_previous();
}

__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(HOPPER_THREADS, 1)
    matmul_split_hopper(const __grid_constant__ SplitMaps maps, float *C, int M, int N, int K,
                        const SplitSurvey *survey)
{
    DYNAMIC_SHARED(char, shared);
    SplitRing ring(shared);

    if (threadIdx.x < 128) {
        become_fetcher();
        if (threadIdx.x == 0)
            for_each_tile<COLUMNS>(M, N, [&](int row, int column) {
                for (int term = 0; term < K; term += HOPPER_BOX, ring.advance()) {
                    ring.await_room();
                    ring.fetch_a(A_HIGH, maps.a_high, row, term);
                    ring.fetch_b<COLUMNS>(B_HIGH, maps.b_high, column, term);
                    ring.fetch_a(A_LOW, maps.a_low, row, term);
                    ring.fetch_b<COLUMNS>(B_LOW, maps.b_low, column, term);
                }
            });
    } else {
        become_multiplier();
        for_each_tile<COLUMNS>(M, N, [&](int row, int column) {
            float sums[COLUMNS / 2] = {}, corrections[COLUMNS / 2] = {};
            settle(corrections);
            multiply_tile(ring, K, sums, corrections);
            Unscale unscale(survey);
#pragma unroll
            for (int i = 0; i < COLUMNS / 2; i++)
                sums[i] = unscale(sums[i], corrections[i]);
            store_tile(sums, C, row, column, M, N);
        });
    }
    sync_pair(); // the other block may still be signalling this one
}

#endif

EXPORT_GPU_KERNEL(matmul_split_hopper_f32, matmul_split_hopper);
