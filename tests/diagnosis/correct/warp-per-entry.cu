namespace lab {
template <typename T> __device__ __forceinline__ T warp_sum(T v) {
    for (int offset = warpSize / 2; offset > 0; offset >>= 1) v += __shfl_down_sync(0xffffffff, v, offset);
    return v;
}

template <typename T>
__global__ void gemm(T *__restrict__ out, const T *__restrict__ lhs, const T *__restrict__ rhs, size_t rows, size_t inner, size_t cols) {
    T part = T(0);
    for (size_t k = threadIdx.x; k < inner; k += 32) part += __ldg(&lhs[blockIdx.y * inner + k]) * rhs[k * cols + blockIdx.x];
    part = warp_sum(part);
    if (threadIdx.x == 0) out[blockIdx.y * cols + blockIdx.x] = part;
}
}
