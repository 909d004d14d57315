#define TILE 16

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float As[TILE][TILE], Bs[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;

    float sum = 0;
    for (int t = 0; t < (K + TILE - 1) / TILE; t++) {
        int across = t * TILE + x, down = t * TILE + y;
        As[y][x] = row < M && across < K ? A[row * K + across] : 0;
        Bs[y][x] = down < K && col < N ? B[down * N + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += As[y][k] * Bs[k][x];
    }
    if (row < M && col < N)
        C[row * N + col] = sum;
}

void launch(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 block(TILE, TILE);
    dim3 grid((N + block.x - 1) / block.x, (M + block.y - 1) / block.y);
    multiply<<<grid, block>>>(A, B, C, M, N, K);
}
