extern __shared__ float pool[];

__global__ void matrixMultiplyShared(float *A, float *B, float *C, int numARows, int numAColumns,
                                     int numBRows, int numBColumns, int numCRows, int numCColumns) {
    const int T = blockDim.x;
    float *sa = pool, *sb = &pool[T * T];
    int Row = blockIdx.y * T + threadIdx.y, Col = blockIdx.x * T + threadIdx.x, me = threadIdx.y * T + threadIdx.x;
    float v = 0;
    for (int m = 0; m < (numAColumns - 1) / T + 1; ++m) {
        if (Row < numARows && m * T + threadIdx.x < numAColumns) sa[me] = A[Row * numAColumns + m * T + threadIdx.x];
        else sa[me] = 0;
        if (Col < numBColumns && m * T + threadIdx.y < numBRows) sb[me] = B[(m * T + threadIdx.y) * numBColumns + Col];
        else sb[me] = 0;
        __syncthreads();
        for (int k = 0; k < T; ++k) v += sa[threadIdx.y * T + k] * sb[k * T + threadIdx.x];
        __syncthreads();
    }
    if (Row < numCRows && Col < numCColumns) C[Row * numCColumns + Col] = v;
}
