/* cudaMemcpy, cudaMemset and their many forms. Each that blocks is its Async twin, and a wait. */
#include "runtime/transfer-calls.h"

#include "runtime/array.h"
#include "runtime/stream.h"
#include "runtime/transfer.h"

static CudaError submit(Work *work, Stream *stream)
{
    TRY(stream_find(&stream));
    gboolean is_blocking = !strstr(call_name(), "Async");
    work->is_awaited = !stream->capture && transfer_makes_host_wait(work, is_blocking);
    TRY(stream_submit(stream, work));
    return work->is_awaited ? stream_wait(stream) : SUCCESS;
}

/* A fault is heard of even in a copy that does not wait for the work before it. */
static CudaError then_wait(CudaError error)
{
    return error != SUCCESS ? error : call_wait();
}

CudaError cudaMemcpy3DAsync(const CudaCopy3D *copy, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    Work work;
    TRY(transfer_prepare_copy(copy, &work));
    return submit(&work, stream);
}

CudaError cudaMemcpy3D(const CudaCopy3D *copy)
{
    BEGIN_CALL();
    return then_wait(cudaMemcpy3DAsync(copy, NULL));
}

CudaError cudaMemcpyAsync(void *to, const void *from, gsize bytes, CudaCopyKind kind,
                          Stream *stream)
{
    BEGIN_CALL();
    CudaCopy3D copy = transfer_describe_row(to, from, bytes, kind);
    return cudaMemcpy3DAsync(&copy, stream);
}

CudaError cudaMemcpy(void *to, const void *from, gsize bytes, CudaCopyKind kind)
{
    BEGIN_CALL();
    return then_wait(cudaMemcpyAsync(to, from, bytes, kind, NULL));
}

CudaError cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                              gsize bytes, Stream *stream)
{
    BEGIN_CALL();
    REQUIRE(to_device == 0 && from_device == 0, ERROR_INVALID_DEVICE);
    return cudaMemcpyAsync(to, from, bytes, COPY_DEVICE_TO_DEVICE, stream);
}

CudaError cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, gsize bytes)
{
    BEGIN_CALL();
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, NULL);
}

CudaError cudaMemcpy2DAsync(void *to, gsize to_pitch, const void *from, gsize from_pitch,
                            gsize width, gsize height, CudaCopyKind kind, Stream *stream)
{
    BEGIN_CALL();
    CudaCopy3D copy = transfer_describe_row(to, from, width, kind);
    copy.to.memory.pitch = to_pitch;
    copy.from.memory.pitch = from_pitch;
    copy.extent.y = height;
    return cudaMemcpy3DAsync(&copy, stream);
}

CudaError cudaMemcpy2D(void *to, gsize to_pitch, const void *from, gsize from_pitch, gsize width,
                       gsize height, CudaCopyKind kind)
{
    BEGIN_CALL();
    return then_wait(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, NULL));
}

CudaError cudaMemcpyToSymbolAsync(const void *symbol, const void *from, gsize bytes, gsize offset,
                                  CudaCopyKind kind, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    void *to;
    TRY(transfer_find_symbol(symbol, bytes, offset, kind, COPY_HOST_TO_DEVICE, &to));
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
}

CudaError cudaMemcpyToSymbol(const void *symbol, const void *from, gsize bytes, gsize offset,
                             CudaCopyKind kind)
{
    BEGIN_CALL();
    return then_wait(cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, NULL));
}

CudaError cudaMemcpyFromSymbolAsync(void *to, const void *symbol, gsize bytes, gsize offset,
                                    CudaCopyKind kind, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    void *from;
    TRY(transfer_find_symbol(symbol, bytes, offset, kind, COPY_DEVICE_TO_HOST, &from));
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
}

CudaError cudaMemcpyFromSymbol(void *to, const void *symbol, gsize bytes, gsize offset,
                               CudaCopyKind kind)
{
    BEGIN_CALL();
    return then_wait(cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, NULL));
}

/* Where `rows` rows of `width` bytes lie in an array, from x bytes into row y. An array's rows
 * follow one another, so with `rows` 0 the bytes may run on from row to row. */
static CudaError find_in_array(const Array *array, gsize x, gsize y, gsize width, gsize rows,
                               CudaPitchedPointer *memory)
{
    REQUIRE(handle_is(array, HANDLE_ARRAY), ERROR_INVALID_HANDLE);
    *memory = array_get_memory(array);
    REQUIRE(x + (rows ? width : 0) <= memory->pitch && y + rows <= memory->height,
            ERROR_INVALID_VALUE);
    memory->pointer = pointer_to(address_of(memory->pointer) + y * memory->pitch + x);
    return SUCCESS;
}

CudaError cudaMemcpy2DToArrayAsync(Array *array, gsize x, gsize y, const void *from, gsize pitch,
                                   gsize width, gsize height, CudaCopyKind kind, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    CudaPitchedPointer to;
    TRY(find_in_array(array, x, y, width, height, &to));
    return cudaMemcpy2DAsync(to.pointer, to.pitch, from, pitch, width, height, kind, stream);
}

CudaError cudaMemcpy2DToArray(Array *array, gsize x, gsize y, const void *from, gsize pitch,
                              gsize width, gsize height, CudaCopyKind kind)
{
    BEGIN_CALL();
    return then_wait(cudaMemcpy2DToArrayAsync(array, x, y, from, pitch, width, height, kind, NULL));
}

CudaError cudaMemcpy2DFromArrayAsync(void *to, gsize pitch, const Array *array, gsize x, gsize y,
                                     gsize width, gsize height, CudaCopyKind kind, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    CudaPitchedPointer from;
    TRY(find_in_array(array, x, y, width, height, &from));
    return cudaMemcpy2DAsync(to, pitch, from.pointer, from.pitch, width, height, kind, stream);
}

CudaError cudaMemcpy2DFromArray(void *to, gsize pitch, const Array *array, gsize x, gsize y,
                                gsize width, gsize height, CudaCopyKind kind)
{
    BEGIN_CALL();
    return then_wait(cudaMemcpy2DFromArrayAsync(to, pitch, array, x, y, width, height, kind, NULL));
}

CudaError cudaMemcpy2DArrayToArray(Array *target, gsize to_x, gsize to_y, const Array *source,
                                   gsize from_x, gsize from_y, gsize width, gsize height,
                                   CudaCopyKind kind)
{
    BEGIN_DEVICE_CALL();
    CudaPitchedPointer to;
    TRY(find_in_array(target, to_x, to_y, width, height, &to));
    return cudaMemcpy2DFromArray(to.pointer, to.pitch, source, from_x, from_y, width, height, kind);
}

CudaError cudaMemcpyToArrayAsync(Array *array, gsize x, gsize y, const void *from, gsize bytes,
                                 CudaCopyKind kind, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    CudaPitchedPointer to;
    TRY(find_in_array(array, x, y, bytes, 0, &to));
    return cudaMemcpyAsync(to.pointer, from, bytes, kind, stream);
}

CudaError cudaMemcpyToArray(Array *array, gsize x, gsize y, const void *from, gsize bytes,
                            CudaCopyKind kind)
{
    BEGIN_CALL();
    return then_wait(cudaMemcpyToArrayAsync(array, x, y, from, bytes, kind, NULL));
}

CudaError cudaMemcpyFromArrayAsync(void *to, const Array *array, gsize x, gsize y, gsize bytes,
                                   CudaCopyKind kind, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    CudaPitchedPointer from;
    TRY(find_in_array(array, x, y, bytes, 0, &from));
    return cudaMemcpyAsync(to, from.pointer, bytes, kind, stream);
}

CudaError cudaMemcpyFromArray(void *to, const Array *array, gsize x, gsize y, gsize bytes,
                              CudaCopyKind kind)
{
    BEGIN_CALL();
    return then_wait(cudaMemcpyFromArrayAsync(to, array, x, y, bytes, kind, NULL));
}

CudaError cudaMemset3DAsync(CudaPitchedPointer to, int value, CudaExtent extent, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    CudaFill fill = {
        .to = to.pointer,
        .pitch = to.pitch,
        .value = value,
        .element_bytes = 1,
        .width = extent.x,
        .height = extent.y,
    };
    Work work;
    TRY(transfer_prepare_fill(&fill, &work));
    work.transfer.extent.z = extent.z;
    work.transfer.to.plane_pitch = to.pitch * to.height;
    return submit(&work, stream);
}

CudaError cudaMemset3D(CudaPitchedPointer to, int value, CudaExtent extent)
{
    BEGIN_CALL();
    return cudaMemset3DAsync(to, value, extent, NULL);
}

CudaError cudaMemset2DAsync(void *to, gsize pitch, int value, gsize width, gsize height,
                            Stream *stream)
{
    BEGIN_CALL();
    return cudaMemset3DAsync((CudaPitchedPointer){.pointer = to, .pitch = pitch}, value,
                             (CudaExtent){.x = width, .y = height, .z = 1}, stream);
}

CudaError cudaMemset2D(void *to, gsize pitch, int value, gsize width, gsize height)
{
    BEGIN_CALL();
    return cudaMemset2DAsync(to, pitch, value, width, height, NULL);
}

CudaError cudaMemsetAsync(void *to, int value, gsize bytes, Stream *stream)
{
    BEGIN_CALL();
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

CudaError cudaMemset(void *to, int value, gsize bytes)
{
    BEGIN_CALL();
    return cudaMemsetAsync(to, value, bytes, NULL);
}
