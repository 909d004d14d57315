// `tensor` as Hopper does it. hopper.cuh describes the roles; a block's tile of C is 128×256.
#include "hopper.cuh"

#ifdef __CUDACC__

constexpr int COLUMNS = HOPPER_TENSOR_COLUMNS;

template <typename Input>
__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(HOPPER_THREADS, 1)
    matmul_tensor_hopper(const __grid_constant__ TensorMap A, const __grid_constant__ TensorMap B,
                         float *C, int M, int N, int K)
{
    DYNAMIC_SHARED(char, shared);
    Ring<4, A_TILE_BYTES + COLUMNS / HOPPER_BOX * BOX_BYTES> ring(shared);

    if (threadIdx.x < 128) {
        become_fetcher();
        if (threadIdx.x == 0)
            for_each_tile<COLUMNS>(M, N, [&](int row, int column) {
                for (int term = 0; term < K; term += HOPPER_BOX, ring.advance()) {
                    ring.await_room();
                    ring.fetch_a(0, A, row, term);
                    ring.template fetch_b<COLUMNS>(A_TILE_BYTES, B, column, term);
                }
            });
    } else {
        become_multiplier();
        float sums[COLUMNS / 2] = {};
        for_each_tile<COLUMNS>(M, N, [&](int row, int column) {
            for (int start = 0; start < K; start += HOPPER_BOX, ring.advance()) {
                ring.await_tiles();
                begin_batch();
#pragma unroll
                for (int term = 0; term < HOPPER_BOX; term += 16)
                    start_multiply<Input>(sums, terms_of_a(ring.tiles(), term),
                                          terms_of_b(ring.tiles() + A_TILE_BYTES, term),
                                          start + term > 0);
                end_batch();
                await_batches<1>();
                if (start > 0)
                    ring.free_previous();
            }
            await_batches<0>();
            settle(sums);
            ring.free_previous();
            store_tile(sums, C, row, column, M, N);
        });
    }
    sync_pair(); // the other block may still be signalling this one
}

#endif

EXPORT_GPU_KERNEL(matmul_tensor_hopper_f16, matmul_tensor_hopper<Half>);
EXPORT_GPU_KERNEL(matmul_tensor_hopper_bf16, matmul_tensor_hopper<BFloat16>);
