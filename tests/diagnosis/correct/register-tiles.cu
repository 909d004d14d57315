constexpr int BM = 64, BN = 32, BK = 8, TM = 4, TN = 4;

__global__ void sgemm_tiles(const float *A, const float *B, float *C, const int M, const int K, const int N)
{
    __shared__ __align__(16) float As[BK * BM];
    __shared__ __align__(16) float Bs[BK * BN];
    const int threads = BM * BN / (TM * TN);
    const int top = blockIdx.y * BM, left = blockIdx.x * BN;
    const int down = threadIdx.x / (BN / TN) * TM, across = threadIdx.x % (BN / TN) * TN;
    float acc[TM][TN] = {0};
    for (int k0 = 0; k0 < K; k0 += BK) {
        for (int i = threadIdx.x; i < BM * BK; i += threads)
            As[i % BK * BM + i / BK] = top + i / BK < M && k0 + i % BK < K ? A[(top + i / BK) * K + k0 + i % BK] : 0;
        for (int i = threadIdx.x; i < BK * BN; i += threads)
            Bs[i] = k0 + i / BN < K && left + i % BN < N ? B[(k0 + i / BN) * N + left + i % BN] : 0;
        __syncthreads();
        for (int k = 0; k < BK; k++) {
            __align__(16) float a[TM], b[TN];
            *(float4 *)b = *reinterpret_cast<float4 *>(&Bs[k * BN + across]);
            memcpy(a, &As[k * BM + down], sizeof a);
            for (int i = 0; i < TM; i++)
                for (int j = 0; j < TN; j++) acc[i][j] += a[i] * b[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < TM; i++)
        for (int j = 0; j < TN; j++)
            if (top + down + i < M && left + across + j < N) C[(top + down + i) * N + left + across + j] = acc[i][j];
}
