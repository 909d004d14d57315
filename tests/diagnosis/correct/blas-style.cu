#define CEIL_DIV(M, N) (((M) + (N)-1) / (N))

template <const uint BLOCKSIZE>
__global__ void sgemm(int M, int N, int K, float alpha, const float *A, const float *B, float beta, float *C) {
  const int i = blockIdx.x * BLOCKSIZE + (threadIdx.x / BLOCKSIZE);
  const int j = blockIdx.y * BLOCKSIZE + (threadIdx.x % BLOCKSIZE);
  if (i < M && j < N) {
    float dot = 0.0;
    for (int p = 0; p < K; ++p) dot += A[i * K + p] * B[p * N + j];
    C[i * N + j] = alpha * dot + beta * C[i * N + j];
  }
}

dim3 gridDim(CEIL_DIV(M, 32), CEIL_DIV(N, 32));
dim3 blockDim(32 * 32);
sgemm<32><<<gridDim, blockDim>>>(M, N, K, alpha, A, B, beta, C);
