// What `bench emulator` runs: an N×N product in shared-memory tiles, as a tutorial would write it.
// The entries are small whole numbers, so the host can check a diagonal of the result exactly.
#include <cstdio>
#include <vector>

#define TILE 16

__global__ void multiply(const float *a, const float *b, float *c, int n)
{
    __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tile_a[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        tile_b[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

int main()
{
    std::vector<float> a(N * N), b(N * N), c(N * N);
    for (int i = 0; i < N * N; i++) {
        a[i] = (i % 7 - 3) / 3.0f;
        b[i] = (i % 11 - 5) / 7.0f;
    }
    size_t bytes = a.size() * sizeof(float);
    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMalloc(&d_c, bytes);
    cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b.data(), bytes, cudaMemcpyHostToDevice);
    int tiles = (N + TILE - 1) / TILE;
    multiply<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(d_a, d_b, d_c, N);
    cudaMemcpy(c.data(), d_c, bytes, cudaMemcpyDeviceToHost);

    int misses = 0;
    for (int i = 0; i < N; i++) {
        float sum = 0;
        for (int k = 0; k < N; k++)
            sum += a[i * N + k] * b[k * N + i];
        misses += fabsf(sum - c[i * N + i]) > 0.01f;
    }
    return misses != 0;
}
