#define CHUNK 8
__global__ void split(const float *A, const float *B, float *C, int M, int N, int K) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N) return;
    float part = 0;
    for (int k = blockIdx.z * CHUNK; k < min(K, (int)(blockIdx.z + 1) * CHUNK); k++) part += A[row * K + k] * B[k * N + col];
    atomicAdd(&C[row * N + col], part);
}
