/* Memory pools and allocation in stream order. A pool keeps nothing back, so it has reserved just
 * what is in use. */
#include "runtime/pool.h"

#include "runtime/memory-calls.h"
#include "runtime/stream.h"

/* cudaMemPoolAttr. Those before the threshold are ints, and on from the start. */
enum { RELEASE_THRESHOLD = 4, RESERVED_NOW, RESERVED_MOST, USED_NOW, USED_MOST };

/* cudaGraphMemAttributeType. */
enum { GRAPH_USED_NOW, GRAPH_USED_MOST, GRAPH_RESERVED_NOW, GRAPH_RESERVED_MOST };

struct Pool {
    gboolean is_switched_off[RELEASE_THRESHOLD];
    guint64 release_threshold, most_used;
};

static Pool default_pool, graph_pool, *current_pool = &default_pool;

static guint64 count_used(Pool *pool)
{
    g_autoptr(GPtrArray) all = allocation_list();
    guint64 used = 0;
    for (guint i = 0; i < all->len; i++) {
        const Allocation *allocation = all->pdata[i];
        used += allocation->pool == pool ? allocation->about.bytes : 0;
    }
    pool->most_used = MAX(pool->most_used, used);
    return used;
}

static CudaError allocate_from(Pool *pool, gsize bytes, guint stream, Allocation **made)
{
    JournalAllocation about = {.kind = JOURNAL_MEMORY_DEVICE, .bytes = bytes, .stream = stream};
    TRY(allocation_new(about, 0, made));
    (*made)->pool = pool;
    return SUCCESS;
}

CudaError pool_prepare_allocating(gsize bytes, Work *work)
{
    Allocation *allocation;
    REQUIRE(bytes > 0, ERROR_INVALID_VALUE);
    TRY(allocate_from(&graph_pool, bytes, 0, &allocation));
    allocation_set_dormant(allocation, TRUE);
    *work = work_new(NODE_ALLOCATE);
    work->allocation = allocation;
    allocation->graph_uses++;
    return SUCCESS;
}

CudaError pool_prepare_freeing(void *pointer, Work *work)
{
    Allocation *allocation = allocation_find(address_of(pointer));
    if (!allocation)
        allocation = allocation_find_freed(address_of(pointer));
    REQUIRE(allocation && !allocation->is_freed && allocation->pool == &graph_pool &&
                allocation->about.address == address_of(pointer),
            ERROR_INVALID_VALUE);
    *work = work_new(NODE_FREE);
    work->allocation = allocation;
    allocation->graph_uses++;
    return SUCCESS;
}

void pool_wake(Allocation *allocation)
{
    allocation_set_dormant(allocation, FALSE);
    count_used(&graph_pool);
}

static gboolean is_pool(const Pool *pool)
{
    return pool == &default_pool || handle_is(pool, HANDLE_POOL);
}

CudaError cudaMallocFromPoolAsync(void **pointer, gsize bytes, Pool *pool, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(pointer && is_pool(pool), ERROR_INVALID_VALUE);
    TRY(stream_find(&stream));
    *pointer = NULL;
    if (bytes == 0)
        return SUCCESS;
    if (stream->capture) {
        g_auto(Work) work = {0};
        TRY(pool_prepare_allocating(bytes, &work));
        *pointer = pointer_to(work.allocation->about.address);
        return stream_submit(stream, &work);
    }
    Allocation *allocation;
    TRY(allocate_from(pool, bytes, stream->number, &allocation));
    count_used(pool);
    stream_add_task(stream, task_new(stream->number));
    *pointer = pointer_to(allocation->about.address);
    return SUCCESS;
}

CudaError cudaMallocAsync(void **pointer, gsize bytes, Stream *stream)
{
    BEGIN_CALL();
    return cudaMallocFromPoolAsync(pointer, bytes, current_pool, stream);
}

CudaError cudaFreeAsync(void *pointer, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    TRY(stream_find(&stream));
    if (!pointer)
        return SUCCESS;
    if (stream->capture) {
        g_auto(Work) work = {0};
        TRY(pool_prepare_freeing(pointer, &work));
        return stream_submit(stream, &work);
    }
    Allocation *allocation;
    TRY(memory_find_to_free(pointer, 1 << JOURNAL_MEMORY_DEVICE, &allocation));
    Task *freeing = task_new(stream->number);
    task_add_use(freeing, allocation->about.address, allocation->about.bytes, PTX_WRITES);
    stream_add_task(stream, freeing);
    memory_release(allocation);
    return SUCCESS;
}

CudaError cudaDeviceGetDefaultMemPool(Pool **pool, int device)
{
    BEGIN_CALL();
    REQUIRE(device == 0, ERROR_INVALID_DEVICE);
    REQUIRE(pool, ERROR_INVALID_VALUE);
    *pool = &default_pool;
    return SUCCESS;
}

CudaError cudaDeviceGetMemPool(Pool **pool, int device)
{
    BEGIN_CALL();
    TRY(cudaDeviceGetDefaultMemPool(pool, device));
    *pool = current_pool;
    return SUCCESS;
}

CudaError cudaDeviceSetMemPool(int device, Pool *pool)
{
    BEGIN_CALL();
    REQUIRE(device == 0, ERROR_INVALID_DEVICE);
    REQUIRE(is_pool(pool), ERROR_INVALID_VALUE);
    current_pool = pool;
    return SUCCESS;
}

CudaError cudaMemPoolCreate(Pool **pool, const int *properties)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(pool && properties, ERROR_INVALID_VALUE);
    enum { LOCATION_KIND = 2, ON_DEVICE = 1 }; /* its place in cudaMemPoolProps, and its value */
    if (properties[LOCATION_KIND] != ON_DEVICE)
        call_lack("cudaMemLocationTypeHost");
    *pool = handle_add(g_new0(Pool, 1), HANDLE_POOL);
    return SUCCESS;
}

CudaError cudaMemPoolDestroy(Pool *pool)
{
    BEGIN_CALL();
    REQUIRE(handle_is(pool, HANDLE_POOL), ERROR_INVALID_VALUE);
    if (current_pool == pool)
        current_pool = &default_pool;
    g_autoptr(GPtrArray) all = allocation_list();
    for (guint i = 0; i < all->len; i++)
        if (((Allocation *)all->pdata[i])->pool == pool)
            ((Allocation *)all->pdata[i])->pool = NULL;
    handle_remove(pool);
    g_free(pool);
    return SUCCESS;
}

/* Also cudaMemPoolSetAccess: there is nothing to trim, and no other device to let in. */
CudaError cudaMemPoolTrimTo(Pool *pool)
{
    BEGIN_CALL();
    REQUIRE(is_pool(pool), ERROR_INVALID_VALUE);
    return SUCCESS;
}

CudaError cudaMemPoolGetAttribute(Pool *pool, int attribute, void *value)
{
    BEGIN_CALL();
    REQUIRE(is_pool(pool) && value && attribute > 0 && attribute <= USED_MOST, ERROR_INVALID_VALUE);
    if (attribute < RELEASE_THRESHOLD)
        *(int *)value = !pool->is_switched_off[attribute];
    else if (attribute == RELEASE_THRESHOLD)
        *(guint64 *)value = pool->release_threshold;
    else if (attribute == RESERVED_NOW || attribute == USED_NOW)
        *(guint64 *)value = count_used(pool);
    else
        *(guint64 *)value = pool->most_used;
    return SUCCESS;
}

CudaError cudaMemPoolSetAttribute(Pool *pool, int attribute, const void *value)
{
    BEGIN_CALL();
    REQUIRE(is_pool(pool) && value && attribute > 0 && attribute <= USED_MOST &&
                attribute != RESERVED_NOW && attribute != USED_NOW,
            ERROR_INVALID_VALUE);
    if (attribute < RELEASE_THRESHOLD)
        pool->is_switched_off[attribute] = !*(const int *)value;
    else if (attribute == RELEASE_THRESHOLD)
        pool->release_threshold = *(const guint64 *)value;
    else
        pool->most_used = 0;
    return SUCCESS;
}

CudaError cudaDeviceGraphMemTrim(int device)
{
    BEGIN_CALL();
    REQUIRE(device == 0, ERROR_INVALID_DEVICE);
    return SUCCESS;
}

CudaError cudaDeviceGetGraphMemAttribute(int device, int attribute, guint64 *value)
{
    BEGIN_CALL();
    REQUIRE(device == 0, ERROR_INVALID_DEVICE);
    REQUIRE(value && attribute >= 0 && attribute <= GRAPH_RESERVED_MOST, ERROR_INVALID_VALUE);
    gboolean is_now = attribute == GRAPH_USED_NOW || attribute == GRAPH_RESERVED_NOW;
    *value = is_now ? count_used(&graph_pool) : graph_pool.most_used;
    return SUCCESS;
}

CudaError cudaDeviceSetGraphMemAttribute(int device, int attribute, const guint64 *value)
{
    BEGIN_CALL();
    REQUIRE(device == 0, ERROR_INVALID_DEVICE);
    REQUIRE(value && *value == 0 &&
                (attribute == GRAPH_USED_MOST || attribute == GRAPH_RESERVED_MOST),
            ERROR_INVALID_VALUE);
    graph_pool.most_used = 0;
    return SUCCESS;
}
