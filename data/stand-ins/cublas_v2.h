/* The part of cuBLAS's interface that Lockstep's runtime has, for a compiler that came without the
 * library. Names and numbers are those of cuBLAS's manual. */
#pragma once

#include <cuda_runtime.h>

typedef struct cublasContext *cublasHandle_t;

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16,
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasSetStream cublasSetStream_v2
#define cublasSgemm cublasSgemm_v2
#define cublasDgemm cublasDgemm_v2

#define LOCKSTEP_GEMM(name, T)                                                                     \
    cublasStatus_t name(cublasHandle_t, cublasOperation_t, cublasOperation_t, int m, int n, int k, \
                        const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta,   \
                        T *c, int ldc)

#ifdef __cplusplus
extern "C" {
#endif
cublasStatus_t cublasCreate(cublasHandle_t *);
cublasStatus_t cublasDestroy(cublasHandle_t);
cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t);
const char *cublasGetStatusString(cublasStatus_t);
cublasStatus_t cublasSetVector(int count, int size, const void *from, int, void *to, int);
cublasStatus_t cublasGetVector(int count, int size, const void *from, int, void *to, int);
cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void *from, int, void *to,
                               int);
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void *from, int, void *to,
                               int);
LOCKSTEP_GEMM(cublasSgemm, float);
LOCKSTEP_GEMM(cublasDgemm, double);
#ifdef __cplusplus
}
#endif
