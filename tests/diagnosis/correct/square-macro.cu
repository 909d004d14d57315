#include <stdio.h>
#define N 512
#define real float

__global__ void MatMul(real A[N][N], real B[N][N], real C[N][N]) {
    int i = threadIdx.y + blockIdx.y * blockDim.y, j = threadIdx.x + blockIdx.x * blockDim.x;
    if (i >= N || j >= N) return;
    C[i][j] = 0;
    for (int k = 0; k < N; k++) C[i][j] += A[i][k] * B[k][j];
}

int main() {
    dim3 threads(N, N), blocks(1, 1);
    if (N * N > 256) {
        threads.x = 16; threads.y = 16;
        blocks.x = ceil(double(N) / double(threads.x));
        blocks.y = ceil(double(N) / double(threads.y));
    }
    MatMul<<<blocks, threads>>>(a, b, c);
}
