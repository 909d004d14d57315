#define THREADS 64
__device__ void last_steps(volatile float *s, int t) {
    s[t] += s[t + 32]; s[t] += s[t + 16]; s[t] += s[t + 8];
    s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1];
}
__global__ void dot_products(const float *A, const float *B, float *C, int M, int N, int K) {
    __shared__ float partial[THREADS];
    int row = blockIdx.x / N, col = blockIdx.x % N, t = threadIdx.x;
    partial[t] = 0;
    for (int k = t; k < K; k += THREADS) partial[t] += A[row * K + k] * B[k * N + col];
    __syncthreads();
    if (t < 32) last_steps(partial, t);
    if (t == 0) C[blockIdx.x] = partial[0];
}
