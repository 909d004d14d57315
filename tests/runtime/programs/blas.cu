/* cuBLAS's products, with a transposed operand and strides longer than the columns. */
#include "expect.cuh"

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

template <typename T, typename Gemm> static void multiply(cublasHandle_t blas, Gemm gemm)
{
    const T a[] = {1, 2, 3, 4, 5, 6}, b[] = {1, 0, 2}, two = 2, ten = 10;
    T c[] = {1, -1}, *on_a = zeros<T>(8), *on_b = zeros<T>(3), *on_c = zeros<T>(2);
    OK(cublasSetMatrix(3, 2, sizeof(T), a, 3, on_a, 4));
    OK(cublasSetVector(3, sizeof(T), b, 1, on_b, 1));
    OK(cublasSetVector(2, sizeof(T), c, 1, on_c, 1));
    OK(gemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, 2, 1, 3, &two, on_a, 4, on_b, 3, &ten, on_c, 2));
    OK(cublasGetMatrix(2, 1, sizeof(T), on_c, 2, c, 2));
    EXPECT(c[0] == 24 && c[1] == 22);
    EXPECT(gemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, 2, 1, 3, &two, on_a, 2, on_b, 3, &ten, on_c, 2) ==
           CUBLAS_STATUS_INVALID_VALUE);
}

int main()
{
    cublasHandle_t blas;
    OK(cublasCreate(&blas));
    multiply<float>(blas, cublasSgemm);
    multiply<double>(blas, cublasDgemm);
    OK(cublasDestroy(blas));
}
#else
int main()
{
    return 77;
}
#endif
