// Floats on tensor cores, which take only 16-bit numbers, at no cost in accuracy.
//
// prepare.cu cuts each float into two f16 halves, x = high + low. Then
//
//     a·b = a.high·b.high + (a.high·b.low + a.low·b.high) + a.low·b.low
//
// and the last product is too small to matter. Three tensor products are still several times as
// fast as one on the FP32 cores. One thing more is needed, which Ootomo and Yokota found: tensor
// cores truncate as they add, and over a long sum that bias outgrows everything else. So the main
// products are added up there only for a few terms, and from then on in ordinary floats.
//
// On Hopper cards split-hopper.cu takes this kernel's place.
#include "ampere.cuh"

#ifdef __CUDACC__

__global__ void __launch_bounds__(AMPERE_THREADS)
    matmul_split(SplitOperand A, SplitOperand B, float *C, const SplitSurvey *survey)
{
#ifdef HAVE_TENSOR_CORES
    DYNAMIC_SHARED(Tiles, stages); // the high halves, then the low halves, for two steps
    int M = A.rows, N = B.columns, K = A.columns;
    float sums[4][4][4] = {}, corrections[4][4][4] = {};

    for (int step = -1; step * AMPERE_DEPTH < K; step++) {
        await_batches<0>();
        Tiles *next = &stages[(step + 1) % AMPERE_SPLIT_STAGES * 2];
        fetch_tiles(next[0], A.high, B.high, M, K, A.pitch, B.pitch, (step + 1) * AMPERE_DEPTH);
        fetch_tiles(next[1], A.low, B.low, M, K, A.pitch, B.pitch, (step + 1) * AMPERE_DEPTH);
        end_batch();
        if (step < 0)
            continue;

#pragma unroll
        for (int term = 0; term < AMPERE_DEPTH; term += 16) {
            const Tiles *tiles = &stages[step % AMPERE_SPLIT_STAGES * 2];
            Pieces high(tiles[0], term), low(tiles[1], term);
#pragma unroll
            for (int piece = 0; piece < 16; piece++) {
                int i = piece / 4, j = piece % 4;
                float short_sums[4] = {};
                multiply_add<Half>(short_sums, high.a[i], high.b[j]);
                multiply_add<Half>(corrections[i][j], high.a[i], low.b[j]);
                multiply_add<Half>(corrections[i][j], low.a[i], high.b[j]);
#pragma unroll
                for (int each = 0; each < 4; each++)
                    sums[i][j][each] += short_sums[each];
            }
        }
    }
    await_batches<0>();

    Unscale unscale(survey);
#pragma unroll
    for (int i = 0; i < 64; i++) {
        float &sum = sums[i / 16][i / 4 % 4][i % 4];
        sum = unscale(sum, corrections[i / 16][i / 4 % 4][i % 4]);
    }
    store_pieces(sums, C, M, N);
#endif
}

#endif

EXPORT_GPU_KERNEL(matmul_split_f32, matmul_split);
