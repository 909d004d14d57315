const int TILE_WIDTH = 4;

extern "C" __global__ void kernel(double *x, double *y, double *z, int width)
{
    static __shared__ double left[TILE_WIDTH][TILE_WIDTH + 1], right[TILE_WIDTH][TILE_WIDTH + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.x * TILE_WIDTH + tx, col = blockIdx.y * TILE_WIDTH + ty;
    double p = 0;
    for (int phase = 0; phase < ceil(width / (float)TILE_WIDTH); ++phase) {
        int o = phase * TILE_WIDTH;
        left[tx][ty] = (row < width && o + ty < width) ? x[row * width + o + ty] : 0.0;
        right[tx][ty] = (col < width && o + tx < width) ? y[(o + tx) * width + col] : 0.0;
        __syncthreads();
#pragma unroll
        for (int i = 0; i < TILE_WIDTH; ++i) p += left[tx][i] * right[i][ty];
        __syncthreads();
    }
    if (row < width && col < width) z[row * width + col] = p;
}
