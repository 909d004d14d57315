#include <cooperative_groups.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

template <int TILE = 8>
__global__ void __launch_bounds__(TILE * TILE) hgemm(const half *A, const half *B_t, float *C, int M, int N, int K, int lda) {
    cg::thread_block block = cg::this_thread_block();
    __shared__ half a[TILE][TILE], b[TILE][TILE];
    int x = block.thread_index().x, y = block.thread_index().y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x, brow = blockIdx.x * TILE + y;
    float sum = 0;
    for (int k0 = 0; k0 < K; k0 += TILE) {
        a[y][x] = row < M && k0 + x < K ? A[row * lda + k0 + x] : __float2half(0.f);
        b[y][x] = brow < N && k0 + x < K ? B_t[brow * K + k0 + x] : __float2half(0.f);
        block.sync();
        for (int k = 0; k < TILE; k++) sum += __half2float(a[y][k]) * __half2float(b[x][k]);
        cg::sync(block);
    }
    assert(K > 0);
    if (row < M && col < N) C[row * N + col] = sum;
}
