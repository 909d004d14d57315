typedef struct {
    int width, height;
    int stride;
    float* elements;
} Matrix;

#define SIDE 8

__device__ float Get(const Matrix m, int r, int c) { return r < m.height && c < m.width ? m.elements[r * m.stride + c] : 0; }
__device__ void Set(Matrix m, int r, int c, float v) { if (r < m.height && c < m.width) m.elements[r * m.stride + c] = v; }

__global__ void Product(const Matrix, const Matrix, Matrix);

void Run(const Matrix A, const Matrix B, Matrix C)
{
    Matrix d_A, d_B, d_C;
    d_A.width = d_A.stride = A.width; d_A.height = A.height;
    dim3 dimBlock(SIDE, SIDE);
    dim3 dimGrid((B.width + SIDE - 1) / dimBlock.x, (A.height + SIDE - 1) / dimBlock.y);
    Product<<<dimGrid, dimBlock>>>(d_A, d_B, d_C);
}

__global__ void Product(Matrix A, Matrix B, Matrix C)
{
    int r = blockIdx.y * SIDE + threadIdx.y, c = blockIdx.x * SIDE + threadIdx.x;
    float value = 0;
    for (int base = 0; base < A.width; base += SIDE) {
        __shared__ float As[SIDE][SIDE];
        __shared__ float Bs[SIDE][SIDE];
        As[threadIdx.y][threadIdx.x] = Get(A, r, base + threadIdx.x);
        Bs[threadIdx.y][threadIdx.x] = Get(B, base + threadIdx.y, c);
        __syncthreads();
        for (int e = 0; e < SIDE; ++e) value += As[threadIdx.y][e] * Bs[e][threadIdx.x];
        __syncthreads();
    }
    Set(C, r, c, value);
}
