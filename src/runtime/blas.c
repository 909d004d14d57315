/* cublasSgemm and cublasDgemm, which tutorials check their own kernels against. OpenBLAS computes
 * them on the CPU, and the journal says so. */
#include "runtime/capture.h"
#include "runtime/checking/hazards.h"
#include "runtime/checking/usage.h"
#include "runtime/host/results.h"
#include "runtime/transfer-calls.h"
#include "runtime/transfer.h"

#include <dlfcn.h>

typedef enum {
    BLAS_SUCCESS = 0,
    BLAS_NOT_INITIALIZED = 1,
    BLAS_INVALID_VALUE = 7,
    BLAS_MAPPING_ERROR = 11,
    BLAS_EXECUTION_FAILED = 13,
} BlasStatus;

typedef enum { AS_IS, TRANSPOSED, CONJUGATED } Operation;

/* From cblas.h. */
enum { COLUMN_MAJOR = 102, CBLAS_AS_IS = 111 };
typedef void Sgemm(int, int, int, int, int, int, float, const void *, int, const void *, int, float,
                   void *, int);
typedef void Dgemm(int, int, int, int, int, int, double, const void *, int, const void *, int,
                   double, void *, int);

typedef struct {
    Stream *stream;
    int math_mode, pointer_mode;
} Blas;

typedef struct {
    const void *on_device;
    int rows, columns, stride; /* as it is stored, in columns */
} Matrix;

typedef struct {
    Operation of_a, of_b;
    int m, n, k;
    const void *alpha, *beta;
    Matrix a, b, c;
    gsize element_bytes;
} Product;

static void *find_in_openblas(const char *name)
{
    static void *library;
    if (!library)
        library = dlopen("libopenblas.so.0", RTLD_NOW);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        call_lack("libopenblas.so.0");
    return function;
}

static gsize count_bytes(Matrix matrix, gsize element_bytes)
{
    if (matrix.rows == 0 || matrix.columns == 0)
        return 0;
    return ((gsize)matrix.stride * (matrix.columns - 1) + matrix.rows) * element_bytes;
}

static CudaError fetch(Matrix matrix, gsize element_bytes, void **fetched)
{
    gsize bytes = count_bytes(matrix, element_bytes);
    guint64 address = address_of(matrix.on_device);
    if (bytes == 0)
        return SUCCESS;
    Allocation *allocation = allocation_find(address);
    if (!allocation)
        return allocation_refuse_pointer(address, ERROR_ILLEGAL_ADDRESS);
    TRY(transfer_check_within(allocation, address, bytes));
    *fetched = g_try_malloc(bytes);
    REQUIRE(*fetched, ERROR_OUT_OF_MEMORY);
    REQUIRE(hazards_peek(address, *fetched, bytes), ERROR_ILLEGAL_ADDRESS);
    usage_note_copy(0, address, bytes, FALSE);
    return SUCCESS;
}

static CudaError multiply(const Product *product)
{
    gsize size = product->element_bytes;
    g_autofree void *a = NULL, *b = NULL, *c = NULL;
    TRY(fetch(product->a, size, &a));
    TRY(fetch(product->b, size, &b));
    TRY(fetch(product->c, size, &c));
    union {
        float as_float;
        double as_double;
    } alpha, beta; /* which may be on either side */
    TRY(refuse(allocation_copy(address_of(&alpha), address_of(product->alpha), size)));
    TRY(refuse(allocation_copy(address_of(&beta), address_of(product->beta), size)));

    int of_a = CBLAS_AS_IS + (int)product->of_a, of_b = CBLAS_AS_IS + (int)product->of_b;
    if (size == sizeof(float))
        ((Sgemm *)find_in_openblas("cblas_sgemm"))(
            COLUMN_MAJOR, of_a, of_b, product->m, product->n, product->k, alpha.as_float, a,
            product->a.stride, b, product->b.stride, beta.as_float, c, product->c.stride);
    else
        ((Dgemm *)find_in_openblas("cblas_dgemm"))(
            COLUMN_MAJOR, of_a, of_b, product->m, product->n, product->k, alpha.as_double, a,
            product->a.stride, b, product->b.stride, beta.as_double, c, product->c.stride);
    return refuse(allocation_copy(address_of(product->c.on_device), address_of(c),
                                  count_bytes(product->c, size)));
}

static gboolean is_valid(Matrix matrix)
{
    return matrix.rows >= 0 && matrix.columns >= 0 && matrix.stride >= MAX(matrix.rows, 1);
}

static Matrix stored(const void *on_device, int rows, int columns, int stride, Operation operation)
{
    return (Matrix){.on_device = on_device,
                    .rows = operation == AS_IS ? rows : columns,
                    .columns = operation == AS_IS ? columns : rows,
                    .stride = stride};
}

/* Between the columns of a matrix with a longer stride there may be another's, so it is left out.
 */
static void add_use(Task *task, Matrix matrix, gsize element_bytes, PtxUse use)
{
    if (matrix.stride == matrix.rows)
        task_add_use(task, address_of(matrix.on_device), count_bytes(matrix, element_bytes), use);
}

static void keep_books(const Product *product, Stream *stream)
{
    Task *task = task_new(stream->number);
    task->is_whole = FALSE;
    add_use(task, product->a, product->element_bytes, PTX_READS);
    add_use(task, product->b, product->element_bytes, PTX_READS);
    add_use(task, product->c, product->element_bytes, PTX_WRITES);
    results_note_launch(task);
    stream_add_task(stream, task);
}

static BlasStatus gemm(const char *name, Blas *blas, const Product *product)
{
    if (!handle_is(blas, HANDLE_BLAS))
        return BLAS_NOT_INITIALIZED;
    if ((guint)product->of_a > CONJUGATED || (guint)product->of_b > CONJUGATED ||
        !is_valid(product->a) || !is_valid(product->b) || !is_valid(product->c) ||
        !product->alpha || !product->beta)
        return BLAS_INVALID_VALUE;
    Stream *stream = blas->stream;
    if (stream_find(&stream) != SUCCESS || call_check_device() != SUCCESS)
        return BLAS_EXECUTION_FAILED;
    if (stream->capture)
        call_lack("cuBLAS in cudaStreamBeginCapture");
    if (call_has_fault() || product->m == 0 || product->n == 0)
        return BLAS_SUCCESS;
    if (recorder_is_new(JOURNAL_STAND_IN, "%s", name))
        recorder_add((JournalRecord){.kind = JOURNAL_STAND_IN,
                                     .stand_in = {.call = name, .site = *call_site()}});
    if (multiply(product) != SUCCESS)
        return BLAS_EXECUTION_FAILED;
    keep_books(product, stream);
    return BLAS_SUCCESS;
}

#define DEFINE_GEMM(name, Element)                                                                 \
    BlasStatus name##_v2(Blas *blas, Operation of_a, Operation of_b, int m, int n, int k,          \
                         const Element *alpha, const Element *a, int a_stride, const Element *b,   \
                         int b_stride, const Element *beta, Element *c, int c_stride)              \
    {                                                                                              \
        BEGIN_CALL();                                                                              \
        Product product = {.of_a = of_a,                                                           \
                           .of_b = of_b,                                                           \
                           .m = m,                                                                 \
                           .n = n,                                                                 \
                           .k = k,                                                                 \
                           .alpha = alpha,                                                         \
                           .beta = beta,                                                           \
                           .a = stored(a, m, k, a_stride, of_a),                                   \
                           .b = stored(b, k, n, b_stride, of_b),                                   \
                           .c = stored(c, m, n, c_stride, AS_IS),                                  \
                           .element_bytes = sizeof(Element)};                                      \
        return gemm(#name, blas, &product);                                                        \
    }

DEFINE_GEMM(cublasSgemm, float)
DEFINE_GEMM(cublasDgemm, double)

BlasStatus cublasCreate_v2(Blas **blas)
{
    BEGIN_CALL();
    if (!blas)
        return BLAS_INVALID_VALUE;
    *blas = handle_add(g_new0(Blas, 1), HANDLE_BLAS);
    return BLAS_SUCCESS;
}

BlasStatus cublasDestroy_v2(Blas *blas)
{
    BEGIN_CALL();
    if (!handle_is(blas, HANDLE_BLAS))
        return BLAS_NOT_INITIALIZED;
    handle_remove(blas);
    g_free(blas);
    return BLAS_SUCCESS;
}

#define DEFINE_SETTING(setter, getter, Type, member)                                               \
    BlasStatus setter(Blas *blas, Type value)                                                      \
    {                                                                                              \
        BEGIN_CALL();                                                                              \
        if (!handle_is(blas, HANDLE_BLAS))                                                         \
            return BLAS_NOT_INITIALIZED;                                                           \
        blas->member = value;                                                                      \
        return BLAS_SUCCESS;                                                                       \
    }                                                                                              \
    BlasStatus getter(Blas *blas, Type *value)                                                     \
    {                                                                                              \
        BEGIN_CALL();                                                                              \
        if (!handle_is(blas, HANDLE_BLAS))                                                         \
            return BLAS_NOT_INITIALIZED;                                                           \
        *value = blas->member;                                                                     \
        return BLAS_SUCCESS;                                                                       \
    }

DEFINE_SETTING(cublasSetStream_v2, cublasGetStream_v2, Stream *, stream)
DEFINE_SETTING(cublasSetMathMode, cublasGetMathMode, int, math_mode)
DEFINE_SETTING(cublasSetPointerMode_v2, cublasGetPointerMode_v2, int, pointer_mode)

/* Each of these four is its Async form too, since the copy is done by the time it returns. */

static BlasStatus copy_matrix(int rows, int columns, int element_bytes, const void *from,
                              int from_stride, void *to, int to_stride, CudaCopyKind kind)
{
    if (rows < 0 || columns < 0 || element_bytes <= 0 || from_stride <= 0 || to_stride <= 0)
        return BLAS_INVALID_VALUE;
    gsize size = element_bytes;
    order_wait(NULL); /* an Async form follows a stream that is not known here */
    CudaError error =
        cudaMemcpy2D(to, to_stride * size, from, from_stride * size, rows * size, columns, kind);
    return error == SUCCESS ? BLAS_SUCCESS : BLAS_MAPPING_ERROR;
}

BlasStatus cublasSetMatrix(int rows, int columns, int element_bytes, const void *from,
                           int from_stride, void *to, int to_stride)
{
    BEGIN_CALL();
    return copy_matrix(rows, columns, element_bytes, from, from_stride, to, to_stride,
                       COPY_HOST_TO_DEVICE);
}

BlasStatus cublasGetMatrix(int rows, int columns, int element_bytes, const void *from,
                           int from_stride, void *to, int to_stride)
{
    BEGIN_CALL();
    return copy_matrix(rows, columns, element_bytes, from, from_stride, to, to_stride,
                       COPY_DEVICE_TO_HOST);
}

BlasStatus cublasSetVector(int count, int element_bytes, const void *from, int from_step, void *to,
                           int to_step)
{
    BEGIN_CALL();
    return cublasSetMatrix(1, count, element_bytes, from, from_step, to, to_step);
}

BlasStatus cublasGetVector(int count, int element_bytes, const void *from, int from_step, void *to,
                           int to_step)
{
    BEGIN_CALL();
    return cublasGetMatrix(1, count, element_bytes, from, from_step, to, to_step);
}

/* Also cublasGetStatusString. */
const char *cublasGetStatusName(BlasStatus status)
{
    switch (status) {
    case BLAS_SUCCESS:
        return "CUBLAS_STATUS_SUCCESS";
    case BLAS_NOT_INITIALIZED:
        return "CUBLAS_STATUS_NOT_INITIALIZED";
    case BLAS_INVALID_VALUE:
        return "CUBLAS_STATUS_INVALID_VALUE";
    case BLAS_MAPPING_ERROR:
        return "CUBLAS_STATUS_MAPPING_ERROR";
    case BLAS_EXECUTION_FAILED:
        return "CUBLAS_STATUS_EXECUTION_FAILED";
    }
    return "CUBLAS_STATUS_INTERNAL_ERROR";
}
